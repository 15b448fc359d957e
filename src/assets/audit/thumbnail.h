/* Small pictures for an audit's figure, drawn without GL. All are 8-bit RGBA with a transparent background. */
#pragma once

#include "assets/audit/audited_mesh.h"

/* The model in grey, from the side where most of `kind` shows, with that in `color` (0xRRGGBBAA): faint where it is
 * hidden, and as dots where it is too small to see. */
image *thumbnail_model(const model *asset, const mesh_marks *marks, finding_kind kind, uint32_t color, int side);

/* The map's colours as stored. Where `mask`, over a grid of `side` by `side`, is clear they are dimmed; it may be NULL.
 */
image *thumbnail_map(const image *map, const uint8_t *mask, int side);

/* The map's relief, lit from the top of the image, with green pointing down where `down`, over the same grid, is set.
 */
image *thumbnail_relief(const map_texels *map, const uint8_t *down, int side);
