#include "input/vulkan/staging.h"

#include <stdlib.h>

#include "input/preload/status_pipe.h"

enum { LEAST_BUFFER_BYTES = 4 << 20, ALIGNMENT = 16 /* that of the widest texel */ };

static void require(VkResult result) {
    if (result != VK_SUCCESS)
        status_pipe_fail(ERR_MACHINE, "its Vulkan device has no memory left for copies of what it draws (error %d)",
                         result);
}

static VkDeviceMemory allocate(staging *from, VkDevice device, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags flags) {
    const VkPhysicalDeviceMemoryProperties *all = &device_of(device)->memory;
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    while (info.memoryTypeIndex + 1 < all->memoryTypeCount &&
           !(needs.memoryTypeBits >> info.memoryTypeIndex & 1 &&
             (all->memoryTypes[info.memoryTypeIndex].propertyFlags & flags) == flags))
        info.memoryTypeIndex++;
    VkDeviceMemory memory;
    require(NEXT(device, AllocateMemory)(device, &info, NULL, &memory));
    LIST_ADD(from->memories, memory);
    return memory;
}

static staged add_buffer(staging *from, VkDevice device, VkDeviceSize size) {
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 (device_of(device)->has_feedback ? VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT : 0)};
    staged made = {.size = size};
    require(NEXT(device, CreateBuffer)(device, &info, NULL, &made.buffer));
    LIST_ADD(from->buffers, made.buffer);
    VkMemoryRequirements needs;
    NEXT(device, GetBufferMemoryRequirements)(device, made.buffer, &needs);
    VkDeviceMemory memory =
        allocate(from, device, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    require(NEXT(device, BindBufferMemory)(device, made.buffer, memory, 0));
    require(NEXT(device, MapMemory)(device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&made.bytes));
    return made;
}

staged staging_add(staging *from, VkDevice device, VkDeviceSize size) {
    if (size >= LEAST_BUFFER_BYTES)
        return add_buffer(from, device, size);
    const VkDeviceSize taken = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (taken > from->room.size)
        from->room = add_buffer(from, device, LEAST_BUFFER_BYTES);
    const staged room = from->room;
    from->room = (staged){room.buffer, room.offset + taken, room.size - taken, room.bytes + taken};
    return (staged){room.buffer, room.offset, size, room.bytes};
}

VkImage staging_add_image(staging *from, VkDevice device, const VkImageCreateInfo *info) {
    VkImage made;
    require(NEXT(device, CreateImage)(device, info, NULL, &made));
    LIST_ADD(from->images, made);
    VkMemoryRequirements needs;
    NEXT(device, GetImageMemoryRequirements)(device, made, &needs);
    require(NEXT(device, BindImageMemory)(device, made, allocate(from, device, needs, 0), 0));
    return made;
}

void staging_free(staging *from, VkDevice device) {
    for (size_t i = 0; i < from->buffers.count; i++)
        NEXT(device, DestroyBuffer)(device, from->buffers.items[i], NULL);
    for (size_t i = 0; i < from->images.count; i++)
        NEXT(device, DestroyImage)(device, from->images.items[i], NULL);
    for (size_t i = 0; i < from->memories.count; i++)
        NEXT(device, FreeMemory)(device, from->memories.items[i], NULL);
    free(from->buffers.items);
    free(from->images.items);
    free(from->memories.items);
    *from = (staging){0};
}
