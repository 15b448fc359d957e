/* The commands that set what later draws use. */
#include <string.h>

#include "input/vulkan/command_buffer.h"

static command_state *state_of(VkCommandBuffer handle) { return &command_buffer_of(handle)->state; }

static void bind_pipeline(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipeline pipeline) {
    if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
        const layer_pipeline *known = state_of(handle)->pipeline = objects_find(VK_OBJECT_TYPE_PIPELINE, pipeline);
        if (known && known->has_meshes && known->writes_color)
            command_buffer_add_draw(command_buffer_of(handle))->unread = known->unread;
    }
    NEXT(handle, CmdBindPipeline)(handle, point, pipeline);
}

static void note_vertex_buffers(command_state *state, uint32_t first, uint32_t count, const VkBuffer *buffers,
                                const VkDeviceSize *offsets, const VkDeviceSize *sizes) {
    for (uint32_t i = 0; i < count && first + i < MOST_VERTEX_INPUTS; i++)
        state->vertices[first + i] = buffer_range_of(objects_find(VK_OBJECT_TYPE_BUFFER, buffers[i]), offsets[i],
                                                     sizes ? sizes[i] : VK_WHOLE_SIZE);
}

static void bind_vertex_buffers(VkCommandBuffer handle, uint32_t first, uint32_t count, const VkBuffer *buffers,
                                const VkDeviceSize *offsets) {
    note_vertex_buffers(state_of(handle), first, count, buffers, offsets, NULL);
    NEXT(handle, CmdBindVertexBuffers)(handle, first, count, buffers, offsets);
}

static void bind_vertex_buffers_2(VkCommandBuffer handle, uint32_t first, uint32_t count, const VkBuffer *buffers,
                                  const VkDeviceSize *offsets, const VkDeviceSize *sizes, const VkDeviceSize *strides) {
    command_state *state = state_of(handle);
    note_vertex_buffers(state, first, count, buffers, offsets, sizes);
    for (uint32_t i = 0; strides && i < count && first + i < MOST_VERTEX_INPUTS; i++)
        state->dynamic.strides[first + i] = strides[i];
    NEXT(handle, CmdBindVertexBuffers2)(handle, first, count, buffers, offsets, sizes, strides);
}

static void bind_index_buffer(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset, VkIndexType type) {
    command_state *state = state_of(handle);
    state->indices = buffer_range_of(objects_find(VK_OBJECT_TYPE_BUFFER, buffer), offset, VK_WHOLE_SIZE);
    state->index_bytes = type == VK_INDEX_TYPE_UINT32 ? 4 : type == VK_INDEX_TYPE_UINT16 ? 2 : 1;
    NEXT(handle, CmdBindIndexBuffer)(handle, buffer, offset, type);
}

static void bind_sets(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t first,
                      uint32_t count, const VkDescriptorSet *sets, uint32_t offset_count, const uint32_t *offsets) {
    layer_command_buffer *commands = command_buffer_of(handle);
    uint32_t *kept = ARENA_NEW(&commands->pool, uint32_t, offset_count);
    for (uint32_t i = 0; i < offset_count; i++)
        kept[i] = offsets[i];
    for (uint32_t i = 0; point == VK_PIPELINE_BIND_POINT_GRAPHICS && i < count && first + i < MOST_SETS; i++) {
        const descriptor_set *set = objects_find(VK_OBJECT_TYPE_DESCRIPTOR_SET, sets[i]);
        commands->state.sets[first + i].set = set;
        commands->state.sets[first + i].offsets = kept;
        kept += set ? descriptor_set_count_offsets(set, UINT32_MAX) : 0;
    }
    NEXT(handle, CmdBindDescriptorSets)(handle, point, layout, first, count, sets, offset_count, offsets);
}

static descriptor_set *pushed_set(VkCommandBuffer handle, VkPipelineLayout layout, uint32_t index) {
    layer_command_buffer *commands = command_buffer_of(handle);
    descriptor_set_prepare_push(&commands->pushed, layout, index);
    if (index < MOST_SETS)
        commands->state.sets[index].set = &commands->pushed;
    return &commands->pushed;
}

static void push_set(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t index,
                     uint32_t count, const VkWriteDescriptorSet *writes) {
    for (uint32_t i = 0; point == VK_PIPELINE_BIND_POINT_GRAPHICS && i < count; i++)
        descriptor_set_write(pushed_set(handle, layout, index), &writes[i]);
    ((PFN_vkCmdPushDescriptorSetKHR)device_function(device_of(handle), "vkCmdPushDescriptorSet"))(handle, point, layout,
                                                                                                  index, count, writes);
}

static void push_set_with_template(VkCommandBuffer handle, VkDescriptorUpdateTemplate update, VkPipelineLayout layout,
                                   uint32_t index, const void *data) {
    if (descriptor_template_is_for_graphics(update))
        descriptor_set_apply(pushed_set(handle, layout, index), update, data);
    ((PFN_vkCmdPushDescriptorSetWithTemplateKHR)device_function(
        device_of(handle), "vkCmdPushDescriptorSetWithTemplate"))(handle, update, layout, index, data);
}

static void push_constants(VkCommandBuffer handle, VkPipelineLayout layout, VkShaderStageFlags stages, uint32_t offset,
                           uint32_t size, const void *values) {
    if (stages & VK_SHADER_STAGE_ALL_GRAPHICS && offset + size <= PUSH_CONSTANT_BYTES)
        memcpy(state_of(handle)->push_constants + offset, values, size);
    NEXT(handle, CmdPushConstants)(handle, layout, stages, offset, size, values);
}

static void set_viewport(VkCommandBuffer handle, uint32_t first, uint32_t count, const VkViewport *viewports) {
    if (!first)
        state_of(handle)->dynamic.viewport = *viewports;
    NEXT(handle, CmdSetViewport)(handle, first, count, viewports);
}

static void set_viewports(VkCommandBuffer handle, uint32_t count, const VkViewport *viewports) {
    state_of(handle)->dynamic.viewport = *viewports;
    NEXT(handle, CmdSetViewportWithCount)(handle, count, viewports);
}

static void set_cull(VkCommandBuffer handle, VkCullModeFlags cull) {
    state_of(handle)->dynamic.cull = cull;
    NEXT(handle, CmdSetCullMode)(handle, cull);
}

static void set_front(VkCommandBuffer handle, VkFrontFace front) {
    state_of(handle)->dynamic.front = front;
    NEXT(handle, CmdSetFrontFace)(handle, front);
}

static void set_topology(VkCommandBuffer handle, VkPrimitiveTopology topology) {
    state_of(handle)->dynamic.topology = topology;
    NEXT(handle, CmdSetPrimitiveTopology)(handle, topology);
}

static void set_restart(VkCommandBuffer handle, VkBool32 restarts) {
    state_of(handle)->dynamic.restarts = restarts;
    NEXT(handle, CmdSetPrimitiveRestartEnable)(handle, restarts);
}

static void set_discard(VkCommandBuffer handle, VkBool32 discards) {
    state_of(handle)->dynamic.discards = discards;
    NEXT(handle, CmdSetRasterizerDiscardEnable)(handle, discards);
}

static void set_vertex_input(VkCommandBuffer handle, uint32_t binding_count,
                             const VkVertexInputBindingDescription2EXT *bindings, uint32_t attribute_count,
                             const VkVertexInputAttributeDescription2EXT *attributes) {
    pipeline_state *state = &state_of(handle)->dynamic;
    state->input = (vertex_input){0};
    for (const VkVertexInputBindingDescription2EXT *given = bindings; given < bindings + binding_count; given++) {
        if (given->binding >= MOST_VERTEX_INPUTS)
            continue;
        state->strides[given->binding] = given->stride;
        state->input.bindings[given->binding].is_per_instance = given->inputRate == VK_VERTEX_INPUT_RATE_INSTANCE;
        state->input.bindings[given->binding].divisor = given->divisor;
    }
    for (uint32_t i = 0; i < attribute_count && i < MOST_VERTEX_INPUTS; i++)
        state->input.attributes[state->input.attribute_count++] = (VkVertexInputAttributeDescription){
            attributes[i].location, attributes[i].binding, attributes[i].format, attributes[i].offset};
    NEXT(handle, CmdSetVertexInputEXT)(handle, binding_count, bindings, attribute_count, attributes);
}

static void bind_feedback_buffers(VkCommandBuffer handle, uint32_t first, uint32_t count, const VkBuffer *buffers,
                                  const VkDeviceSize *offsets, const VkDeviceSize *sizes) {
    state_of(handle)->has_own_feedback = true;
    NEXT(handle, CmdBindTransformFeedbackBuffersEXT)(handle, first, count, buffers, offsets, sizes);
}

static void begin_label(VkCommandBuffer handle, const VkDebugUtilsLabelEXT *label) {
    layer_command_buffer *commands = command_buffer_of(handle);
    LIST_ADD(commands->labels, arena_format(&commands->pool, "%s", label->pLabelName));
    NEXT(handle, CmdBeginDebugUtilsLabelEXT)(handle, label);
}

static void end_label(VkCommandBuffer handle) {
    layer_command_buffer *commands = command_buffer_of(handle);
    commands->labels.count -= commands->labels.count > 0;
    NEXT(handle, CmdEndDebugUtilsLabelEXT)(handle);
}

const hook command_state_hooks[] = {{"vkCmdBindPipeline", bind_pipeline},
                                    {"vkCmdBindVertexBuffers", bind_vertex_buffers},
                                    {"vkCmdBindVertexBuffers2", bind_vertex_buffers_2},
                                    {"vkCmdBindIndexBuffer", bind_index_buffer},
                                    {"vkCmdBindDescriptorSets", bind_sets},
                                    {"vkCmdPushDescriptorSet", push_set},
                                    {"vkCmdPushDescriptorSetWithTemplate", push_set_with_template},
                                    {"vkCmdPushConstants", push_constants},
                                    {"vkCmdSetViewport", set_viewport},
                                    {"vkCmdSetViewportWithCount", set_viewports},
                                    {"vkCmdSetCullMode", set_cull},
                                    {"vkCmdSetFrontFace", set_front},
                                    {"vkCmdSetPrimitiveTopology", set_topology},
                                    {"vkCmdSetPrimitiveRestartEnable", set_restart},
                                    {"vkCmdSetRasterizerDiscardEnable", set_discard},
                                    {"vkCmdSetVertexInput", set_vertex_input},
                                    {"vkCmdBindTransformFeedbackBuffers", bind_feedback_buffers},
                                    {"vkCmdBeginDebugUtilsLabel", begin_label},
                                    {"vkCmdEndDebugUtilsLabel", end_label},
                                    {0}};
