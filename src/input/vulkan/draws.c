/* The draw commands. Each is noted with the state that it has, and runs with transform feedback on. */
#include <string.h>

#include "input/vulkan/command_buffer.h"

enum {
    /* GL has no more textures at once than this. */
    MOST_ELEMENTS = 32,
    /* Feedback keeps a draw's first triangles, as many as fit. */
    MOST_POSITIONS = 3 * 4096,
};

static void note_binding(layer_command_buffer *commands, recorded_draw *draw, used_binding at) {
    const descriptor_set *set = at.set < MOST_SETS ? commands->state.sets[at.set].set : NULL;
    const descriptor_binding *binding = set ? descriptor_set_find(set, at.binding) : NULL;
    if (!binding)
        return;
    if (binding->written > MOST_ELEMENTS) {
        draw->unread = arena_format(&commands->pool, "one of its arrays has more than %d descriptors", MOST_ELEMENTS);
        return;
    }
    descriptor *elements = ARENA_NEW(&commands->pool, descriptor, binding->written);
    memcpy(elements, binding->elements, binding->written * sizeof *elements);
    draw->bound[draw->bound_count++] = (bound_descriptors){
        .at = at,
        .elements = elements,
        .offsets = descriptor_has_offset(binding->type)
                       ? commands->state.sets[at.set].offsets + descriptor_set_count_offsets(set, at.binding)
                       : NULL,
        .count = binding->written,
        .live = set == &commands->pushed ? NULL : binding->elements};
}

static void note_inputs(layer_command_buffer *commands, recorded_draw *draw) {
    const command_state *state = &commands->state;
    for (uint32_t i = 0; i < draw->state.input.attribute_count; i++) {
        const uint32_t binding = draw->state.input.attributes[i].binding;
        if (binding < MOST_VERTEX_INPUTS && state->vertices[binding].buffer)
            draw->vertices[binding] = state->vertices[binding];
        else
            draw->unread = "one of its attributes has no buffer";
    }
    if (draw->is_indexed && !state->indices.buffer)
        draw->unread = "its indices were bound by a call that norma does not follow";
    draw->indices = draw->is_indexed ? state->indices : (buffer_range){0};
    draw->index_bytes = state->index_bytes;
    memcpy(draw->push_constants, state->push_constants, sizeof draw->push_constants);
    const used_bindings *used = &draw->pipeline->bindings;
    draw->bound = ARENA_NEW(&commands->pool, bound_descriptors, used->count);
    for (size_t i = 0; i < used->count; i++)
        note_binding(commands, draw, used->items[i]);
}

static void begin_feedback(layer_command_buffer *commands, recorded_draw *draw) {
    const uint64_t corners = draw->state.topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST ? 1 : 3,
                   known = corners * draw->given.count * draw->given.instances;
    const VkDeviceSize size = (known && known < MOST_POSITIONS ? known : MOST_POSITIONS) * POSITION_BYTES;
    staged *to = &draw->positions;
    *to = staging_add(&commands->memory, commands->device, size);
    memset(to->bytes, 0, size);
    NEXT(commands->handle, CmdBindTransformFeedbackBuffersEXT)
    (commands->handle, 0, 1, &to->buffer, &to->offset, &to->size);
    NEXT(commands->handle, CmdBeginTransformFeedbackEXT)(commands->handle, 0, 0, NULL, NULL);
}

/* `call` has the draw's arguments. Returns whether feedback is on, for end_draw. */
static bool begin_draw(VkCommandBuffer handle, recorded_draw call) {
    layer_command_buffer *commands = command_buffer_of(handle);
    call.pipeline = commands->state.pipeline;
    if (call.pipeline)
        call.state = pipeline_state_of_draw(call.pipeline, &commands->state.dynamic);
    const bool is_empty = !call.unread && !call.most_draws && !(call.given.count && call.given.instances);
    if (is_empty || (call.pipeline && (!call.pipeline->writes_color || call.state.discards)))
        return false;
    recorded_draw *draw = command_buffer_add_draw(commands);
    call.label = draw->label;
    if (!call.unread)
        call.unread = call.pipeline ? call.pipeline->unread : "it uses shader objects, with no pipeline";
    *draw = call;
    if (draw->unread || !topology_is_of_triangles(draw->state.topology))
        return false;
    note_inputs(commands, draw);
    if (draw->pipeline->has_feedback && !commands->state.has_own_feedback)
        begin_feedback(commands, draw);
    return draw->positions.size;
}

static void end_draw(VkCommandBuffer handle, bool has_feedback) {
    if (has_feedback)
        NEXT(handle, CmdEndTransformFeedbackEXT)(handle, 0, 0, NULL, NULL);
}

static void draw_in_order(VkCommandBuffer handle, uint32_t count, uint32_t instances, uint32_t first,
                          uint32_t base_instance) {
    const bool has_feedback = begin_draw(handle, (recorded_draw){.given = {count, instances, first, 0, base_instance}});
    NEXT(handle, CmdDraw)(handle, count, instances, first, base_instance);
    end_draw(handle, has_feedback);
}

static void draw_indexed(VkCommandBuffer handle, uint32_t count, uint32_t instances, uint32_t first,
                         int32_t base_vertex, uint32_t base_instance) {
    const bool has_feedback = begin_draw(
        handle, (recorded_draw){.is_indexed = true, .given = {count, instances, first, base_vertex, base_instance}});
    NEXT(handle, CmdDrawIndexed)(handle, count, instances, first, base_vertex, base_instance);
    end_draw(handle, has_feedback);
}

static recorded_draw indirect_call(bool is_indexed, VkBuffer buffer, VkDeviceSize offset, uint32_t count,
                                   uint32_t stride) {
    const VkDeviceSize size = (VkDeviceSize)(count - 1) * stride + sizeof(draw_arguments);
    return (recorded_draw){.is_indexed = is_indexed,
                           .arguments = buffer_range_of(objects_find(VK_OBJECT_TYPE_BUFFER, buffer), offset, size),
                           .most_draws = count,
                           .argument_stride = stride};
}

/* Each draw is made by itself, and so gets positions of its own, unless the shader could tell the difference. */
static void draw_each(VkCommandBuffer handle, bool is_indexed, VkBuffer buffer, VkDeviceSize offset, uint32_t count,
                      uint32_t stride) {
    const layer_pipeline *pipeline = command_buffer_of(handle)->state.pipeline;
    const uint32_t at_once = pipeline && pipeline->has_feedback && !pipeline->reads_draw_index ? 1 : count;
    for (uint32_t i = 0; i < count; i += at_once, offset += stride) {
        const bool has_feedback = begin_draw(handle, indirect_call(is_indexed, buffer, offset, at_once, stride));
        (is_indexed ? NEXT(handle, CmdDrawIndexedIndirect) : NEXT(handle, CmdDrawIndirect))(handle, buffer, offset,
                                                                                            at_once, stride);
        end_draw(handle, has_feedback);
    }
}

static void draw_indirect(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset, uint32_t count,
                          uint32_t stride) {
    draw_each(handle, false, buffer, offset, count, stride);
}

static void draw_indexed_indirect(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset, uint32_t count,
                                  uint32_t stride) {
    draw_each(handle, true, buffer, offset, count, stride);
}

static bool begin_counted(VkCommandBuffer handle, recorded_draw call, VkBuffer counts, VkDeviceSize offset) {
    call.argument_count = buffer_range_of(objects_find(VK_OBJECT_TYPE_BUFFER, counts), offset, sizeof(uint32_t));
    return begin_draw(handle, call);
}

static void draw_counted(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset, VkBuffer counts,
                         VkDeviceSize count_offset, uint32_t most, uint32_t stride) {
    const bool has_feedback =
        begin_counted(handle, indirect_call(false, buffer, offset, most, stride), counts, count_offset);
    NEXT(handle, CmdDrawIndirectCount)(handle, buffer, offset, counts, count_offset, most, stride);
    end_draw(handle, has_feedback);
}

static void draw_indexed_counted(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset, VkBuffer counts,
                                 VkDeviceSize count_offset, uint32_t most, uint32_t stride) {
    const bool has_feedback =
        begin_counted(handle, indirect_call(true, buffer, offset, most, stride), counts, count_offset);
    NEXT(handle, CmdDrawIndexedIndirectCount)(handle, buffer, offset, counts, count_offset, most, stride);
    end_draw(handle, has_feedback);
}

static void draw_multi(VkCommandBuffer handle, uint32_t count, const VkMultiDrawInfoEXT *parts, uint32_t instances,
                       uint32_t base_instance, uint32_t stride) {
    begin_draw(handle, (recorded_draw){.unread = "it uses vkCmdDrawMultiEXT"});
    NEXT(handle, CmdDrawMultiEXT)(handle, count, parts, instances, base_instance, stride);
}

static void draw_multi_indexed(VkCommandBuffer handle, uint32_t count, const VkMultiDrawIndexedInfoEXT *parts,
                               uint32_t instances, uint32_t base_instance, uint32_t stride,
                               const int32_t *base_vertex) {
    begin_draw(handle, (recorded_draw){.unread = "it uses vkCmdDrawMultiIndexedEXT"});
    NEXT(handle, CmdDrawMultiIndexedEXT)(handle, count, parts, instances, base_instance, stride, base_vertex);
}

static void draw_fed_back(VkCommandBuffer handle, uint32_t instances, uint32_t base_instance, VkBuffer counter,
                          VkDeviceSize counter_offset, uint32_t offset, uint32_t stride) {
    begin_draw(handle, (recorded_draw){.unread = "it draws what transform feedback has written"});
    NEXT(handle, CmdDrawIndirectByteCountEXT)
    (handle, instances, base_instance, counter, counter_offset, offset, stride);
}

const hook draw_hooks[] = {{"vkCmdDraw", draw_in_order},
                           {"vkCmdDrawIndexed", draw_indexed},
                           {"vkCmdDrawIndirect", draw_indirect},
                           {"vkCmdDrawIndexedIndirect", draw_indexed_indirect},
                           {"vkCmdDrawIndirectCount", draw_counted},
                           {"vkCmdDrawIndexedIndirectCount", draw_indexed_counted},
                           {"vkCmdDrawMulti", draw_multi},
                           {"vkCmdDrawMultiIndexed", draw_multi_indexed},
                           {"vkCmdDrawIndirectByteCount", draw_fed_back},
                           {0}};
