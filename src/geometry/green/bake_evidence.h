/* Which way green points, from how a map fits the meshes that it was baked for. A bake has the same normal on both
 * sides of a seam or a bevelled edge, and on a flat face it undoes the bend of the mesh's own smooth normals. */
#pragma once

#include "geometry/green/baked_point.h"

typedef struct {
    size_t as_stored, reversed;
} seam_votes;

typedef struct {
    bake_sums *islands; /* towards the faces, like `flat`; to free() */
    bake_sums flat;
    seam_votes on_green, on_red;
    seam_votes on_green_if_red_is_reversed;
} bake_evidence;

typedef enum { RED_UNKNOWN, RED_RIGHT, RED_SUSPECTED, RED_REVERSED } red_verdict;

/* The seams of large meshes take time to find, and are left out unless `all_seams`. */
bake_evidence bake_gather(const map_texels *map, const mapped_meshes *uses, size_t island_count, bool all_seams);
green_verdict bake_judge_map(const bake_evidence *evidence);

/* With `is_one_reversed`, the map's slopes are those of the other convention than `expected`. */
red_verdict bake_judge_red(const bake_evidence *evidence, map_convention expected, bool is_one_reversed);

/* Whether the map's red mostly undoes the bend of the normals. */
bool bake_flattens(const bake_sums *sums);

green_verdict bake_judge_flattening(const bake_sums *sums);
