#include "output/pictures/views.h"

#include <string.h>

#include "output/figure/color_ramp.h"
#include "output/figure/error_scale.h"
#include "output/figure/viewer_data.h"

image *view_of_colors(const raster *drawn, const rgba8 *colors) {
    image *picture = image_create(drawn->width, drawn->height, 4, IMAGE_U8);
    for (size_t i = 0; i < drawn->count; i++)
        memcpy(((rgba8 *)picture->data)[drawn->samples[i].pixel], colors[i], sizeof(rgba8));
    return picture;
}

image *view_of_angles(const raster *drawn, const float *angles) {
    image *picture = image_create(drawn->width, drawn->height, 4, IMAGE_U8);
    for (size_t i = 0; i < drawn->count; i++)
        ramp_color(angles[i], ((rgba8 *)picture->data)[drawn->samples[i].pixel]);
    return picture;
}

image *view_of_angle_codes(const raster *drawn, const float *angles) {
    image *codes = angle_image_create(drawn->width, drawn->height);
    for (size_t i = 0; i < drawn->count; i++)
        ((int32_t *)codes->data)[drawn->samples[i].pixel] = viewer_angle_code(angles[i]);
    return codes;
}

static void put_normal(image *picture, size_t pixel, dvec3 unit) {
    const double channels[4] = {unit.x, unit.y, unit.z, 1};
    for (size_t k = 0; k < 4; k++) {
        if (picture->type == IMAGE_F32)
            ((float *)picture->data)[4 * pixel + k] = (float)channels[k];
        else if (picture->type == IMAGE_U16)
            ((uint16_t *)picture->data)[4 * pixel + k] = (uint16_t)((channels[k] + 1) * 32767.5 + 0.5);
        else
            ((uint8_t *)picture->data)[4 * pixel + k] = (uint8_t)((channels[k] + 1) * 127.5 + 0.5);
    }
}

image *view_of_normals(const raster *drawn, const vec4_array *got) {
    const dvec3 black = {-1, -1, -1};
    image *picture = image_create(drawn->width, drawn->height, 4, IMAGE_U8);
    for (size_t i = 0; i < drawn->count; i++)
        put_normal(picture, drawn->samples[i].pixel,
                   stats_is_valid(got[i]) ? dvec3_normalize(dvec3_load(got[i])) : black);
    return picture;
}

image *view_of_reference(const evaluated_frame *frame, image_type type) {
    const raster *drawn = frame->pixels;
    image *picture = image_create(drawn->width, drawn->height, 4, type);
    for (size_t i = 0; i < drawn->count; i++)
        if (!frame->excluded[i] || type == IMAGE_F32)
            put_normal(picture, drawn->samples[i].pixel,
                       frame->excluded[i] ? (dvec3){NAN, NAN, NAN} : dvec3_load(frame->want[i]));
    return picture;
}

/* Every pixel is opaque or empty, so the colour is the mean of the opaque ones. */
static void average_block(const rgba8 *corner, size_t side, size_t row_length, rgba8 out) {
    unsigned sums[3] = {0}, opaque = 0;
    for (size_t y = 0; y < side; y++) {
        for (const rgba8 *pixel = corner + y * row_length; pixel < corner + y * row_length + side; pixel++) {
            unsigned counts = (*pixel)[3] != 0;
            opaque += counts;
            for (int k = 0; k < 3; k++)
                sums[k] += counts * (*pixel)[k];
        }
    }
    if (!opaque)
        return;
    for (int k = 0; k < 3; k++)
        out[k] = (uint8_t)((sums[k] + opaque / 2) / opaque);
    out[3] = (uint8_t)(255 * opaque / (unsigned)(side * side));
}

image *view_shrink(image *picture, int width) {
    size_t side = (size_t)(picture->width / width), row_length = (size_t)picture->width;
    if (side == 1)
        return picture;
    image *small = image_create(width, picture->height / (int)side, 4, IMAGE_U8);
    rgba8 *out = small->data;
    for (size_t y = 0; y < (size_t)picture->height; y += side)
        for (size_t x = 0; x < row_length; x += side)
            average_block((const rgba8 *)picture->data + y * row_length + x, side, row_length, *out++);
    image_destroy(picture);
    return small;
}
