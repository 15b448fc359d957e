/* Which convention each part of a normal map follows. */
#pragma once

#include "audit/islands.h"
#include "audit/patches.h"

typedef struct {
    map_convention convention;
    texel_box box;
} green_island;

typedef struct {
    int width, height;
    map_convention convention; /* of all that the meshes wear, or with patches of all outside them */
    bool mixed;                /* islands differ, or there are patches */
    green_island *islands;     /* the first is what no mesh wears */
    size_t island_count;
    box_list patches; /* these follow the opposite convention */
} green_survey;

/* With no wearers, the whole map is one island. */
green_survey green_survey_of(const map_texels *map, const wearer_list *wearers);
void green_survey_free(green_survey *survey);

/* Whether some of the triangle's texels follow the convention. */
bool green_reaches(const green_survey *survey, const map_wearer *wearer, size_t triangle, map_convention convention);

/* For each cell of a grid over the map, whether it follows the convention; to free(). An island includes its padding.
 */
uint8_t *green_mask(const green_survey *survey, const wearer_list *wearers, map_convention convention, int width,
                    int height);

/* Fills in the finding's `islands` with those of the convention, of all or only the ones that `wanted` flags, and
 * returns a phrase that names the first few. */
const char *green_name_parts(const green_survey *survey, map_convention convention, const bool *wanted,
                             finding_list *findings, finding *item);
