/* A draw's uniforms, members of blocks and samplers. */
#include <stdlib.h>
#include <string.h>

#include "preload/buffers.h"
#include "preload/draw.h"
#include "preload/store.h"
#include "preload/textures.h"

enum { MOST_NAME_BYTES = 1024 };

typedef struct {
    GLuint program, index;
    char name[MOST_NAME_BYTES]; /* without a last [0] */
    bool is_array;
    GLint length;
    GLenum type;
    value_layout layout;
} active_uniform;

typedef union {
    GLfloat real;
    GLint integer;
    GLuint natural;
} scalar_bits;

static GLint property(const active_uniform *uniform, GLenum name) {
    GLint value = 0;
    GL(GetActiveUniformsiv)(uniform->program, 1, &uniform->index, name, &value);
    return value;
}

static active_uniform describe(GLuint program, GLuint index) {
    active_uniform uniform = {.program = program, .index = index};
    GLsizei end = 0;
    GL(GetActiveUniform)(program, index, sizeof uniform.name, &end, &uniform.length, &uniform.type, uniform.name);
    uniform.is_array = end > 3 && !strcmp(uniform.name + end - 3, "[0]");
    if (uniform.is_array)
        uniform.name[end - 3] = '\0';
    uniform.layout = draw_layout_of(uniform.type);
    return uniform;
}

static char *element_name(const active_uniform *uniform, GLint element) {
    return uniform->is_array ? string_format("%s[%d]", uniform->name, element) : string_format("%s", uniform->name);
}

static void add_scalar(text *out, GLenum type, scalar_bits bits) {
    if (type == GL_FLOAT)
        store_number(out, bits.real);
    else if (type == GL_INT)
        store_number(out, bits.integer);
    else
        store_number(out, type == GL_BOOL ? bits.natural != 0 : bits.natural);
}

static void read_element(const active_uniform *uniform, const char *name, scalar_bits values[static 16]) {
    GLint slot = GL(GetUniformLocation)(uniform->program, name);
    if (slot < 0)
        return;
    if (uniform->layout.scalar == GL_FLOAT)
        GL(GetUniformfv)(uniform->program, slot, &values->real);
    else if (uniform->layout.scalar == GL_UNSIGNED_INT)
        GL(GetUniformuiv)(uniform->program, slot, &values->natural);
    else
        GL(GetUniformiv)(uniform->program, slot, &values->integer);
}

static void add_plain_values(text *out, const active_uniform *uniform) {
    for (GLint element = 0; element < uniform->length; element++) {
        scalar_bits values[16] = {0};
        char *name = element_name(uniform, element);
        read_element(uniform, name, values);
        free(name);
        for (int i = 0; i < uniform->layout.columns * uniform->layout.rows; i++)
            add_scalar(out, uniform->layout.scalar, values[i]);
    }
}

/* What lies past the end of the bound buffer reads as 0, as it does under robust access. */
static void add_block_values(text *out, const active_uniform *uniform, GLuint block) {
    GLint binding = 0;
    GL(GetActiveUniformBlockiv)(uniform->program, block, GL_UNIFORM_BLOCK_BINDING, &binding);
    const buffer_copy *buffer = buffers_read((GLuint)driver_indexed(GL_UNIFORM_BUFFER_BINDING, (GLuint)binding));
    GLint64 start = driver_indexed(GL_UNIFORM_BUFFER_START, (GLuint)binding) + property(uniform, GL_UNIFORM_OFFSET);
    GLint64 between_elements = property(uniform, GL_UNIFORM_ARRAY_STRIDE);
    GLint64 across = property(uniform, GL_UNIFORM_MATRIX_STRIDE), along = sizeof(scalar_bits);
    bool row_major = uniform->layout.columns > 1 && property(uniform, GL_UNIFORM_IS_ROW_MAJOR);
    for (GLint element = 0; element < uniform->length; element++) {
        for (int i = 0; i < uniform->layout.columns * uniform->layout.rows; i++) {
            int column = i / uniform->layout.rows, row = i % uniform->layout.rows;
            size_t at = (size_t)(start + element * between_elements +
                                 (row_major ? row * across + column * along : column * across + row * along));
            scalar_bits bits = {0};
            if (at + sizeof bits <= buffer->size)
                memcpy(&bits, buffer->bytes + at, sizeof bits);
            add_scalar(out, uniform->layout.scalar, bits);
        }
    }
}

static void add_values(text *out, const active_uniform *uniform) {
    GLint block = property(uniform, GL_UNIFORM_BLOCK_INDEX);
    store_key(out, uniform->name);
    store_open(out, "[");
    if (block < 0)
        add_plain_values(out, uniform);
    else
        add_block_values(out, uniform, (GLuint)block);
    text_add(out, "]");
}

static void add_textures(text *out, const active_uniform *uniform) {
    const GLenum question = GL_REFERENCED_BY_VERTEX_SHADER;
    GLint for_vertices = true;
    if (driver_has(43, 31))
        GL(GetProgramResourceiv)(uniform->program, GL_UNIFORM, uniform->index, 1, &question, 1, NULL, &for_vertices);
    for (GLint element = 0; element < uniform->length; element++) {
        scalar_bits unit[16] = {0};
        char *name = element_name(uniform, element);
        read_element(uniform, name, unit);
        store_key(out, name);
        textures_record(out, uniform->type, unit->natural, for_vertices);
        free(name);
    }
}

const char *uniforms_record(text *out, GLuint program) {
    GLint count = 0;
    GL(GetProgramiv)(program, GL_ACTIVE_UNIFORMS, &count);
    text textures = {0};
    const char *unread = NULL;
    store_key(out, "uniforms");
    store_open(out, "{");
    for (GLuint i = 0; !unread && i < (GLuint)count; i++) {
        active_uniform uniform = describe(program, i);
        if (string_starts_with(uniform.name, "gl_") && !string_starts_with(uniform.name, "gl_DepthRange"))
            unread = "it uses the fixed-function state, such as gl_ModelViewMatrix";
        else if (uniform.layout.rows)
            add_values(out, &uniform);
        else if (textures_know(uniform.type))
            add_textures(&textures, &uniform);
    }
    text_format(out, "},\"textures\":{%s}", text_string(&textures));
    free(textures.chars);
    return unread;
}
