/* A draw under a camera: its true surface, and what GL made of its vertices. */
#pragma once

#include "analysis/reference/surface.h"
#include "draw/gl_run.h"

typedef struct {
    const draw *draw;
    surface *surface;
    vertex_arrays arrays;
    vec4_array *clip;
    vec4_array
        *own_normals;  /* the bound normal, as the user's shader gives it; NULL if there is none, or it is a colour */
    size_t first_part; /* among the parts of all draws of a frame */

    /* A draw whose map is to be baked gives way to this copy, which has it. */
    draw with_map;
    image *baked;
} evaluated_draw;

/* Borrows the draw. The result must not move after evaluated_draw_place. */
evaluated_draw evaluated_draw_of(const draw *d);

/* `gl` may be NULL. */
void evaluated_draw_free(evaluated_draw *evaluated, gl_context *gl);

/* Finds the surface, again if the camera's move can have changed it. Needs no GL. */
bool evaluated_draw_trace(evaluated_draw *evaluated, const camera *cam, error *err);

/* Holds the surface to what GL draws, and bakes the map. */
bool evaluated_draw_place(evaluated_draw *evaluated, gl_context *gl, error *err);

/* Fills `clip` and `own_normals`. `cam` may differ from the trace's in depth only. */
bool evaluated_draw_project(evaluated_draw *evaluated, gl_context *gl, const camera *cam, error *err);

static inline const vec4_array *evaluated_draw_positions(const evaluated_draw *evaluated) {
    return (const vec4_array *)surface_facts_of(evaluated->surface)->positions;
}
