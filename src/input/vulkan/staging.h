/* Memory that the device writes and the layer reads. It lasts as long as one recording of a command buffer. */
#pragma once

#include "input/vulkan/device.h"

typedef struct {
    VkBuffer buffer;
    VkDeviceSize offset, size;
    unsigned char *bytes;
} staged;

/* Start it zeroed. */
typedef struct {
    staged room; /* what is left of the last buffer */
    LIST(VkBuffer) buffers;
    LIST(VkImage) images;
    LIST(VkDeviceMemory) memories;
} staging;

/* Both give up the recording if the device has no memory left. */
staged staging_add(staging *from, VkDevice device, VkDeviceSize size);
VkImage staging_add_image(staging *from, VkDevice device, const VkImageCreateInfo *info);

void staging_free(staging *from, VkDevice device);
