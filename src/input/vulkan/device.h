/* The program's devices, and the way past this layer to what lies below it. */
#pragma once

#include <stdbool.h>

#include "input/preload/hooks.h"
#include "input/vulkan/objects.h"

/* NEXT(handle, CmdDraw) is vkCmdDraw of the layer below, for a device, a queue or a command buffer. */
#define NEXT(handle, name) ((PFN_vk##name)device_function(device_of(handle), "vk" #name))

typedef struct {
    VkInstance handle;
    PFN_vkGetInstanceProcAddr find;
    bool is_recorded; /* false for one that only serves an OpenGL driver */
    PFN_vkGetPhysicalDeviceFormatProperties describe_format;
} layer_instance;

typedef struct {
    VkDevice handle;
    VkPhysicalDevice physical;
    const layer_instance *instance;
    PFN_vkGetDeviceProcAddr find;
    VkPhysicalDeviceMemoryProperties memory;
    bool has_feedback; /* VK_EXT_transform_feedback is on */
    void *functions;   /* those that have been found, as a tree for tsearch */
} layer_device;

/* By any handle that dispatches through it. NULL if it is not known. */
layer_instance *instance_of(const void *handle);
layer_device *device_of(const void *handle);

/* Under whichever spelling of `name` the program has enabled. `name` is a literal. */
PFN_vkVoidFunction device_function(layer_device *device, const char *name);

VkResult instance_create(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator, VkInstance *made);
VkResult device_create(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                       const VkAllocationCallbacks *allocator, VkDevice *made);
