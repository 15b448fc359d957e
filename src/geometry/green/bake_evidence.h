/* Which way green points, from how a map fits the meshes that it was baked for. A bake has the same normal on both
 * sides of a seam or a bevelled edge, and on a flat face it undoes the bend of the mesh's own smooth normals. */
#pragma once

#include "geometry/green/uv_islands.h"
#include "geometry/image/map_statistics.h"

typedef struct {
    double together[2], of_faces[2], of_map[2]; /* sums of products, in x and in y */
    size_t count;
} flattening;

typedef struct {
    size_t of[MAP_CONVENTION_COUNT];
} seam_votes;

typedef struct {
    flattening *islands; /* to free() */
    flattening flat;
    seam_votes seams;
} bake_evidence;

/* The seams of large meshes take time to find, and are left out unless `all_seams`. */
bake_evidence bake_gather(const map_texels *map, const mapped_meshes *uses, size_t island_count, bool all_seams);
green_verdict bake_judge_map(const bake_evidence *evidence);

/* Whether the map's red mostly undoes the bend of the normals. */
bool bake_flattens(const flattening *sums);

green_verdict bake_judge_flattening(const flattening *sums);
