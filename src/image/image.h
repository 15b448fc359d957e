/* Images in memory, and reading and writing them. Values stay as stored: no gamma, no premultiplying. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef enum { IMAGE_U8, IMAGE_U16, IMAGE_F32 } image_type;

/* Rows run from the top, as in files, so v = 0 is the last row. Channels are interleaved: grey, grey and alpha, RGB
 * or RGBA. */
typedef struct {
    int width, height, channels;
    image_type type;
    void *data;
} image;

typedef enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } image_wrap;

/* Zeroed. */
image *image_create(int width, int height, int channels, image_type type);
void image_destroy(image *picture);

/* One of R, G, B, A (0 to 3) as GL would see it: grey fills R, G and B, a missing alpha is 1, integers span [0, 1]. */
static inline float image_value(const image *picture, int x, int y, int channel) {
    int count = picture->channels;
    if (channel == 3 && count % 2)
        return 1;
    int stored = channel == 3 ? count - 1 : count < 3 ? 0 : channel;
    size_t index = ((size_t)y * (size_t)picture->width + (size_t)x) * (size_t)count + (size_t)stored;
    if (picture->type == IMAGE_U8)
        return (float)((const uint8_t *)picture->data)[index] / 255.0f;
    if (picture->type == IMAGE_U16)
        return (float)((const uint16_t *)picture->data)[index] / 65535.0f;
    return ((const float *)picture->data)[index];
}

/* Bilinear, as GL filters with no mipmaps; `wrap` is for u and v. */
void image_sample(const image *picture, const image_wrap wrap[2], double u, double v, double rgba[4]);

/* PNG, JPEG, TGA, BMP or EXR. A file that is missing, damaged or past LIMIT_IMAGE_SIDE is an error that names it, at
 * `named_at` (where the user gave its name, or {0}). */
image *image_read(const char *path, location named_at, error *err);

/* The same for bytes that are already in memory; `name` is for messages. */
image *image_decode(const void *bytes, size_t size, const char *name, error *err);

/* Both replace `path` whole or not at all, and may run on any thread. PNG takes integers, EXR takes floats. */
bool image_write_png(const image *picture, const char *path, error *err);
bool image_write_exr(const image *picture, const char *path, error *err);
