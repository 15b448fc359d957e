#include "geometry/image/normal_texel.h"

#include "base/color.h"

enum { SAMPLED_SIDE = 128 };

dvec3 normal_texel_to_srgb(dvec3 color) {
    return (dvec3){linear_to_srgb(color.x), linear_to_srgb(color.y), linear_to_srgb(color.z)};
}

dvec3 normal_texel_from_srgb(dvec3 color) {
    return (dvec3){srgb_to_linear(color.x), srgb_to_linear(color.y), srgb_to_linear(color.z)};
}

/* A packed unit normal is never negative. Where no value is, the decoding with more unit vectors wins. */
bool normal_texel_is_signed(const image *picture) {
    size_t negative = 0, unit_as_stored = 0, unit_unpacked = 0;
    for (int y = 0; picture->type == IMAGE_F32 && y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            dvec3 color = normal_texel_color(picture, x, y), unpacked = normal_texel_unpack(color);
            if (image_value(picture, x, y, 3) <= 0)
                continue;
            negative += color.x < -0.02 || color.y < -0.02 || color.z < -0.02;
            unit_as_stored += fabs(dvec3_dot(color, color) - 1) < 0.1;
            unit_unpacked += fabs(dvec3_dot(unpacked, unpacked) - 1) < 0.1;
        }
    }
    return negative + unit_as_stored > unit_unpacked;
}

bool normal_texel_is_plausible(const image *picture) {
    size_t count = 0, unit = 0, bluish = 0;
    double red_over_green = 0;
    bool is_signed = normal_texel_is_signed(picture);
    for (int y = 0; y < picture->height; y += 1 + picture->height / SAMPLED_SIDE) {
        for (int x = 0; x < picture->width; x += 1 + picture->width / SAMPLED_SIDE) {
            dvec3 color = normal_texel_color(picture, x, y);
            if (!(dvec3_length(color) > 0.1))
                continue;
            if (is_signed)
                color = normal_texel_pack(color);
            bool grey = fabs(color.x - color.y) + fabs(color.y - color.z) < 0.04;
            count++;
            unit += !grey && fabs(dvec3_length(normal_texel_unpack(color)) - 1) < 0.03;
            bluish += color.z > 0.6 && 2 * color.z > color.x + color.y + 0.1;
            red_over_green += color.x - color.y;
        }
    }
    return count &&
           (10 * unit >= 7 * count || (10 * bluish >= 7 * count && fabs(red_over_green) < 0.1 * (double)count));
}
