#include "geometry/image/gpu_texture.h"

#include <stdio.h>

#include "geometry/image/codec.h"

#define TEXEL_LAYOUT(constant, name, bytes, side, channels, type, dxgi, dxgi_srgb, vulkan, vulkan_srgb)                \
    [TEXELS_##constant] = {name, bytes, side, channels, type, {dxgi, dxgi_srgb}, {vulkan, vulkan_srgb}},
const texel_layout texel_layouts[TEXEL_FORMAT_COUNT] = {TEXEL_FORMATS(TEXEL_LAYOUT)};

bool (*gpu_texture_decoder)(const gpu_texture *texture, image *out, error *err);

static void set_if_listed(gpu_texture *texture, texel_format format, const uint32_t listed[2], uint32_t number) {
    if (number && (listed[0] == number || listed[1] == number)) {
        texture->format = format;
        texture->is_srgb = listed[1] == number;
    }
}

void gpu_texture_set_dxgi_format(gpu_texture *texture, uint32_t number) {
    for (texel_format format = TEXELS_NONE; format < TEXEL_FORMAT_COUNT; format++)
        set_if_listed(texture, format, texel_layouts[format].dxgi, number);
}

void gpu_texture_set_vulkan_format(gpu_texture *texture, uint32_t number) {
    for (texel_format format = TEXELS_NONE; format < TEXEL_FORMAT_COUNT; format++)
        set_if_listed(texture, format, texel_layouts[format].vulkan, number);
}

static size_t blocks_along(const gpu_texture *texture, int64_t texels) {
    const int side = texel_layouts[texture->format].block_side;
    return (size_t)((texels + side - 1) / side);
}

static size_t gpu_texture_row_bytes(const gpu_texture *texture) {
    return blocks_along(texture, texture->width) * texel_layouts[texture->format].block_bytes;
}

size_t gpu_texture_bytes(const gpu_texture *texture) {
    return gpu_texture_row_bytes(texture) * blocks_along(texture, texture->height);
}

image *codec_decode_gpu_texture(const gpu_texture *texture, codec_fault *fault) {
    const texel_layout *layout = &texel_layouts[texture->format];
    /* An image of two channels would be grey and alpha. */
    const int channels = layout->channels == 2 ? 3 : layout->channels;
    image *picture = image_create((int)texture->width, (int)texture->height, channels, layout->type);
    picture->format = texture->format;
    picture->is_tagged_srgb = texture->is_srgb;
    error failure;
    if (gpu_texture_decoder(texture, picture, &failure))
        return picture;
    snprintf(fault->text, sizeof fault->text, "is decoded by OpenGL, but: %.250s", failure.reason);
    fault->is_the_machines = true;
    image_destroy(picture);
    return NULL;
}
