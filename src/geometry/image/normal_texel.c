#include "geometry/image/normal_texel.h"

#include "base/color.h"

enum { SAMPLED_SIDE = 128 };

void normal_texel_set_color(image *picture, int x, int y, dvec3 color) {
    const double values[3] = {color.x, color.y, color.z};
    const size_t first = ((size_t)y * (size_t)picture->width + (size_t)x) * (size_t)picture->channels;
    for (size_t c = 0; c < 3; c++) {
        const double clamped = values[c] > 1 ? 1 : values[c] > 0 ? values[c] : 0;
        if (picture->type == IMAGE_U8)
            ((uint8_t *)picture->data)[first + c] = (uint8_t)(UINT8_MAX * clamped + 0.5);
        else if (picture->type == IMAGE_U16)
            ((uint16_t *)picture->data)[first + c] = (uint16_t)(UINT16_MAX * clamped + 0.5);
        else
            ((float *)picture->data)[first + c] = (float)values[c];
    }
}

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
