/* The Vulkan layer, which is part of the preloaded library. It makes only calls that any driver allows, so that the
 * program stays silent under the validation layer.
 *
 * A command buffer may be recorded long before the frame that is wanted. So the layer adds commands to each: transform
 * feedback round every draw, and after every render pass, copies of all that its draws read. When a submission of a
 * wanted frame has run, those are written to the capture. */
#include <string.h>

#include "input/preload/driver.h"
#include "input/vulkan/command_buffer.h"
#include "input/vulkan/render_passes.h"
#include "input/vulkan/submissions.h"

#include <vulkan/vk_layer.h>

static PFN_vkVoidFunction hooked(const char *name, PFN_vkVoidFunction below) {
    static const hook *const tables[] = {resource_hooks,       descriptor_hooks,    pipeline_hooks, render_pass_hooks,
                                         command_buffer_hooks, command_state_hooks, draw_hooks,     submission_hooks};
    void *ours = NULL;
    for (size_t i = 0; below && !ours && i < COUNT_OF(tables); i++)
        ours = hooks_find(tables[i], name);
    return ours ? (PFN_vkVoidFunction)ours : below;
}

static PFN_vkVoidFunction find_for_device(VkDevice handle, const char *name) {
    if (!strcmp(name, "vkGetDeviceProcAddr"))
        return (PFN_vkVoidFunction)find_for_device;
    const layer_device *device = device_of(handle);
    const PFN_vkVoidFunction below = device->find(handle, name);
    return device->instance->is_recorded ? hooked(name, below) : below;
}

static PFN_vkVoidFunction find_for_instance(VkInstance handle, const char *name) {
    static const hook own[] = {{"vkGetInstanceProcAddr", find_for_instance},
                               {"vkGetDeviceProcAddr", find_for_device},
                               {"vkCreateInstance", instance_create},
                               {"vkCreateDevice", device_create},
                               {0}};
    void *ours = hooks_find(own, name);
    const layer_instance *instance = ours ? NULL : instance_of(handle);
    if (!instance)
        return (PFN_vkVoidFunction)ours;
    const PFN_vkVoidFunction below = instance->find(handle, name);
    return instance->is_recorded ? hooked(name, below) : below;
}

/* layer.json names this. Under its usual name it would stand in for other layers' own. */
EXPORTED VkResult norma_negotiate_layer(VkNegotiateLayerInterface *interface);

VkResult norma_negotiate_layer(VkNegotiateLayerInterface *interface) {
    interface->loaderLayerInterfaceVersion = 2;
    interface->pfnGetInstanceProcAddr = find_for_instance;
    interface->pfnGetDeviceProcAddr = find_for_device;
    interface->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
