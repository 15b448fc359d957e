/* Small pictures for an audit's figure, drawn without GL. All are 8-bit RGBA with a transparent background. */
#pragma once

#include "assets/audit/lit_normal.h"
#include "assets/audit/thumbnail_view.h"

/* The faces in grey, with those that are marked as `wanted` in `color` (0xRRGGBBAA): faint where they are hidden, and
 * as dots where they are too small to see. */
image *thumbnail_marked(const placed_meshes *placed, const thumbnail_view *view, finding_set wanted, uint32_t color,
                        int side);

/* As a viewer shows it, lit from the upper left, with back faces culled. `surfaces` are by the model's meshes. */
image *thumbnail_lit(const placed_meshes *placed, const thumbnail_view *view, const lit_surface *surfaces, int side);

/* The map's colours as stored. Where `mask`, over a grid of `side` by `side`, is clear they are dimmed; it may be NULL.
 */
image *thumbnail_map(const image *map, const uint8_t *mask, int side);

/* The map's relief, lit from the top left of the image, with green pointing down where `down`, over the same grid, is
 * set.
 */
image *thumbnail_relief(const map_texels *map, const uint8_t *down, int side);
