#include "input/vulkan/device.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

#include "base/text.h"
#include "input/preload/status_pipe.h"

#define OF_INSTANCE(instance, name) ((PFN_vk##name)(instance)->find((instance)->handle, "vk" #name))

/* The loader keeps a pointer to its table of functions at the start of each such handle. */
static const void *dispatch_key(const void *handle) { return *(const void *const *)handle; }

layer_instance *instance_of(const void *handle) {
    return handle ? objects_find(VK_OBJECT_TYPE_INSTANCE, dispatch_key(handle)) : NULL;
}

layer_device *device_of(const void *handle) {
    return handle ? objects_find(VK_OBJECT_TYPE_DEVICE, dispatch_key(handle)) : NULL;
}

typedef struct {
    const char *name;
    PFN_vkVoidFunction function;
} found_function;

static int compare_names(const void *a, const void *b) {
    return strcmp(((const found_function *)a)->name, ((const found_function *)b)->name);
}

/* An extension's spelling is there only if it is enabled, while the core's may be there but not allowed. */
static found_function *find_function(const layer_device *device, const char *name) {
    static const char *const endings[] = {"KHR", "EXT", "AMD", ""};
    found_function *found = NEW(found_function, 1);
    found->name = name;
    for (size_t i = 0; i < COUNT_OF(endings) && !found->function; i++) {
        char *spelling = string_format("%s%s", name, endings[i]);
        found->function = device->find(device->handle, spelling);
        free(spelling);
    }
    return found;
}

PFN_vkVoidFunction device_function(layer_device *device, const char *name) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    found_function **node = tfind(&(found_function){.name = name}, &device->functions, compare_names);
    if (!node)
        node = tsearch(find_function(device, name), &device->functions, compare_names);
    const PFN_vkVoidFunction function = (*node)->function;
    pthread_mutex_unlock(&lock);
    return function;
}

/* To free(). It raises `count` unless the name is there already. */
static const char **with_extension(const char *const *names, uint32_t *count, const char *wanted) {
    const char **all = NEW(const char *, *count + 1);
    bool is_there = false;
    for (uint32_t i = 0; i < *count; i++) {
        all[i] = names[i];
        is_there |= !strcmp(names[i], wanted);
    }
    if (!is_there)
        all[(*count)++] = wanted;
    return all;
}

static bool serves_opengl(const VkApplicationInfo *application) {
    return application && application->pEngineName && !strcmp(application->pEngineName, "mesa zink");
}

static void note_instance(VkInstance handle, PFN_vkGetInstanceProcAddr find, bool is_recorded) {
    layer_instance *instance = objects_add(VK_OBJECT_TYPE_INSTANCE, dispatch_key(handle), sizeof *instance);
    *instance = (layer_instance){.handle = handle, .find = find, .is_recorded = is_recorded};
    instance->describe_format = OF_INSTANCE(instance, GetPhysicalDeviceFormatProperties);
    uint32_t count = 0;
    if (is_recorded && !OF_INSTANCE(instance, EnumeratePhysicalDevices)(handle, &count, NULL) && count)
        status_pipe_send(PRELOAD_VULKAN_DRIVER);
}

VkResult instance_create(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator, VkInstance *made) {
    VkLayerInstanceCreateInfo *link = (void *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO || link->function != VK_LAYER_LINK_INFO)
        link = (void *)link->pNext;
    const PFN_vkGetInstanceProcAddr find = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    /* Transform feedback needs this. */
    VkInstanceCreateInfo changed = *info;
    const char **extensions = with_extension(info->ppEnabledExtensionNames, &changed.enabledExtensionCount,
                                             VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME);
    changed.ppEnabledExtensionNames = extensions;
    const VkResult result = ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&changed, allocator, made);
    free(extensions);
    if (result == VK_SUCCESS)
        note_instance(*made, find, !serves_opengl(info->pApplicationInfo));
    return result;
}

static bool offers_feedback(const layer_instance *instance, VkPhysicalDevice physical) {
    const PFN_vkEnumerateDeviceExtensionProperties list = OF_INSTANCE(instance, EnumerateDeviceExtensionProperties);
    uint32_t count = 0;
    list(physical, NULL, &count, NULL);
    VkExtensionProperties *all = NEW(VkExtensionProperties, count);
    list(physical, NULL, &count, all);
    bool found = false;
    for (uint32_t i = 0; i < count; i++)
        found |= !strcmp(all[i].extensionName, VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME);
    free(all);
    return found;
}

VkResult device_create(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                       const VkAllocationCallbacks *allocator, VkDevice *made) {
    VkLayerDeviceCreateInfo *link = (void *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO || link->function != VK_LAYER_LINK_INFO)
        link = (void *)link->pNext;
    const VkLayerDeviceLink below = *link->u.pLayerInfo;
    link->u.pLayerInfo = below.pNext;

    const layer_instance *instance = instance_of(physical);
    const VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT, (void *)info->pNext, VK_TRUE, VK_FALSE};
    const VkPhysicalDeviceTransformFeedbackFeaturesEXT *own = chain_find(info->pNext, feedback.sType);
    const bool has_feedback =
        instance->is_recorded && offers_feedback(instance, physical) && (!own || own->transformFeedback);
    VkDeviceCreateInfo changed = *info;
    const char **extensions = with_extension(info->ppEnabledExtensionNames, &changed.enabledExtensionCount,
                                             VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME);
    changed.ppEnabledExtensionNames = extensions;
    changed.pNext = own ? info->pNext : &feedback;
    const VkResult result = ((PFN_vkCreateDevice)below.pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice"))(
        physical, has_feedback ? &changed : info, allocator, made);
    free(extensions);
    if (result != VK_SUCCESS)
        return result;

    layer_device *device = objects_add(VK_OBJECT_TYPE_DEVICE, dispatch_key(*made), sizeof *device);
    *device = (layer_device){*made, physical, instance, below.pfnNextGetDeviceProcAddr, .has_feedback = has_feedback};
    OF_INSTANCE(instance, GetPhysicalDeviceMemoryProperties)(physical, &device->memory);
    return result;
}
