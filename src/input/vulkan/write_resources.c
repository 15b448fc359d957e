#include "input/vulkan/write_resources.h"

#include <GL/glcorearb.h>
#include <string.h>

#include "input/preload/writer.h"
#include "input/vulkan/copies.h"
#include "input/vulkan/formats.h"

static void apply_swizzle(const image_copy *copy, staged level) {
    const VkComponentMapping *given = &copy->view->info.components;
    const VkComponentSwizzle wanted[] = {given->r, given->g, given->b, given->a};
    const format_layout layout = format_describe(copy->format);
    const size_t bytes = layout.bits / 8;
    bool is_plain = true;
    for (size_t k = 0; k < 4; k++)
        is_plain &= wanted[k] == VK_COMPONENT_SWIZZLE_IDENTITY || wanted[k] == VK_COMPONENT_SWIZZLE_R + k;
    enum { FLOAT_ONE = 0x3F800000 };
    uint32_t values[VK_COMPONENT_SWIZZLE_A + 1] = {[VK_COMPONENT_SWIZZLE_ONE] = bytes == 1              ? UINT8_MAX
                                                                                : layout.kind == SFLOAT ? FLOAT_ONE
                                                                                                        : 1};
    for (unsigned char *texel = level.bytes; !is_plain && texel < level.bytes + level.size; texel += 4 * bytes) {
        for (size_t k = 0; k < 4; k++)
            memcpy(&values[VK_COMPONENT_SWIZZLE_R + k], texel + k * bytes, bytes);
        for (size_t k = 0; k < 4; k++)
            memcpy(texel + k * bytes, &values[wanted[k] ? wanted[k] : VK_COMPONENT_SWIZZLE_R + k], bytes);
    }
}

void write_resources_data(recorded_pass *pass) {
    for (buffer_copy *copy = pass->buffers.items; copy < pass->buffers.items + pass->buffers.count; copy++)
        copy->stored = writer_data(copy->to.bytes, copy->to.size);
    for (image_copy *copy = pass->images.items; copy < pass->images.items + pass->images.count; copy++) {
        for (uint32_t level = 0; level < copy->level_count; level++) {
            apply_swizzle(copy, copy->levels[level]);
            copy->stored[level] = writer_data(copy->levels[level].bytes, copy->levels[level].size);
        }
    }
}

static void write_data(text *out, digest stored) {
    writer_open(out, "{");
    writer_text_member(out, "data", stored.hex);
    text_add(out, "}");
}

static void write_buffer(text *out, const buffer_copy *copy, buffer_range range) {
    writer_key(out, "buffer");
    text_add(out, "{");
    writer_text_member(out, "data", copy->stored.hex);
    writer_member(out, "offset", (double)(range.offset - copy->start));
    writer_member(out, "size", (double)range.size);
    text_add(out, "}");
}

static void write_texels(text *out, const image_copy *copy) {
    const VkExtent3D size = view_extent(copy->view, 0);
    const number_kind kind = format_describe(copy->format).kind;
    writer_member(out, "width", size.width);
    writer_member(out, "height", size.height);
    writer_member(out, "layers", size.depth * copy->view->info.subresourceRange.layerCount);
    writer_member(out, "type",
                  kind == SFLOAT ? GL_FLOAT
                  : kind == UINT ? GL_UNSIGNED_INT
                  : kind == SINT ? GL_INT
                                 : GL_UNSIGNED_BYTE);
    writer_flag(out, "srgb", format_describe(copy->view->info.format).kind == SRGB);
    writer_text_member(out, "data", copy->stored->hex);
    writer_key(out, "levels");
    text_add(out, "[");
    for (uint32_t level = 1; level < copy->level_count; level++)
        write_data(out, copy->stored[level]);
    text_add(out, "]");
}

static void write_texture(text *out, const image_copy *copy) {
    static const GLenum targets[] = {GL_TEXTURE_1D,
                                     GL_TEXTURE_2D,
                                     GL_TEXTURE_3D,
                                     GL_TEXTURE_CUBE_MAP,
                                     GL_TEXTURE_1D_ARRAY,
                                     GL_TEXTURE_2D_ARRAY,
                                     GL_TEXTURE_CUBE_MAP_ARRAY};
    writer_key(out, "texture");
    text_add(out, "{");
    writer_member(out, "target", targets[copy->view->info.viewType]);
    if (copy->level_count)
        write_texels(out, copy);
    text_add(out, "}");
}

static void write_sampler(text *out, const layer_sampler *sampler) {
    static const GLenum wraps[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER,
                                   GL_MIRROR_CLAMP_TO_EDGE};
    const VkSamplerCreateInfo *info = &sampler->info;
    writer_key(out, "sampler");
    text_format(out, "{\"wrap\":[%u,%u,%u],\"lod\":[%.9g,%.9g,%.9g]", wraps[info->addressModeU],
                wraps[info->addressModeV], wraps[info->addressModeW], info->minLod, info->maxLod, info->mipLodBias);
    writer_member(out, "filter", info->magFilter == VK_FILTER_NEAREST ? GL_NEAREST : GL_LINEAR);
    writer_member(out, "min_filter",
                  GL_NEAREST_MIPMAP_NEAREST + (info->minFilter != VK_FILTER_NEAREST) +
                      2 * (info->mipmapMode == VK_SAMPLER_MIPMAP_MODE_LINEAR));
    writer_key(out, "border");
    write_data(out, writer_data(sampler->border, sizeof sampler->border));
    text_add(out, "}");
}

static void write_element(text *out, const recorded_pass *pass, const bound_descriptors *bound, uint32_t element) {
    const descriptor *given = &bound->elements[element];
    const buffer_range range = bound_buffer_range(bound, element);
    const buffer_copy *buffer = copies_find_buffer(pass, range.buffer);
    const image_copy *image = copies_find_image(pass, given->view);
    writer_open(out, "{");
    if (buffer)
        write_buffer(out, buffer, range);
    if (image)
        write_texture(out, image);
    if (given->sampler)
        write_sampler(out, given->sampler);
    text_add(out, "}");
}

void write_resources(text *out, const recorded_pass *pass, const recorded_draw *draw) {
    writer_key(out, "resources");
    text_add(out, "{");
    for (size_t i = 0; i < draw->bound_count; i++) {
        const bound_descriptors *bound = &draw->bound[i];
        text_format(out, "%s\"%u.%u\":[", i ? "," : "", bound->at.set, bound->at.binding);
        for (uint32_t element = 0; element < bound->count; element++)
            write_element(out, pass, bound, element);
        text_add(out, "]");
    }
    text_add(out, "}");
    writer_key(out, "push_constants");
    write_data(out, writer_data(draw->push_constants, sizeof draw->push_constants));
}
