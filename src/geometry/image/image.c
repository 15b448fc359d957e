#include "geometry/image/image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

size_t image_value_bytes(image_type type) { return type == IMAGE_U8 ? 1 : type == IMAGE_U16 ? 2 : 4; }

image *image_create(int width, int height, int channels, image_type type) {
    image *picture = NEW(image, 1);
    *picture = (image){width, height, channels, type, .data = NULL};
    picture->data = memory_new((size_t)width * (size_t)height, (size_t)channels * image_value_bytes(type));
    return picture;
}

void image_destroy(image *picture) {
    if (picture)
        free(picture->data);
    free(picture);
}

void image_mirror(image *picture, bool columns, bool rows) {
    const size_t width = (size_t)picture->width, height = (size_t)picture->height;
    const size_t size = (size_t)picture->channels * image_value_bytes(picture->type);
    char *texels = picture->data, held[4 * sizeof(float)];
    for (size_t at = 0; (columns || rows) && at < width * height; at++) {
        const size_t x = at % width, y = at / width;
        const size_t opposite = (rows ? height - 1 - y : y) * width + (columns ? width - 1 - x : x);
        if (opposite <= at)
            continue;
        memcpy(held, texels + at * size, size);
        memcpy(texels + at * size, texels + opposite * size, size);
        memcpy(texels + opposite * size, held, size);
    }
}

/* `texel` is a whole number, kept as a double because it can be far outside the range of an int. */
int image_wrap_texel(double texel, int size, image_wrap wrap) {
    if (texel >= 0 && texel < size)
        return (int)texel;
    if (wrap == WRAP_CLAMP || !isfinite(texel))
        return texel >= size ? size - 1 : 0;
    int period = wrap == WRAP_MIRROR ? 2 * size : size;
    int within = ((int)fmod(texel, period) + period) % period;
    return within < size ? within : period - 1 - within;
}

void image_sample(const image *picture, const image_wrap wrap[2], double u, double v, double rgba[4]) {
    int width = picture->width, height = picture->height;
    double x = u * width - 0.5, y = v * height - 0.5, column = floor(x), row = floor(y);
    double across = x - column, up = y - row;
    int left = image_wrap_texel(column, width, wrap[0]), right = image_wrap_texel(column + 1, width, wrap[0]);
    int below = height - 1 - image_wrap_texel(row, height, wrap[1]);
    int above = height - 1 - image_wrap_texel(row + 1, height, wrap[1]);
    for (int channel = 0; channel < 4; channel++) {
        double a = image_value(picture, left, below, channel), b = image_value(picture, right, below, channel);
        double c = image_value(picture, left, above, channel), d = image_value(picture, right, above, channel);
        double lower = a + (b - a) * across, upper = c + (d - c) * across;
        rgba[channel] = lower + (upper - lower) * up;
    }
}
