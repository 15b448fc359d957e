#include "input/vulkan/copies.h"

#include <pthread.h>

#include "input/preload/texture_budget.h"
#include "input/vulkan/formats.h"

const buffer_copy *copies_find_buffer(const recorded_pass *pass, const layer_buffer *buffer) {
    for (size_t i = pass->buffers.count; i--;)
        if (pass->buffers.items[i].buffer == buffer)
            return &pass->buffers.items[i];
    return NULL;
}

const image_copy *copies_find_image(const recorded_pass *pass, const layer_view *view) {
    for (size_t i = pass->images.count; i--;)
        if (pass->images.items[i].view == view)
            return &pass->images.items[i];
    return NULL;
}

buffer_range bound_buffer_range(const bound_descriptors *bound, uint32_t element) {
    const descriptor *given = &bound->elements[element];
    return buffer_range_of(given->buffer, given->offset + (bound->offsets ? bound->offsets[element] : 0), given->size);
}

static void want_buffer(recorded_pass *pass, buffer_range range) {
    if (!range.buffer || !range.buffer->handle)
        return;
    const VkDeviceSize end = range.offset + range.size;
    buffer_copy *copy = (buffer_copy *)copies_find_buffer(pass, range.buffer);
    if (!copy) {
        LIST_ADD(pass->buffers, (buffer_copy){.buffer = range.buffer, .start = range.offset, .end = end});
        return;
    }
    copy->start = range.offset < copy->start ? range.offset : copy->start;
    copy->end = end > copy->end ? end : copy->end;
}

static void want_image(recorded_pass *pass, const descriptor *given, used_binding at) {
    if (!given->view || !given->view->image)
        return;
    image_copy *copy = (image_copy *)copies_find_image(pass, given->view);
    if (copy)
        copy->for_vertices |= at.for_vertices;
    else
        LIST_ADD(pass->images, (image_copy){given->view, given->layout, at.name, .for_vertices = at.for_vertices});
}

static void want_inputs(recorded_pass *pass, const recorded_draw *draw) {
    for (size_t i = 0; i < COUNT_OF(draw->vertices); i++)
        want_buffer(pass, draw->vertices[i]);
    want_buffer(pass, draw->indices);
    want_buffer(pass, draw->arguments);
    want_buffer(pass, draw->argument_count);
    for (const bound_descriptors *bound = draw->bound; bound < draw->bound + draw->bound_count; bound++) {
        for (uint32_t i = 0; i < bound->count; i++) {
            want_buffer(pass, bound_buffer_range(bound, i));
            want_image(pass, &bound->elements[i], bound->at);
        }
    }
}

/* It waits for all that came before, and holds up all that follows. `image` may be NULL. */
static void add_barrier(VkCommandBuffer handle, const VkImageMemoryBarrier *image) {
    const VkMemoryBarrier all = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                                 VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    NEXT(handle, CmdPipelineBarrier)
    (handle, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
     &all, 0, NULL, image ? 1 : 0, image);
}

static void change_layout(VkCommandBuffer handle, VkImage image, VkImageSubresourceLayers part, VkImageLayout from,
                          VkImageLayout to) {
    add_barrier(handle,
                &(VkImageMemoryBarrier){VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        NULL,
                                        VK_ACCESS_MEMORY_WRITE_BIT,
                                        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                        from,
                                        to,
                                        VK_QUEUE_FAMILY_IGNORED,
                                        VK_QUEUE_FAMILY_IGNORED,
                                        image,
                                        {part.aspectMask, part.mipLevel, 1, part.baseArrayLayer, part.layerCount}});
}

/* The RGBA format that holds its values. sRGB stays encoded. */
static VkFormat format_of_copy(VkFormat format, bool is_picture) {
    const format_layout layout = format_describe(format);
    if (layout.kind == UNKNOWN_NUMBERS || (is_picture && (layout.kind == UINT || layout.kind == SINT)))
        return VK_FORMAT_UNDEFINED;
    if (layout.kind == UINT || layout.kind == SINT)
        return layout.kind == UINT ? VK_FORMAT_R32G32B32A32_UINT : VK_FORMAT_R32G32B32A32_SINT;
    if (layout.kind == SRGB)
        return VK_FORMAT_R8G8B8A8_SRGB;
    return is_picture || (layout.kind == UNORM && layout.bits <= 8) ? VK_FORMAT_R8G8B8A8_UNORM
                                                                    : VK_FORMAT_R32G32B32A32_SFLOAT;
}

static size_t texel_bytes(VkFormat of_copy) { return 4 * format_describe(of_copy).bits / 8; }

/* A copy has the image's own numbers, which a view may read as sRGB or not. */
static bool reads_own_numbers(const layer_view *view) {
    const VkFormat own = view->image->info.format;
    const format_layout stored = format_describe(own), read = format_describe(view->info.format);
    return view->info.format == own || (stored.kind + read.kind == UNORM + SRGB &&
                                        (stored.kind == SRGB || read.kind == SRGB) && stored.is_bgra == read.is_bgra);
}

static bool can_copy(VkDevice handle, const image_copy *copy) {
    const layer_view *view = copy->view;
    const VkImageCreateInfo *info = &view->image->info;
    const layer_device *device = device_of(handle);
    VkFormatProperties properties;
    device->instance->describe_format(device->physical, info->format, &properties);
    const VkFormatFeatureFlags features =
        info->tiling == VK_IMAGE_TILING_LINEAR ? properties.linearTilingFeatures : properties.optimalTilingFeatures;
    const bool is_flat =
        view->info.viewType == VK_IMAGE_VIEW_TYPE_2D || view->info.viewType == VK_IMAGE_VIEW_TYPE_2D_ARRAY;
    const bool has_shape = is_flat ? info->imageType == VK_IMAGE_TYPE_2D
                                   : view->info.viewType == VK_IMAGE_VIEW_TYPE_3D && copy->for_vertices;
    return view->image->handle && !view->is_destroyed && has_shape && copy->format && reads_own_numbers(view) &&
           info->samples == VK_SAMPLE_COUNT_1_BIT && info->usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT &&
           (copy->format == info->format || features & VK_FORMAT_FEATURE_BLIT_SRC_BIT);
}

/* A new image of the copy's format, to be read as `part`, which is changed to fit. */
static VkImage convert(layer_command_buffer *commands, const image_copy *copy, VkExtent3D size,
                       VkImageSubresourceLayers *part) {
    VkCommandBuffer handle = commands->handle;
    const layer_image *from = copy->view->image;
    VkImage made = staging_add_image(
        &commands->memory, commands->device,
        &(VkImageCreateInfo){.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                             .imageType = from->info.imageType,
                             .format = copy->format,
                             .extent = size,
                             .mipLevels = 1,
                             .arrayLayers = part->layerCount,
                             .samples = VK_SAMPLE_COUNT_1_BIT,
                             .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    const VkOffset3D end = {(int32_t)size.width, (int32_t)size.height, (int32_t)size.depth};
    const VkImageBlit blit = {*part, {{0}, end}, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, part->layerCount}, {{0}, end}};
    *part = blit.dstSubresource;
    change_layout(handle, made, *part, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    NEXT(handle, CmdBlitImage)
    (handle, from->handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, made, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &blit,
     VK_FILTER_NEAREST);
    change_layout(handle, made, *part, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    return made;
}

static staged copy_level(layer_command_buffer *commands, const image_copy *copy, uint32_t level) {
    VkCommandBuffer handle = commands->handle;
    const layer_image *image = copy->view->image;
    const VkImageSubresourceRange *range = &copy->view->info.subresourceRange;
    const VkImageSubresourceLayers part = {VK_IMAGE_ASPECT_COLOR_BIT, range->baseMipLevel + level,
                                           range->baseArrayLayer, range->layerCount};
    const VkExtent3D size = view_extent(copy->view, level);
    const staged to = staging_add(&commands->memory, commands->device,
                                  texel_bytes(copy->format) * size.width * size.height * size.depth * part.layerCount);
    VkBufferImageCopy region = {.bufferOffset = to.offset, .imageSubresource = part, .imageExtent = size};
    change_layout(handle, image->handle, part, copy->layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    VkImage from =
        copy->format == image->info.format ? image->handle : convert(commands, copy, size, &region.imageSubresource);
    NEXT(handle, CmdCopyImageToBuffer)(handle, from, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to.buffer, 1, &region);
    change_layout(handle, image->handle, part, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, copy->layout);
    return to;
}

static bool is_attachment(const recorded_pass *pass, const layer_image *image) {
    for (size_t i = 0; i < pass->attachments.count; i++)
        if (pass->attachments.items[i] == image)
            return true;
    return false;
}

static bool is_affordable(const image_copy *copy) {
    const VkExtent3D size = view_extent(copy->view, 0);
    const size_t texels = (size_t)size.width * size.height * size.depth * copy->view->info.subresourceRange.layerCount;
    return texture_budget_admits((texture_cost){copy->name, copy->for_vertices, texels, texel_bytes(copy->format)});
}

/* Each pass has the whole budget, since it is not known yet which passes will make up a frame. */
static void copy_textures(layer_command_buffer *commands, recorded_pass *pass) {
    static pthread_mutex_t budget = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&budget);
    texture_budget_renew();
    for (image_copy *copy = pass->images.items; copy < pass->images.items + pass->images.count; copy++) {
        copy->format = format_of_copy(copy->view->image->info.format, false);
        if (is_attachment(pass, copy->view->image) || !can_copy(commands->device, copy) || !is_affordable(copy))
            continue;
        const uint32_t levels = copy->for_vertices ? copy->view->info.subresourceRange.levelCount : 1;
        for (; copy->level_count < levels && copy->level_count < MOST_LEVELS; copy->level_count++)
            copy->levels[copy->level_count] = copy_level(commands, copy, copy->level_count);
    }
    pthread_mutex_unlock(&budget);
}

static void copy_picture(layer_command_buffer *commands, recorded_pass *pass) {
    const layer_view *view = pass->target.view;
    image_copy *copy = &pass->picture;
    if (!view || view->info.subresourceRange.layerCount > 1)
        return;
    *copy = (image_copy){view, pass->target.layout, .format = format_of_copy(view->image->info.format, true)};
    if (can_copy(commands->device, copy))
        copy->levels[copy->level_count++] = copy_level(commands, copy, 0);
}

void copies_add(layer_command_buffer *commands, recorded_pass *pass) {
    VkCommandBuffer handle = commands->handle;
    pass->is_copied = true;
    if (!pass->draws.count)
        return;
    for (size_t i = 0; i < pass->draws.count; i++)
        if (!pass->draws.items[i]->unread)
            want_inputs(pass, pass->draws.items[i]);
    add_barrier(handle, NULL);
    for (buffer_copy *copy = pass->buffers.items; copy < pass->buffers.items + pass->buffers.count; copy++) {
        copy->to = staging_add(&commands->memory, commands->device, copy->end - copy->start);
        NEXT(handle, CmdCopyBuffer)
        (handle, copy->buffer->handle, copy->to.buffer, 1,
         &(VkBufferCopy){copy->start, copy->to.offset, copy->to.size});
    }
    copy_textures(commands, pass);
    copy_picture(commands, pass);
    add_barrier(handle, NULL);
}
