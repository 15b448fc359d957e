/* Small pictures for an audit's figure, drawn without GL. All are 8-bit RGBA with a transparent background. */
#pragma once

#include "audit/inspection.h"

/* The model in grey, from the side where most of `kind` shows, with that in `color` (0xRRGGBBAA): faint where it is
 * hidden, and as dots where it is too small to see. */
image *sketch_model(const model *asset, const mesh_marks *marks, finding_kind kind, uint32_t color, int side);

/* The map's colours as stored. */
image *sketch_map(const image *map, int side);

/* The map's relief, decoded as given and lit from the top of the image. */
image *sketch_relief(const image *map, map_encoding encoding, bool green_down, int side);
