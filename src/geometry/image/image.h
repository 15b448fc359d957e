/* Images in memory, and their files. Values stay as stored: no gamma, no premultiplying. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "geometry/image/texel_format.h"

/* No file holds the last two: they are a page's or a game's integer textures. */
typedef enum { IMAGE_U8, IMAGE_U16, IMAGE_F32, IMAGE_U32, IMAGE_I32 } image_type;

/* Rows run from the top, as in files, so v = 0 is the last row. Channels are interleaved: grey, grey and alpha, RGB
 * or RGBA. */
typedef struct {
    int width, height, channels;
    image_type type;
    void *data;
    texel_format format; /* what a DDS or KTX2 file held it in; with two channels there, blue is 0 here */
    bool is_tagged_srgb; /* that format has a GPU undo the sRGB curve as it reads */
} image;

/* Only a captured texture has the last two, and only a tape or GL follows them. */
typedef enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR, WRAP_MIRROR_ONCE, WRAP_BORDER } image_wrap;

/* Zeroed. */
image *image_create(int width, int height, int channels, image_type type);
void image_destroy(image *picture);

size_t image_value_bytes(image_type type);

/* Reverses the order of its columns, of its rows, or of both. */
void image_mirror(image *picture, bool columns, bool rows);

/* One of R, G, B, A (0 to 3) as stored, unscaled, which a double holds exactly: what an integer sampler fetches. Grey
 * fills R, G and B, and a missing alpha is 1. */
static inline double image_stored(const image *picture, int x, int y, int channel) {
    int count = picture->channels;
    if (channel == 3 && count % 2)
        return 1;
    int stored = channel == 3 ? count - 1 : count < 3 ? 0 : channel;
    size_t index = ((size_t)y * (size_t)picture->width + (size_t)x) * (size_t)count + (size_t)stored;
    if (picture->type == IMAGE_U8)
        return ((const uint8_t *)picture->data)[index];
    if (picture->type == IMAGE_U16)
        return ((const uint16_t *)picture->data)[index];
    if (picture->type == IMAGE_F32)
        return ((const float *)picture->data)[index];
    if (picture->type == IMAGE_U32)
        return ((const uint32_t *)picture->data)[index];
    return ((const int32_t *)picture->data)[index];
}

/* The same as a float sampler sees it: integers of 8 and 16 bits span [0, 1]. */
static inline float image_value(const image *picture, int x, int y, int channel) {
    if (channel == 3 && picture->channels % 2)
        return 1;
    float stored = (float)image_stored(picture, x, y, channel);
    return picture->type == IMAGE_U8 ? stored / 255.0f : picture->type == IMAGE_U16 ? stored / 65535.0f : stored;
}

/* Bilinear, as GL filters with no mipmaps; `wrap` is for u and v. */
void image_sample(const image *picture, const image_wrap wrap[2], double u, double v, double rgba[4]);

/* Whether the path's extension is that of a format that is read. */
bool image_accepts(const char *path);

/* If a file's first bytes show a sound image of a kind that has no decoder here, that kind: "Basis", "cube map".
 * Otherwise NULL. */
enum { IMAGE_SIGNATURE_BYTES = 148 };
const char *image_unsupported_kind(const void *bytes, size_t size);

/* Whether they are those of any known format. */
bool image_has_signature(const void *bytes, size_t size);

/* PNG, JPEG, WebP, TIFF, TGA, BMP, EXR, DDS or KTX2. A file that is missing, damaged or past LIMIT_IMAGE_SIDE is an
 * error that names it, at `named_at` (where the user gave its name, or {0}). */
image *image_read(const char *path, location named_at, error *err);

/* The same for bytes that are already in memory; `name` is for messages. */
image *image_decode(const void *bytes, size_t size, const char *name, error *err);

/* Both replace `path` whole or not at all, and may run on any thread. PNG takes integers, EXR takes floats. */
bool image_write_png(const image *picture, const char *path, error *err);
bool image_write_exr(const image *picture, const char *path, error *err);

/* A file, to free(), like `original` but with these pixels, which have the size, channels and type that it decodes to.
 * Its format, depth and metadata are kept, and an EXR's other layers. A palette is expanded. JPEG is written at top
 * quality with full chroma, and the rest without loss. It may run on any thread. */
void *image_encode_like(const image *picture, const void *original, size_t original_size, const char *name,
                        size_t *size, error *err);

/* The column or row that a whole number stands for, in an image of this size. */
int image_wrap_texel(double texel, int size, image_wrap wrap);
