/* Which convention each part of a normal map follows. */
#pragma once

#include "geometry/green/flipped_rectangles.h"
#include "geometry/green/uv_islands.h"

typedef struct {
    map_convention convention;
    texel_box box;
} green_island;

typedef struct {
    int width, height;
    map_convention convention; /* of all that the meshes use, or with patches of all outside them */
    map_convention favoured;   /* what the curl of that part leans to, even if it does not decide */
    bool mixed;                /* islands differ, or there are patches */
    green_island *islands;     /* the first is what no mesh uses */
    size_t island_count;
    box_list patches; /* these follow the opposite convention */
} green_conventions;

/* `sampled` are all the `count` squares that curl_sample gives. If no mesh uses it, the whole map is one island. */
green_conventions green_conventions_of(const map_texels *map, const curl_square *sampled, size_t count,
                                       const mapped_meshes *uses);
void green_conventions_free(green_conventions *conventions);
