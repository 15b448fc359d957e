/* Normals as images store them. */
#pragma once

#include "base/vec.h"
#include "geometry/image/image.h"

static inline dvec3 normal_texel_color(const image *picture, int x, int y) {
    return (dvec3){image_value(picture, x, y, 0), image_value(picture, x, y, 1), image_value(picture, x, y, 2)};
}

/* The image must have three channels or four. Integers are rounded and clamped. */
void normal_texel_set_color(image *picture, int x, int y, dvec3 color);

/* From a colour, 0.5 n + 0.5, and back. */
static inline dvec3 normal_texel_unpack(dvec3 color) {
    return (dvec3){2 * color.x - 1, 2 * color.y - 1, 2 * color.z - 1};
}
static inline dvec3 normal_texel_pack(dvec3 n) { return (dvec3){(n.x + 1) / 2, (n.y + 1) / 2, (n.z + 1) / 2}; }

/* With the z that makes it a unit vector. */
static inline dvec3 normal_texel_with_z(dvec3 n) { return (dvec3){n.x, n.y, sqrt(fmax(1 - n.x * n.x - n.y * n.y, 0))}; }

/* The sRGB curve, which has no place on a normal image but often gets there. */
dvec3 normal_texel_to_srgb(dvec3 color);
dvec3 normal_texel_from_srgb(dvec3 color);

/* Whether the image holds n itself, as float images may, and not 0.5 n + 0.5. */
bool normal_texel_is_signed(const image *picture);

/* Whether the image is meant as normals, however badly, and not as heights or colours. */
bool normal_texel_is_plausible(const image *picture);
