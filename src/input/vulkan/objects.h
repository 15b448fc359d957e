/* What the layer knows of each Vulkan object, by its handle. A record is never freed, since others may point to it
 * after its object has gone, and the program ends after a few frames. Any thread may call these. */
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "base/memory.h"

/* A zeroed record, which takes the place of any that the handle had. */
void *objects_add(VkObjectType type, const void *handle, size_t size);

/* NULL if there is none. */
void *objects_find(VkObjectType type, const void *handle);

/* The name that the program gave it for debugging, or "". */
const char *objects_name(VkObjectType type, const void *handle);
void objects_set_name(VkObjectType type, uint64_t handle, const char *name);

/* The structure of that type in a pNext chain, or NULL. */
const void *chain_find(const void *chain, VkStructureType type);
