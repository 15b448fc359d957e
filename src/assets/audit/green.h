/* Which convention each part of a normal map follows. */
#pragma once

#include "assets/audit/finding.h"
#include "assets/audit/green_flipped_rectangles.h"
#include "assets/audit/uv_islands.h"

typedef struct {
    map_convention convention;
    texel_box box;
} green_island;

typedef struct {
    int width, height;
    map_convention convention; /* of all that the meshes use, or with patches of all outside them */
    bool mixed;                /* islands differ, or there are patches */
    green_island *islands;     /* the first is what no mesh uses */
    size_t island_count;
    box_list patches; /* these follow the opposite convention */
} green_conventions;

/* If no mesh uses it, the whole map is one island. */
green_conventions green_conventions_of(const map_texels *map, const map_use_list *uses);
void green_conventions_free(green_conventions *conventions);

/* Whether some of the triangle's texels follow the convention. */
bool green_reaches(const green_conventions *conventions, const map_use *use, size_t triangle,
                   map_convention convention);

/* For each cell of a grid over the map, whether it follows the convention; to free(). An island includes its padding.
 */
uint8_t *green_mask(const green_conventions *conventions, const map_use_list *uses, map_convention convention,
                    int width, int height);

/* Fills in the finding's `islands` with those of the convention, of all or only the ones that `wanted` flags, and
 * returns a phrase that names the first few. */
const char *green_name_parts(const green_conventions *conventions, map_convention convention, const bool *wanted,
                             finding_list *findings, finding *item);
