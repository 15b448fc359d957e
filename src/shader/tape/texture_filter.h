/* What a sampler does, as operations of a tape. `sampler` is an index in the tape's `samplers`. */
#pragma once

#include "shader/tape/tape.h"

typedef struct {
    ref at[3];     /* the third is the layer of an array, or the depth in a 3D texture */
    ref offset[3]; /* in texels */
    ref lod;       /* the level of detail that the shader asks for */
} texture_place;

/* Each writes `count` channels, of at most four. */

/* texture() and its kin. Returns the sampler of the coarsest mipmap that it may read. */
uint32_t texture_filter(tape *t, uint32_t sampler, const texture_place *place, ref *out, size_t count);

/* texelFetch(), for which `at` counts texels. */
void texture_fetch(tape *t, uint32_t sampler, const texture_place *place, ref *out, size_t count);

/* textureSize(), along one axis and as a float. */
ref texture_size(tape *t, uint32_t sampler, ref lod, size_t axis);

/* textureQueryLevels(): those that were recorded. */
int texture_levels(const tape *t, uint32_t sampler);
