/* Whether a model's normal map has red reversed. Its slopes cannot tell: they are then those of a map in the other
 * convention, with dents for bumps. */
#pragma once

#include "geometry/green/bake_evidence.h"
#include "geometry/green/green_conventions.h"

typedef struct {
    red_verdict verdict;
    const char *source; /* of a verdict, to follow "as": "the occlusion texture shows" */
} red_evidence;

/* For a map that has uses. `found` is what its slopes say, and `expected` what suits its meshes. */
red_evidence red_channel_judge(const map_texels *map, const mapped_meshes *uses, const green_conventions *found,
                               const model *asset, map_convention expected);
