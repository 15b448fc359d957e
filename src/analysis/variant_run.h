/* One variant run on a frame: the normals that its method computed, at the vertices and at the pixels. */
#pragma once

#include "analysis/shading/resolve.h"

typedef struct {
    evaluated_frame *frame;
    const variant_spec *spec;

    /* For each draw. */
    method_kind *kinds;
    normals *computed;
    image **heights;

    /* For each sample of the frame's raster. All are NULL if it has none. */
    vec4_array *got;
    uint8_t *excluded; /* also NULL if the frame has no reference */
    rgba8 *colors;     /* only if they were asked for, and the picture is not antialiased */

    shadow_map *shadow;
    double shadow_differs; /* the share of pixels that the displaced surface would shadow otherwise */
    resolver how;          /* for resolving other rasters of the frame in the same way */
} variant_run;

/* Whether the variant's method applies to the frame's draws. Needs no GL. */
bool variant_run_check(const evaluated_frame *frame, const variant_spec *spec, bool judge, error *err);

/* The frame must have been drawn. `out` is there to free even on failure. */
bool variant_run_start(variant_run *out, evaluated_frame *frame, const variant_spec *spec, bool lit, error *err);

/* Accepts a zeroed run, and leaves it so. */
void variant_run_free(variant_run *run);

/* The method in a few words, to free(). */
char *variant_run_describe(const variant_run *run);
