/* Where in a normal map each convention is followed. */
#pragma once

#include "assets/audit/finding.h"
#include "geometry/green/green_conventions.h"

/* Whether some of the triangle's texels follow the convention. */
bool green_reaches(const green_conventions *conventions, const mapped_mesh *use, size_t triangle,
                   map_convention convention);

/* For each cell of a grid over the map, whether it follows the convention; to free(). An island includes its padding.
 */
uint8_t *green_mask(const green_conventions *conventions, const mapped_meshes *uses, map_convention convention,
                    int width, int height);

/* Fills in the finding's `islands` with those of the convention, of all or only the ones that `wanted` flags, and
 * returns a phrase that names the first few. */
const char *green_name_parts(const green_conventions *conventions, map_convention convention, const bool *wanted,
                             finding_list *findings, finding *item);
