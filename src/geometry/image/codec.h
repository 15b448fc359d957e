/* The decoders and encoders of image files. Each that fails says why in `fault`, in words that follow the file's name.
 */
#pragma once

#include "base/text.h"
#include "geometry/image/gpu_texture.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
} encoded_image;

typedef struct {
    char text[320];
    bool is_the_machines; /* and not the file's */
} codec_fault;

image *codec_decode_png(encoded_image file, codec_fault *fault);
image *codec_decode_stb(encoded_image file, codec_fault *fault);
image *codec_decode_bmp(encoded_image file, codec_fault *fault);
image *codec_decode_exr(encoded_image file, codec_fault *fault);
image *codec_decode_webp(encoded_image file, codec_fault *fault);
image *codec_decode_tiff(encoded_image file, codec_fault *fault);
image *codec_decode_tga(encoded_image file, codec_fault *fault);

/* Each of these decoders takes only a file for which its partner gives NULL. See image_unsupported_kind. */
image *codec_decode_dds(encoded_image file, codec_fault *fault);
const char *codec_unsupported_dds(encoded_image file);
image *codec_decode_ktx2(encoded_image file, codec_fault *fault);
const char *codec_unsupported_ktx2(encoded_image file);

/* What those two share. */
image *codec_decode_gpu_texture(const gpu_texture *texture, codec_fault *fault);

/* `picture` has the size, channels and type that `like` decodes to. PNG and EXR may be given no `like`. */
bool codec_encode_png(const image *picture, encoded_image like, text *out, codec_fault *fault);
bool codec_encode_jpeg(const image *picture, encoded_image like, text *out, codec_fault *fault);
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

/* 32 bits, little-endian, which must lie inside the file. */
static inline uint32_t codec_word(encoded_image file, size_t offset) {
    const uint8_t *at = file.bytes + offset;
    return (uint32_t)at[3] << 24 | (uint32_t)at[2] << 16 | (uint32_t)at[1] << 8 | at[0];
}

static inline size_t codec_row_bytes(const image *picture) {
    return (size_t)picture->width * (size_t)picture->channels * image_value_bytes(picture->type);
}
