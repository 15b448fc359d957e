/* A variant's normal, and its lit colour, at every sample of a raster. */
#pragma once

#include "analysis/method/method.h"
#include "analysis/shading/lighting.h"

typedef struct {
    const evaluated_frame *frame;
    const normals *computed;  /* for each draw */
    const shadow_map *shadow; /* may be NULL */
} resolver;

/* One for each sample; any may be NULL. */
typedef struct {
    vec4_array *normals; /* in world space; the fourth value is the share of the first light that arrives */
    rgba8 *colors;
    uint8_t *excluded; /* gains the samples that the user's fragment shader discards */
} resolved;

bool resolve_samples(const resolver *how, raster *drawn, const resolved *out, error *err);
