#include "input/vulkan/resources.h"

#include <stdlib.h>
#include <string.h>

buffer_range buffer_range_of(const layer_buffer *buffer, VkDeviceSize offset, VkDeviceSize size) {
    if (!buffer || offset >= buffer->size)
        return (buffer_range){0};
    return (buffer_range){buffer, offset, size < buffer->size - offset ? size : buffer->size - offset};
}

static VkResult create_buffer(VkDevice device, const VkBufferCreateInfo *info, const VkAllocationCallbacks *allocator,
                              VkBuffer *made) {
    VkBufferCreateInfo changed = *info;
    changed.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    const VkResult result = NEXT(device, CreateBuffer)(device, &changed, allocator, made);
    if (result == VK_SUCCESS) {
        layer_buffer *buffer = objects_add(VK_OBJECT_TYPE_BUFFER, *made, sizeof *buffer);
        *buffer = (layer_buffer){*made, info->size};
    }
    return result;
}

static void destroy_buffer(VkDevice device, VkBuffer handle, const VkAllocationCallbacks *allocator) {
    layer_buffer *buffer = objects_find(VK_OBJECT_TYPE_BUFFER, handle);
    if (buffer)
        buffer->handle = VK_NULL_HANDLE;
    NEXT(device, DestroyBuffer)(device, handle, allocator);
}

VkImageUsageFlags image_usage_with_copy(VkImageUsageFlags usage) {
    const bool may_be_wanted = usage & (VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    return may_be_wanted && !(usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) ? usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT
                                                                               : usage;
}

static VkResult create_image(VkDevice device, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
                             VkImage *made) {
    VkImageCreateInfo changed = *info;
    changed.usage = image_usage_with_copy(info->usage);
    const VkResult result = NEXT(device, CreateImage)(device, &changed, allocator, made);
    if (result == VK_SUCCESS) {
        layer_image *image = objects_add(VK_OBJECT_TYPE_IMAGE, *made, sizeof *image);
        *image = (layer_image){.handle = *made, .info = changed};
    }
    return result;
}

static void destroy_image(VkDevice device, VkImage handle, const VkAllocationCallbacks *allocator) {
    layer_image *image = objects_find(VK_OBJECT_TYPE_IMAGE, handle);
    if (image)
        image->handle = VK_NULL_HANDLE;
    NEXT(device, DestroyImage)(device, handle, allocator);
}

void resources_add_window_images(VkDevice device, VkSwapchainKHR swapchain, const VkSwapchainCreateInfoKHR *info) {
    uint32_t count = 0;
    NEXT(device, GetSwapchainImagesKHR)(device, swapchain, &count, NULL);
    VkImage *handles = NEW(VkImage, count);
    NEXT(device, GetSwapchainImagesKHR)(device, swapchain, &count, handles);
    for (uint32_t i = 0; i < count; i++) {
        layer_image *image = objects_add(VK_OBJECT_TYPE_IMAGE, handles[i], sizeof *image);
        *image = (layer_image){.handle = handles[i],
                               .info = {.imageType = VK_IMAGE_TYPE_2D,
                                        .format = info->imageFormat,
                                        .extent = {info->imageExtent.width, info->imageExtent.height, 1},
                                        .mipLevels = 1,
                                        .arrayLayers = info->imageArrayLayers,
                                        .samples = VK_SAMPLE_COUNT_1_BIT,
                                        .usage = info->imageUsage},
                               .is_window = true};
    }
    free(handles);
}

static void note_view(VkImageView handle, const VkImageViewCreateInfo *info) {
    layer_view *view = objects_add(VK_OBJECT_TYPE_IMAGE_VIEW, handle, sizeof *view);
    *view = (layer_view){.image = objects_find(VK_OBJECT_TYPE_IMAGE, info->image), .info = *info};
    VkImageSubresourceRange *range = &view->info.subresourceRange;
    if (view->image && range->levelCount == VK_REMAINING_MIP_LEVELS)
        range->levelCount = view->image->info.mipLevels - range->baseMipLevel;
    if (view->image && range->layerCount == VK_REMAINING_ARRAY_LAYERS)
        range->layerCount = view->image->info.arrayLayers - range->baseArrayLayer;
}

/* A view's own usage gains what its image's did, since a framebuffer with no images must state the same. */
static VkResult create_view(VkDevice device, const VkImageViewCreateInfo *info, const VkAllocationCallbacks *allocator,
                            VkImageView *made) {
    VkImageViewCreateInfo changed = *info;
    VkImageViewUsageCreateInfo usage;
    if (info->pNext && info->pNext == chain_find(info->pNext, VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO)) {
        usage = *(const VkImageViewUsageCreateInfo *)info->pNext;
        usage.usage = image_usage_with_copy(usage.usage);
        changed.pNext = &usage;
    }
    const VkResult result = NEXT(device, CreateImageView)(device, &changed, allocator, made);
    if (result == VK_SUCCESS)
        note_view(*made, info);
    return result;
}

static void destroy_view(VkDevice device, VkImageView handle, const VkAllocationCallbacks *allocator) {
    layer_view *view = objects_find(VK_OBJECT_TYPE_IMAGE_VIEW, handle);
    if (view)
        view->is_destroyed = true;
    NEXT(device, DestroyImageView)(device, handle, allocator);
}

static uint32_t at_level(uint32_t size, uint32_t level) { return size >> level ? size >> level : 1; }

VkExtent3D view_extent(const layer_view *view, uint32_t level) {
    const VkExtent3D whole = view->image->info.extent;
    level += view->info.subresourceRange.baseMipLevel;
    return (VkExtent3D){at_level(whole.width, level), at_level(whole.height, level), at_level(whole.depth, level)};
}

static void note_sampler(VkSampler handle, const VkSamplerCreateInfo *info) {
    layer_sampler *sampler = objects_add(VK_OBJECT_TYPE_SAMPLER, handle, sizeof *sampler);
    const float alpha = info->borderColor >= VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK ? 1 : 0,
                grey = info->borderColor >= VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE ? 1 : 0;
    *sampler = (layer_sampler){*info, {grey, grey, grey, alpha}};
    const VkSamplerCustomBorderColorCreateInfoEXT *custom =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT);
    if (custom && info->borderColor == VK_BORDER_COLOR_FLOAT_CUSTOM_EXT)
        memcpy(sampler->border, custom->customBorderColor.float32, sizeof sampler->border);
}

static VkResult create_sampler(VkDevice device, const VkSamplerCreateInfo *info, const VkAllocationCallbacks *allocator,
                               VkSampler *made) {
    const VkResult result = NEXT(device, CreateSampler)(device, info, allocator, made);
    if (result == VK_SUCCESS)
        note_sampler(*made, info);
    return result;
}

static VkResult set_name(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info) {
    objects_set_name(info->objectType, info->objectHandle, info->pObjectName);
    return NEXT(device, SetDebugUtilsObjectNameEXT)(device, info);
}

const hook resource_hooks[] = {
    {"vkCreateBuffer", create_buffer},   {"vkDestroyBuffer", destroy_buffer},     {"vkCreateImage", create_image},
    {"vkDestroyImage", destroy_image},   {"vkCreateImageView", create_view},      {"vkDestroyImageView", destroy_view},
    {"vkCreateSampler", create_sampler}, {"vkSetDebugUtilsObjectName", set_name}, {0}};
