#include "input/vulkan/descriptors.h"

#include <stdlib.h>
#include <string.h>

typedef LIST(const descriptor_set *) pipeline_layout;

typedef struct {
    VkPipelineBindPoint point;
    LIST(VkDescriptorUpdateTemplateEntry) entries;
} update_template;

bool descriptors_equal(const descriptor *a, const descriptor *b) {
    return a->buffer == b->buffer && a->offset == b->offset && a->size == b->size && a->view == b->view &&
           a->sampler == b->sampler;
}

const descriptor_binding *descriptor_set_find(const descriptor_set *set, uint32_t number) {
    for (uint32_t i = 0; i < set->count; i++)
        if (set->bindings[i].number == number)
            return &set->bindings[i];
    return NULL;
}

bool descriptor_has_offset(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

uint32_t descriptor_set_count_offsets(const descriptor_set *set, uint32_t number) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < set->count && set->bindings[i].number < number; i++)
        count += descriptor_has_offset(set->bindings[i].type) ? set->bindings[i].count : 0;
    return count;
}

void descriptor_set_free(descriptor_set *set) {
    for (uint32_t i = 0; i < set->count; i++)
        free(set->bindings[i].elements);
    free(set->bindings);
    *set = (descriptor_set){0};
}

static void start_set(descriptor_set *set, const descriptor_set *layout) {
    descriptor_set_free(set);
    *set = (descriptor_set){layout, NEW(descriptor_binding, layout->count), layout->count};
    for (uint32_t i = 0; i < layout->count; i++) {
        descriptor_binding *binding = &set->bindings[i];
        *binding = layout->bindings[i];
        binding->elements = NEW(descriptor, binding->count);
        if (binding->has_fixed_samplers)
            memcpy(binding->elements, layout->bindings[i].elements, binding->count * sizeof(descriptor));
    }
}

void descriptor_set_prepare_push(descriptor_set *set, VkPipelineLayout layout, uint32_t index) {
    const pipeline_layout *sets = objects_find(VK_OBJECT_TYPE_PIPELINE_LAYOUT, layout);
    if (set->layout != sets->items[index])
        start_set(set, sets->items[index]);
}

/* An element past a binding's end is one of the next. It stays NULL past the last. */
static descriptor_binding *find_element(descriptor_set *set, uint32_t number, uint32_t *element) {
    for (descriptor_binding *binding = set->bindings; binding < set->bindings + set->count; binding++) {
        if (binding->number < number)
            continue;
        if (*element < binding->count)
            return binding;
        *element -= binding->count;
    }
    return NULL;
}

static void store(descriptor_set *set, uint32_t number, uint32_t element, descriptor value) {
    descriptor_binding *binding = find_element(set, number, &element);
    if (!binding)
        return;
    if (binding->has_fixed_samplers)
        value.sampler = binding->elements[element].sampler;
    binding->elements[element] = value;
    binding->written = element < binding->written ? binding->written : element + 1;
}

static bool is_of_buffer(VkDescriptorType type) {
    return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

/* Other types are left unwritten, so a draw that rests on one is inconclusive. */
static bool is_followed(VkDescriptorType type) {
    return is_of_buffer(type) || type <= VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

/* `info` is a VkDescriptorBufferInfo or a VkDescriptorImageInfo. */
static descriptor describe(VkDescriptorType type, const void *info) {
    if (is_of_buffer(type)) {
        const VkDescriptorBufferInfo *given = info;
        return (descriptor){objects_find(VK_OBJECT_TYPE_BUFFER, given->buffer), given->offset, .size = given->range};
    }
    const VkDescriptorImageInfo *given = info;
    descriptor made = {0};
    if (type != VK_DESCRIPTOR_TYPE_SAMPLER)
        made = (descriptor){.view = objects_find(VK_OBJECT_TYPE_IMAGE_VIEW, given->imageView),
                            .layout = given->imageLayout};
    if (type != VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE)
        made.sampler = objects_find(VK_OBJECT_TYPE_SAMPLER, given->sampler);
    return made;
}

void descriptor_set_write(descriptor_set *set, const VkWriteDescriptorSet *write) {
    const VkDescriptorType type = write->descriptorType;
    for (uint32_t i = 0; is_followed(type) && i < write->descriptorCount; i++)
        store(set, write->dstBinding, write->dstArrayElement + i,
              describe(type, is_of_buffer(type) ? (const void *)&write->pBufferInfo[i] : &write->pImageInfo[i]));
}

void descriptor_set_apply(descriptor_set *set, VkDescriptorUpdateTemplate update, const void *data) {
    const update_template *known = objects_find(VK_OBJECT_TYPE_DESCRIPTOR_UPDATE_TEMPLATE, update);
    for (size_t k = 0; k < known->entries.count; k++) {
        const VkDescriptorUpdateTemplateEntry *entry = &known->entries.items[k];
        for (uint32_t i = 0; is_followed(entry->descriptorType) && i < entry->descriptorCount; i++)
            store(set, entry->dstBinding, entry->dstArrayElement + i,
                  describe(entry->descriptorType, (const char *)data + entry->offset + i * entry->stride));
    }
}

bool descriptor_template_is_for_graphics(VkDescriptorUpdateTemplate update) {
    const update_template *known = objects_find(VK_OBJECT_TYPE_DESCRIPTOR_UPDATE_TEMPLATE, update);
    return known->point == VK_PIPELINE_BIND_POINT_GRAPHICS;
}

static descriptor_set *find_set(VkDescriptorSet handle) { return objects_find(VK_OBJECT_TYPE_DESCRIPTOR_SET, handle); }

static void copy_descriptors(const VkCopyDescriptorSet *copy) {
    for (uint32_t i = 0; i < copy->descriptorCount; i++) {
        uint32_t element = copy->srcArrayElement + i;
        const descriptor_binding *from = find_element(find_set(copy->srcSet), copy->srcBinding, &element);
        if (from)
            store(find_set(copy->dstSet), copy->dstBinding, copy->dstArrayElement + i, from->elements[element]);
    }
}

static void update_sets(VkDevice device, uint32_t write_count, const VkWriteDescriptorSet *writes, uint32_t copy_count,
                        const VkCopyDescriptorSet *copies) {
    for (uint32_t i = 0; i < write_count; i++)
        descriptor_set_write(find_set(writes[i].dstSet), &writes[i]);
    for (uint32_t i = 0; i < copy_count; i++)
        copy_descriptors(&copies[i]);
    NEXT(device, UpdateDescriptorSets)(device, write_count, writes, copy_count, copies);
}

static void update_with_template(VkDevice device, VkDescriptorSet set, VkDescriptorUpdateTemplate update,
                                 const void *data) {
    descriptor_set_apply(find_set(set), update, data);
    NEXT(device, UpdateDescriptorSetWithTemplate)(device, set, update, data);
}

static int by_number(const void *first, const void *second) {
    const descriptor_binding *a = first, *b = second;
    return (a->number > b->number) - (a->number < b->number);
}

static descriptor_binding describe_binding(const VkDescriptorSetLayoutBinding *given) {
    descriptor_binding made = {
        .number = given->binding, .count = given->descriptorCount, .type = given->descriptorType};
    made.has_fixed_samplers = made.type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER && given->pImmutableSamplers;
    if (!made.has_fixed_samplers)
        return made;
    made.elements = NEW(descriptor, made.count);
    for (; made.written < made.count; made.written++)
        made.elements[made.written].sampler =
            objects_find(VK_OBJECT_TYPE_SAMPLER, given->pImmutableSamplers[made.written]);
    return made;
}

static VkResult create_set_layout(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkDescriptorSetLayout *made) {
    const VkResult result = NEXT(device, CreateDescriptorSetLayout)(device, info, allocator, made);
    if (result != VK_SUCCESS)
        return result;
    descriptor_set *layout = objects_add(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, *made, sizeof *layout);
    layout->bindings = NEW(descriptor_binding, info->bindingCount);
    for (; layout->count < info->bindingCount; layout->count++)
        layout->bindings[layout->count] = describe_binding(&info->pBindings[layout->count]);
    qsort(layout->bindings, layout->count, sizeof *layout->bindings, by_number);
    return result;
}

static VkResult create_pipeline_layout(VkDevice device, const VkPipelineLayoutCreateInfo *info,
                                       const VkAllocationCallbacks *allocator, VkPipelineLayout *made) {
    const VkResult result = NEXT(device, CreatePipelineLayout)(device, info, allocator, made);
    pipeline_layout *sets =
        result == VK_SUCCESS ? objects_add(VK_OBJECT_TYPE_PIPELINE_LAYOUT, *made, sizeof *sets) : NULL;
    for (uint32_t i = 0; sets && i < info->setLayoutCount; i++)
        LIST_ADD(*sets, objects_find(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, info->pSetLayouts[i]));
    return result;
}

/* Programs allocate sets in every frame, so a handle that comes again keeps its record. */
static VkResult allocate_sets(VkDevice device, const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *made) {
    const VkResult result = NEXT(device, AllocateDescriptorSets)(device, info, made);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->descriptorSetCount; i++) {
        descriptor_set *set = find_set(made[i]);
        start_set(set ? set : objects_add(VK_OBJECT_TYPE_DESCRIPTOR_SET, made[i], sizeof *set),
                  objects_find(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, info->pSetLayouts[i]));
    }
    return result;
}

static VkResult create_template(VkDevice device, const VkDescriptorUpdateTemplateCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDescriptorUpdateTemplate *made) {
    const VkResult result = NEXT(device, CreateDescriptorUpdateTemplate)(device, info, allocator, made);
    if (result != VK_SUCCESS)
        return result;
    update_template *known = objects_add(VK_OBJECT_TYPE_DESCRIPTOR_UPDATE_TEMPLATE, *made, sizeof *known);
    known->point = info->pipelineBindPoint;
    for (uint32_t i = 0; i < info->descriptorUpdateEntryCount; i++)
        LIST_ADD(known->entries, info->pDescriptorUpdateEntries[i]);
    return result;
}

const hook descriptor_hooks[] = {{"vkCreateDescriptorSetLayout", create_set_layout},
                                 {"vkCreatePipelineLayout", create_pipeline_layout},
                                 {"vkAllocateDescriptorSets", allocate_sets},
                                 {"vkCreateDescriptorUpdateTemplate", create_template},
                                 {"vkUpdateDescriptorSets", update_sets},
                                 {"vkUpdateDescriptorSetWithTemplate", update_with_template},
                                 {0}};
