/* Descriptor sets, and the ways of writing to them. */
#pragma once

#include "input/vulkan/resources.h"

/* What has not been written is zero. */
typedef struct {
    const layer_buffer *buffer;
    VkDeviceSize offset, size;
    const layer_view *view;
    const layer_sampler *sampler;
    VkImageLayout layout;
} descriptor;

typedef struct {
    uint32_t number, count;
    uint32_t written; /* no element from here on has been */
    VkDescriptorType type;
    bool has_fixed_samplers;
    descriptor *elements;
} descriptor_binding;

/* A layout is a set that holds only its immutable samplers. */
typedef struct descriptor_set {
    const struct descriptor_set *layout;
    descriptor_binding *bindings; /* by their numbers */
    uint32_t count;
} descriptor_set;

bool descriptors_equal(const descriptor *a, const descriptor *b);

/* NULL if the set has none of that number. */
const descriptor_binding *descriptor_set_find(const descriptor_set *set, uint32_t number);

/* How many dynamic offsets belong to the bindings below that number. */
uint32_t descriptor_set_count_offsets(const descriptor_set *set, uint32_t number);

bool descriptor_has_offset(VkDescriptorType type);

/* Gives `set`, which is zeroed or has been used, the bindings of that set of the layout, unless it has them already. */
void descriptor_set_prepare_push(descriptor_set *set, VkPipelineLayout layout, uint32_t index);
void descriptor_set_write(descriptor_set *set, const VkWriteDescriptorSet *write);
void descriptor_set_apply(descriptor_set *set, VkDescriptorUpdateTemplate update, const void *data);
void descriptor_set_free(descriptor_set *set);

bool descriptor_template_is_for_graphics(VkDescriptorUpdateTemplate update);

extern const hook descriptor_hooks[];
