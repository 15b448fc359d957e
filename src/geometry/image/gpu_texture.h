/* The largest level of a texture in a GPU format: what dds.c and ktx2.c find in a file, and OpenGL decodes. */
#pragma once

#include "geometry/image/image.h"

typedef struct {
    const char *name;
    size_t block_bytes;
    int block_side, channels;
    image_type type;
    uint32_t dxgi[2], vulkan[2]; /* plain, and sRGB */
} texel_layout;

extern const texel_layout texel_layouts[TEXEL_FORMAT_COUNT];

typedef struct {
    texel_format format;
    bool is_srgb;
    int64_t width, height;
    const uint8_t *blocks; /* rows of them, from the top, with no padding */
} gpu_texture;

/* Each sets `format` and `is_srgb` from an API's number for them, which leaves TEXELS_NONE if it is not known. */
void gpu_texture_set_dxgi_format(gpu_texture *texture, uint32_t number);
void gpu_texture_set_vulkan_format(gpu_texture *texture, uint32_t number);

size_t gpu_texture_bytes(const gpu_texture *texture);

/* Fills `out`, which has the texture's size, and 1, 3 or 4 channels. This folder cannot call OpenGL, so the program
 * sets it to gl_decode_texture. */
extern bool (*gpu_texture_decoder)(const gpu_texture *texture, image *out, error *err);
