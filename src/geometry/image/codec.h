/* The decoders and encoders of image files. Each that fails says why in `fault`, in words that follow the file's name.
 */
#pragma once

#include "base/text.h"
#include "geometry/image/image.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
} encoded_image;

typedef struct {
    char text[320];
} codec_fault;

image *codec_decode_png(encoded_image file, codec_fault *fault);
image *codec_decode_stb(encoded_image file, codec_fault *fault);
image *codec_decode_bmp(encoded_image file, codec_fault *fault);
image *codec_decode_exr(encoded_image file, codec_fault *fault);
image *codec_decode_webp(encoded_image file, codec_fault *fault);
image *codec_decode_tiff(encoded_image file, codec_fault *fault);

/* `picture` has the size, channels and type that `like` decodes to. PNG and EXR may be given no `like`. */
bool codec_encode_png(const image *picture, encoded_image like, text *out, codec_fault *fault);
bool codec_encode_jpeg(const image *picture, encoded_image like, text *out, codec_fault *fault);
image *codec_decode_tga(encoded_image file, codec_fault *fault);
bool codec_encode_tga(const image *picture, encoded_image like, text *out, codec_fault *fault);
bool codec_encode_bmp(const image *picture, encoded_image like, text *out, codec_fault *fault);
bool codec_encode_exr(const image *picture, encoded_image like, text *out, codec_fault *fault);
bool codec_encode_webp(const image *picture, encoded_image like, text *out, codec_fault *fault);
bool codec_encode_tiff(const image *picture, encoded_image like, text *out, codec_fault *fault);

/* Whether an image of this size may be read. Decoders ask before they allocate. */
bool codec_check_size(int64_t width, int64_t height, codec_fault *fault);

/* Words a fault of the file itself, from a library's own description of it. */
void codec_report_damage(codec_fault *fault, const char *detail);

/* For a file that is sound, but of a kind that cannot be read or written. Returns false. */
bool codec_refuse(codec_fault *fault, const char *reason);

/* For libraries that seek as they write: replaces the bytes at `offset`, first growing the file to hold them. */
void codec_write_at(text *file, size_t offset, const void *bytes, size_t count);

static inline size_t codec_row_bytes(const image *picture) {
    return (size_t)picture->width * (size_t)picture->channels * image_value_bytes(picture->type);
}
