#include "input/vulkan/write_pass.h"

#include <GL/glcorearb.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "input/preload/frames.h"
#include "input/preload/writer.h"
#include "input/vulkan/copies.h"
#include "input/vulkan/formats.h"
#include "input/vulkan/write_positions.h"
#include "input/vulkan/write_resources.h"

typedef struct {
    const recorded_pass *pass;
    const recorded_draw *draw;
    bool is_offscreen;
} placed_draw;

static GLenum mode_of(const recorded_draw *draw) {
    static const GLenum modes[] = {GL_POINTS,    GL_LINES,          GL_LINE_STRIP,
                                   GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN};
    return draw->unread || (size_t)draw->state.topology >= COUNT_OF(modes) ? GL_TRIANGLES : modes[draw->state.topology];
}

static void start_draw(text *out, const recorded_draw *draw) {
    writer_open(out, "\n{");
    writer_member(out, "mode", mode_of(draw));
    if (*draw->label)
        writer_text_member(out, "label", draw->label);
}

static void write_unread(text *out, const recorded_draw *draw, const char *why) {
    start_draw(out, draw);
    writer_text_member(out, "unread", why);
    text_add(out, "}");
}

static void write_shaders(text *out, const layer_pipeline *pipeline) {
    const shader_code vertex = pipeline->vertex.code, fragment = pipeline->fragment.code;
    writer_text_member(out, "vertex", writer_data(vertex.words, vertex.count * sizeof *vertex.words).hex);
    writer_text_member(out, "fragment", writer_data(fragment.words, fragment.count * sizeof *fragment.words).hex);
    writer_key(out, "spirv");
    text_format(out, "{\"vertex\":%s,\"fragment\":%s}", pipeline->vertex.settings.chars,
                pipeline->fragment.settings.chars);
}

/* A viewport of negative height turns y over, so that it runs up as in GL. */
static void write_target(text *out, const placed_draw *placed) {
    const pipeline_state *state = &placed->draw->state;
    const VkViewport *viewport = &state->viewport;
    const bool runs_down = viewport->height > 0;
    const float height = runs_down ? viewport->height : -viewport->height,
                bottom = viewport->y + (runs_down ? height : 0);
    const layer_view *target = placed->pass->target.view;
    const float numbers[] = {viewport->x, target ? (float)view_extent(target, 0).height - bottom : 0, viewport->width,
                             height};
    writer_key(out, "viewport");
    text_add(out, "[");
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        writer_number(out, numbers[i]);
    text_add(out, "]");
    writer_key(out, "axes");
    text_format(out, "{\"y\":\"%s\",\"rows\":\"down\",\"depth\":[0,1]}", runs_down ? "down" : "up");
    writer_flag(out, "offscreen", placed->is_offscreen);
    writer_member(out, "unsigned_targets", placed->draw->pipeline->unsigned_targets);
    writer_member(out, "front", state->front == VK_FRONT_FACE_CLOCKWISE ? GL_CW : GL_CCW);
    writer_member(out, "cull",
                  (GLenum[]){0, GL_FRONT, GL_BACK, GL_FRONT_AND_BACK}[state->cull & VK_CULL_MODE_FRONT_AND_BACK]);
}

static GLenum attribute_type(format_layout layout) {
    const bool is_signed = layout.kind == SNORM || layout.kind == SSCALED || layout.kind == SINT;
    if (layout.kind == SFLOAT)
        return layout.bits == 16 ? GL_HALF_FLOAT : GL_FLOAT;
    switch (layout.bits) {
    case 8: return is_signed ? GL_BYTE : GL_UNSIGNED_BYTE;
    case 10: return is_signed ? GL_INT_2_10_10_10_REV : GL_UNSIGNED_INT_2_10_10_10_REV;
    case 16: return is_signed ? GL_SHORT : GL_UNSIGNED_SHORT;
    default: return is_signed ? GL_INT : GL_UNSIGNED_INT;
    }
}

static void write_attributes(text *out, const placed_draw *placed) {
    const pipeline_state *state = &placed->draw->state;
    writer_key(out, "attributes");
    text_add(out, "{");
    for (uint32_t i = 0; i < state->input.attribute_count; i++) {
        const VkVertexInputAttributeDescription *attribute = &state->input.attributes[i];
        const format_layout layout = format_describe(attribute->format);
        const buffer_range range = placed->draw->vertices[attribute->binding];
        const buffer_copy *copy = copies_find_buffer(placed->pass, range.buffer);
        const bool is_per_instance = state->input.bindings[attribute->binding].is_per_instance;
        const uint32_t divisor = state->input.bindings[attribute->binding].divisor;
        text_format(out, "%s\"%u\":[{", i ? "," : "", attribute->location);
        writer_text_member(out, "data", copy->stored.hex);
        writer_member(out, "size", layout.is_bgra ? GL_BGRA : layout.components);
        writer_member(out, "type", attribute_type(layout));
        writer_flag(out, "normalized", layout.kind == UNORM || layout.kind == SNORM);
        writer_member(out, "stride", (double)state->strides[attribute->binding]);
        writer_member(out, "offset", (double)(range.offset - copy->start + attribute->offset));
        writer_member(out, "divisor", !is_per_instance ? 0 : divisor ? divisor : INT32_MAX);
        text_add(out, "}]");
    }
    text_add(out, "}");
}

/* As the pass read them. NULL if the range is empty. */
static const unsigned char *copied_bytes(const recorded_pass *pass, buffer_range range) {
    const buffer_copy *copy = copies_find_buffer(pass, range.buffer);
    return copy ? copy->to.bytes + (range.offset - copy->start) : NULL;
}

static void write_arguments(text *out, const placed_draw *placed, draw_arguments given) {
    const recorded_draw *draw = placed->draw;
    VkDeviceSize first = given.first;
    if (draw->is_indexed) {
        const buffer_copy *copy = copies_find_buffer(placed->pass, draw->indices.buffer);
        first = draw->indices.offset - copy->start + first * draw->index_bytes;
        writer_key(out, "indices");
        text_add(out, "{");
        writer_text_member(out, "data", copy->stored.hex);
        writer_member(out, "type", attribute_type((format_layout){.kind = UINT, .bits = 8 * draw->index_bytes}));
        if (draw->state.restarts)
            writer_member(out, "restart", restart_index(draw));
        text_add(out, "}");
    }
    writer_member(out, "first", (double)first);
    writer_member(out, "count", given.count);
    writer_member(out, "instances", given.instances);
    writer_member(out, "base_vertex", given.base_vertex);
    writer_member(out, "base_instance", given.base_instance);
}

static uint32_t count_draws(const placed_draw *placed) {
    const recorded_draw *draw = placed->draw;
    uint32_t count = draw->most_draws;
    if (draw->argument_count.buffer)
        memcpy(&count, copied_bytes(placed->pass, draw->argument_count), sizeof count);
    return !draw->most_draws ? 1 : count < draw->most_draws ? count : draw->most_draws;
}

static draw_arguments arguments_of(const placed_draw *placed, uint32_t index) {
    const recorded_draw *draw = placed->draw;
    const size_t offset = (size_t)index * draw->argument_stride,
                 size = draw->is_indexed ? sizeof(VkDrawIndexedIndirectCommand) : sizeof(VkDrawIndirectCommand);
    draw_arguments given = draw->given;
    if (!draw->most_draws || offset + size > draw->arguments.size)
        return given;
    memcpy(&given, copied_bytes(placed->pass, draw->arguments) + offset, size);
    return draw->is_indexed
               ? given
               : (draw_arguments){given.count, given.instances, given.first, 0, (uint32_t)given.base_vertex};
}

static void write_draws(text *out, const placed_draw *placed) {
    const recorded_draw *draw = placed->draw;
    const bool has_triangles = topology_is_of_triangles(draw->state.topology);
    feedback_reader positions = {draw, copied_bytes(placed->pass, draw->indices), 0};
    for (uint32_t i = 0, count = has_triangles ? count_draws(placed) : 1; i < count; i++) {
        const draw_arguments given = has_triangles ? arguments_of(placed, i) : draw->given;
        if (has_triangles && !(given.count && given.instances))
            continue;
        start_draw(out, draw);
        write_shaders(out, draw->pipeline);
        write_target(out, placed);
        if (has_triangles) {
            write_arguments(out, placed, given);
            writer_member(out, "draw_id", i);
            write_attributes(out, placed);
            write_resources(out, placed->pass, draw);
            write_positions(out, &positions, given);
        }
        text_add(out, "}");
    }
}

static const char *find_obstacle(const submitted_pass *submitted, size_t index) {
    const recorded_draw *draw = submitted->pass->draws.items[index];
    if (draw->unread)
        return draw->unread;
    if (!submitted->pass->is_copied)
        return "its render pass is resumed in another command buffer";
    if (submitted->has_changed[index])
        return "its descriptors were updated after they were bound";
    if (draw->state.topology > VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN)
        return "it draws with adjacency, or patches";
    for (uint32_t i = 0; topology_is_of_triangles(draw->state.topology) && i < draw->state.input.attribute_count; i++)
        if (!format_describe(draw->state.input.attributes[i].format).components)
            return "one of its attributes has a format that OpenGL lacks";
    return NULL;
}

/* Its rows run from the bottom. */
static void show_picture(const image_copy *copy) {
    const VkExtent3D size = view_extent(copy->view, 0);
    const size_t row = 4 * (size_t)size.width;
    unsigned char *pixels = NEW(unsigned char, row *size.height);
    for (size_t y = 0; y < size.height; y++)
        memcpy(pixels + y * row, copy->levels->bytes + (size.height - 1 - y) * row, row);
    frames_show_submitted((frame_picture){pixels, (int)size.width, (int)size.height});
}

void write_pass(const submitted_pass *submitted, bool has_window) {
    recorded_pass *pass = submitted->pass;
    const bool is_offscreen = has_window && !(pass->target.view && pass->target.view->image->is_window);
    const locale_t programs_locale = uselocale(newlocale(LC_ALL_MASK, "C", NULL));
    write_resources_data(pass);
    text out = {0};
    for (size_t i = 0; i < pass->draws.count; i++) {
        const char *obstacle = find_obstacle(submitted, i);
        if (obstacle)
            write_unread(&out, pass->draws.items[i], obstacle);
        else
            write_draws(&out, &(placed_draw){pass, pass->draws.items[i], is_offscreen});
    }
    frames_add_submitted(&out);
    if (pass->picture.level_count)
        show_picture(&pass->picture);
    free(out.chars);
    freelocale(uselocale(programs_locale));
}
