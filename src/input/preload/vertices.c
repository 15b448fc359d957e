/* A draw's range, indices and attributes. */
#include <stdint.h>
#include <string.h>

#include "input/preload/buffers.h"
#include "input/preload/draw.h"
#include "input/preload/positions.h"
#include "input/preload/writer.h"

enum { MOST_NAME_BYTES = 1024 };

typedef struct {
    GLuint buffer;
    GLint size, type, normalized, stride, divisor;
    const char *start; /* an offset into `buffer`, or with none an address */
} attribute_array;

typedef struct {
    bool enabled;
    uint32_t index;
} restart_rule;

static size_t bytes_of(GLenum type) {
    switch (type) {
    case GL_BYTE:
    case GL_UNSIGNED_BYTE: return 1;
    case GL_SHORT:
    case GL_UNSIGNED_SHORT:
    case GL_HALF_FLOAT: return 2;
    case GL_DOUBLE: return 8;
    default: return 4;
    }
}

static size_t element_bytes(const attribute_array *array) {
    bool packed = array->type == GL_INT_2_10_10_10_REV || array->type == GL_UNSIGNED_INT_2_10_10_10_REV;
    return bytes_of((GLenum)array->type) * (packed ? 1 : (size_t)array->size);
}

static restart_rule restart_of(GLenum type) {
    if (driver_has(43, 30) && GL(IsEnabled)(GL_PRIMITIVE_RESTART_FIXED_INDEX))
        return (restart_rule){true, type == GL_UNSIGNED_BYTE    ? UINT8_MAX
                                    : type == GL_UNSIGNED_SHORT ? UINT16_MAX
                                                                : UINT32_MAX};
    if (!driver_is_embedded() && GL(IsEnabled)(GL_PRIMITIVE_RESTART))
        return (restart_rule){true, (uint32_t)driver_integer(GL_PRIMITIVE_RESTART_INDEX)};
    return (restart_rule){0};
}

static uint32_t highest_index(const unsigned char *indices, const intercepted_draw *call, restart_rule restart) {
    uint32_t highest = 0;
    size_t width = bytes_of(call->index_type);
    for (size_t i = 0; i < (size_t)call->count; i++) {
        uint32_t index = 0;
        memcpy(&index, indices + i * width, width);
        if (index > highest && !(restart.enabled && index == restart.index))
            highest = index;
    }
    return highest;
}

/* `indices` is NULL for a draw that has none. */
static void pick_vertices(position_picks *picks, const intercepted_draw *call, const unsigned char *indices,
                          restart_rule restart) {
    const size_t width = bytes_of(call->index_type), count = (size_t)call->count, wanted = positions_wanted(call);
    for (size_t i = 0; i < wanted; i++) {
        const size_t place = positions_spread(i, wanted, count);
        uint32_t index = indices ? 0 : (uint32_t)call->first + (uint32_t)place;
        if (indices)
            memcpy(&index, indices + place * width, width);
        if (!restart.enabled || index != restart.index)
            picks->vertices[picks->count++] = index + (uint32_t)call->base_vertex;
    }
}

/* Sets `*last` to the highest vertex that is drawn. */
static const char *record_indices(text *out, const intercepted_draw *call, size_t *last, position_picks *picks) {
    if (bytes_of(call->index_type) > sizeof(uint32_t))
        return "its indices have no valid type";
    size_t size = (size_t)call->count * bytes_of(call->index_type), offset = 0;
    const unsigned char *indices = call->indices;
    buffer_copy *elements = buffers_read((GLuint)driver_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING));
    if (elements->name) {
        offset = (size_t)call->indices;
        indices = offset <= elements->size && size <= elements->size - offset ? elements->bytes + offset : NULL;
    }
    if (!indices)
        return "its indices run past the end of their buffer";
    restart_rule restart = restart_of(call->index_type);
    *last = highest_index(indices, call, restart) + (size_t)call->base_vertex;
    pick_vertices(picks, call, indices, restart);
    writer_member(out, "first", (double)offset);
    writer_key(out, "indices");
    writer_open(out, "{");
    writer_text_member(out, "data", (elements->name ? buffers_store(elements) : writer_data(indices, size)).hex);
    writer_member(out, "type", call->index_type);
    if (restart.enabled)
        writer_member(out, "restart", restart.index);
    text_add(out, "}");
    return NULL;
}

static GLint attribute_integer(GLuint slot, GLenum name) {
    GLint value = 0;
    GL(GetVertexAttribiv)(slot, name, &value);
    return value;
}

static attribute_array array_at(GLuint slot) {
    enum { HALF_FLOAT_OES = 0x8D61 };
    attribute_array array = {
        .buffer = (GLuint)attribute_integer(slot, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING),
        .size = attribute_integer(slot, GL_VERTEX_ATTRIB_ARRAY_SIZE),
        .type = attribute_integer(slot, GL_VERTEX_ATTRIB_ARRAY_TYPE),
        .normalized = attribute_integer(slot, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED),
        .stride = attribute_integer(slot, GL_VERTEX_ATTRIB_ARRAY_STRIDE),
        .divisor = attribute_integer(slot, GL_VERTEX_ATTRIB_ARRAY_DIVISOR),
    };
    if (array.type == HALF_FLOAT_OES)
        array.type = GL_HALF_FLOAT;
    GL(GetVertexAttribPointerv)(slot, GL_VERTEX_ATTRIB_ARRAY_POINTER, (void **)&array.start);
    /* What glBindVertexBuffer sets shows only at the binding point. A stride of 0 there repeats the first element. */
    if (array.buffer && driver_has(43, 31)) {
        GLuint binding = (GLuint)attribute_integer(slot, GL_VERTEX_ATTRIB_BINDING);
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        array.start = (const char *)(intptr_t)(driver_indexed(GL_VERTEX_BINDING_OFFSET, binding) +
                                               attribute_integer(slot, GL_VERTEX_ATTRIB_RELATIVE_OFFSET));
        array.stride = (GLint)driver_indexed(GL_VERTEX_BINDING_STRIDE, binding);
        array.divisor = array.stride ? array.divisor : INT32_MAX;
    }
    return array;
}

/* An array in the program's own memory has no size but what the draw reads of it. */
static digest store_client_array(const attribute_array *array, const intercepted_draw *call, size_t last) {
    if (array->divisor)
        last = call->base_instance + (size_t)((call->instances - 1) / array->divisor);
    size_t element = element_bytes(array);
    return writer_data(array->start, last * (array->stride ? (size_t)array->stride : element) + element);
}

static void record_constant(text *out, GLuint slot, GLenum scalar) {
    GLfloat floats[4] = {0};
    GLint integers[4] = {0};
    if (scalar == GL_FLOAT)
        GL(GetVertexAttribfv)(slot, GL_CURRENT_VERTEX_ATTRIB, floats);
    else
        GL(GetVertexAttribIiv)(slot, GL_CURRENT_VERTEX_ATTRIB, integers);
    writer_open(out, "{\"constant\":[");
    for (int i = 0; i < 4; i++)
        writer_number(out, scalar == GL_FLOAT ? (double)floats[i] : integers[i]);
    text_add(out, "]}");
}

static const char *record_array(text *out, GLuint slot, const intercepted_draw *call, size_t last) {
    attribute_array array = array_at(slot);
    if (array.size == GL_BGRA)
        return "one of its attributes is stored as BGRA";
    if (array.type == GL_UNSIGNED_INT_10F_11F_11F_REV)
        return "one of its attributes is stored as packed floats";
    if (!array.buffer && !array.start)
        return "one of its attributes has no data";
    digest data = array.buffer ? buffers_store(buffers_read(array.buffer)) : store_client_array(&array, call, last);
    writer_open(out, "{");
    writer_text_member(out, "data", data.hex);
    writer_member(out, "size", array.size);
    writer_member(out, "type", array.type);
    writer_flag(out, "normalized", array.normalized);
    writer_member(out, "stride", array.stride);
    writer_member(out, "offset", array.buffer ? (double)(size_t)array.start : 0);
    writer_member(out, "divisor", array.divisor);
    text_add(out, "}");
    return NULL;
}

static const char *record_attribute(text *out, GLuint program, GLuint index, const intercepted_draw *call,
                                    size_t last) {
    char name[MOST_NAME_BYTES] = "";
    GLint length = 0;
    GLenum type = 0;
    GL(GetActiveAttrib)(program, index, sizeof name, NULL, &length, &type, name);
    value_layout layout = draw_layout_of(type);
    GLint first = GL(GetAttribLocation)(program, name);
    /* The built-in inputs that remain in core GL are all integers. */
    if (first < 0)
        return layout.scalar == GL_FLOAT ? "it uses the fixed-function attributes, such as gl_Vertex" : NULL;
    if (!layout.rows)
        return "one of its attributes is a double";
    if (strchr(name, '['))
        return "one of its attributes is an array";
    writer_key(out, name);
    writer_open(out, "[");
    const char *unread = NULL;
    for (GLuint slot = (GLuint)first; !unread && slot < (GLuint)(first + layout.columns); slot++) {
        if (attribute_integer(slot, GL_VERTEX_ATTRIB_ARRAY_ENABLED))
            unread = record_array(out, slot, call, last);
        else
            record_constant(out, slot, layout.scalar);
    }
    text_add(out, "]");
    return unread;
}

const char *vertices_record(text *out, GLuint program, const intercepted_draw *call) {
    size_t last = (size_t)call->first + (size_t)call->count - 1;
    const char *unread = NULL;
    position_picks picks = {0};
    if (call->index_type) {
        unread = record_indices(out, call, &last, &picks);
    } else {
        pick_vertices(&picks, call, NULL, (restart_rule){0});
        writer_member(out, "first", call->first);
    }
    writer_member(out, "count", call->count);
    writer_member(out, "instances", call->instances);
    writer_member(out, "base_vertex", call->base_vertex);
    writer_member(out, "base_instance", call->base_instance);
    writer_member(out, "draw_id", call->draw_id);
    GLint count = 0;
    GL(GetProgramiv)(program, GL_ACTIVE_ATTRIBUTES, &count);
    writer_key(out, "attributes");
    writer_open(out, "{");
    for (GLuint i = 0; !unread && i < (GLuint)count; i++)
        unread = record_attribute(out, program, i, call, last);
    text_add(out, "}");
    if (!unread)
        positions_record(out, program, call, &picks);
    return unread;
}
