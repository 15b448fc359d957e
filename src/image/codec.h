/* The decoders behind image_decode. Each returns NULL and says why in `fault`, in words that follow the file's name. */
#pragma once

#include "image/image.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
} encoded_image;

typedef struct {
    char text[320];
} codec_fault;

image *codec_decode_png(encoded_image file, codec_fault *fault);
image *codec_decode_stb(encoded_image file, codec_fault *fault);
image *codec_decode_exr(encoded_image file, codec_fault *fault);

/* Whether an image of this size may be read. Decoders ask before they allocate. */
bool codec_check_size(int64_t width, int64_t height, codec_fault *fault);

/* Words a fault of the file itself, from a library's own description of it. */
void codec_report_damage(codec_fault *fault, const char *detail);
