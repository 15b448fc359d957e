/* One variant run on a stage: the normals that GL computed, at the vertices and at the pixels. */
#pragma once

#include "render/resolve.h"

typedef struct {
    stage *stage;
    const variant_spec *spec;
    method_kind *kinds; /* for each actor */
    normals *computed;
    image **heights;
    shadow_map *shadow;
    resolver how;

    /* For each sample of the stage's `pixels`. */
    vec4_array *got;
    uint8_t *excluded; /* NULL if the stage has no reference */
    float *angles;     /* filled by scoring */
    rgba8 *colors;     /* only if they were asked for, and the picture is not antialiased */

    float **vertex_angles;  /* filled by judging: for each actor, NULL unless it is judged at its vertices */
    samples *vertex_judged; /* and what each actor's vertices were held to; empty if it has no normals there */
    arena pool;

    double shadow_differs; /* the share of pixels that the displaced surface would shadow otherwise */
} trial;

/* Whether the variant's method applies to the stage. Needs no GL. */
bool trial_check(const stage *s, const variant_spec *spec, bool judge, error *err);

/* Sets the variants' vertex shaders going beside the drawing of the stage. */
void trial_start_ahead(stage *s, const scene *read, gl_backend backend);

/* `out` is there to free even on failure. */
bool trial_run(trial *out, stage *s, const variant_spec *spec, bool shaded, error *err);
void trial_free(trial *t);

/* The report's `method`. */
json_t *trial_describe(const trial *t);
