/* A draw under a camera: its true surface, and what GL made of its vertices. */
#pragma once

#include "reference/surface.h"

typedef struct {
    const draw *draw;
    surface *surface;
    vertex_arrays arrays;
    vec4_array *clip;
    vec4_array *own_normals; /* the normal output of the user's own vertex shader, as written, or NULL */
    size_t first_part;       /* among the parts of all actors of a stage */

    /* A draw whose map is to be baked gives way to this copy, which has it. */
    draw with_map;
    image *baked;
} actor;

/* Borrows the draw. The actor must not move after actor_place. */
actor actor_of(const draw *d);

/* `gl` may be NULL. */
void actor_free(actor *a, gl_context *gl);

/* Finds the surface, again if the camera's move can have changed it. Needs no GL. */
bool actor_survey(actor *a, const camera *lens, error *err);

/* Holds the surface to what GL draws, and bakes the map. */
bool actor_place(actor *a, gl_context *gl, error *err);

/* Fills `clip` and `own_normals`. `lens` may differ from the survey's in depth only. */
bool actor_project(actor *a, gl_context *gl, const camera *lens, error *err);

static inline const vec4_array *actor_positions(const actor *a) {
    return (const vec4_array *)surface_facts_of(a->surface)->positions;
}
