#include "geometry/image/two_channel_map.h"

#include "geometry/image/gpu_texture.h"
#include "geometry/image/normal_texel.h"

enum { RED, GREEN, BLUE, ALPHA };
enum { SAMPLED_SIDE = 64 };

/* How far block compression moves a constant red, and how far from flat the mean of a map's x or y may be. */
#define CONSTANT_SPREAD 0.04
#define CENTRED_SPREAD 0.1

static bool has_x_in_alpha(const image *picture) {
    if (picture->channels != 4 || picture->type != IMAGE_U8)
        return false;
    const double red = image_value(picture, 0, 0, RED);
    double count = 0, sum_of_x = 0, sum_of_y = 0;
    for (int y = 0; y < picture->height; y += 1 + picture->height / SAMPLED_SIDE) {
        for (int x = 0; x < picture->width; x += 1 + picture->width / SAMPLED_SIDE) {
            if (fabs((double)image_value(picture, x, y, RED) - red) > CONSTANT_SPREAD)
                return false;
            sum_of_x += (double)image_value(picture, x, y, ALPHA);
            sum_of_y += (double)image_value(picture, x, y, GREEN);
            count++;
        }
    }
    return fmin(red, 1 - red) < CONSTANT_SPREAD && fabs(sum_of_x / count - 0.5) < CENTRED_SPREAD &&
           fabs(sum_of_y / count - 0.5) < CENTRED_SPREAD;
}

image *two_channel_map_expand(const image *stored) {
    const bool has_two_channels = texel_layouts[stored->format].channels == 2;
    if (!has_two_channels && !has_x_in_alpha(stored))
        return NULL;
    const bool is_signed = normal_texel_is_signed(stored);
    image *whole = image_create(stored->width, stored->height, 3, stored->type);
    whole->format = stored->format;
    whole->is_tagged_srgb = stored->is_tagged_srgb;
    for (int y = 0; y < stored->height; y++) {
        for (int x = 0; x < stored->width; x++) {
            const dvec3 color = {image_value(stored, x, y, has_two_channels ? RED : ALPHA),
                                 image_value(stored, x, y, GREEN), 0};
            const dvec3 n = normal_texel_with_z(is_signed ? color : normal_texel_unpack(color));
            normal_texel_set_color(whole, x, y, is_signed ? n : normal_texel_pack(n));
        }
    }
    return whole;
}
