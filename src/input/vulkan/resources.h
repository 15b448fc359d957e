/* Buffers, images and samplers. Each buffer and image is made so that it can be copied from. */
#pragma once

#include "input/vulkan/device.h"

typedef struct {
    VkBuffer handle; /* null once it is destroyed */
    VkDeviceSize size;
} layer_buffer;

/* A stretch of a buffer. */
typedef struct {
    const layer_buffer *buffer; /* may be NULL */
    VkDeviceSize offset, size;
} buffer_range;

typedef struct {
    VkImage handle;         /* null once it is destroyed */
    VkImageCreateInfo info; /* its pointers are not valid */
    bool is_window;
} layer_image;

typedef struct {
    const layer_image *image;   /* NULL if that is not known */
    VkImageViewCreateInfo info; /* with counts that are never VK_REMAINING */
    bool is_destroyed;
} layer_view;

typedef struct {
    VkSamplerCreateInfo info;
    float border[4];
} layer_sampler;

/* It is cut to the buffer's size, so `size` may be VK_WHOLE_SIZE. */
buffer_range buffer_range_of(const layer_buffer *buffer, VkDeviceSize offset, VkDeviceSize size);

/* The usage that an image gets in place of the one that the program asks for. */
VkImageUsageFlags image_usage_with_copy(VkImageUsageFlags usage);

/* `level` counts from the view's first. Its image is known. */
VkExtent3D view_extent(const layer_view *view, uint32_t level);

void resources_add_window_images(VkDevice device, VkSwapchainKHR swapchain, const VkSwapchainCreateInfoKHR *info);

extern const hook resource_hooks[];
