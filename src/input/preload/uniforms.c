/* A draw's uniforms, members of blocks and samplers. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "input/preload/buffers.h"
#include "input/preload/draw.h"
#include "input/preload/textures.h"
#include "input/preload/writer.h"

enum { MOST_NAME_BYTES = 1024 };

typedef struct {
    GLuint program, index;
    char *name; /* without a last [0] */
    bool is_array;
    GLint length;
    GLenum type;
    value_layout layout;
    GLint block; /* -1 outside any; the rest say where it lies in its block */
    GLint offset, array_stride, matrix_stride, row_major;
} active_uniform;

/* An engine's program has thousands of uniforms, and Mesa searches them all to answer for one. So they are asked for
 * once in a frame. */
typedef struct {
    void *context;
    GLuint program;
    active_uniform *uniforms;
    size_t count;
} uniform_table;

static LIST(uniform_table) tables;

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
    char name[MOST_NAME_BYTES] = "";
    GLsizei end = 0;
    GL(GetActiveUniform)(program, index, sizeof name, &end, &uniform.length, &uniform.type, name);
    uniform.is_array = end > 3 && !strcmp(name + end - 3, "[0]");
    uniform.name = string_format("%.*s", uniform.is_array ? end - 3 : end, name);
    uniform.layout = draw_layout_of(uniform.type);
    uniform.block = property(&uniform, GL_UNIFORM_BLOCK_INDEX);
    if (uniform.block < 0)
        return uniform;
    uniform.offset = property(&uniform, GL_UNIFORM_OFFSET);
    uniform.array_stride = uniform.is_array ? property(&uniform, GL_UNIFORM_ARRAY_STRIDE) : 0;
    if (uniform.layout.columns > 1) {
        uniform.matrix_stride = property(&uniform, GL_UNIFORM_MATRIX_STRIDE);
        uniform.row_major = property(&uniform, GL_UNIFORM_IS_ROW_MAJOR);
    }
    return uniform;
}

static uniform_table table_of(GLuint program) {
    uniform_table table = {.context = driver_context(), .program = program};
    for (size_t i = 0; i < tables.count; i++)
        if (tables.items[i].program == program && tables.items[i].context == table.context)
            return tables.items[i];
    GLint count = 0;
    GL(GetProgramiv)(program, GL_ACTIVE_UNIFORMS, &count);
    table.uniforms = NEW(active_uniform, (size_t)count);
    for (; table.count < (size_t)count; table.count++)
        table.uniforms[table.count] = describe(program, (GLuint)table.count);
    LIST_ADD(tables, table);
    return table;
}

void uniforms_forget(void) {
    while (tables.count) {
        uniform_table table = tables.items[--tables.count];
        for (size_t i = 0; i < table.count; i++)
            free(table.uniforms[i].name);
        free(table.uniforms);
    }
}

static char *element_name(const active_uniform *uniform, GLint element) {
    return uniform->is_array ? string_format("%s[%d]", uniform->name, element) : string_format("%s", uniform->name);
}

static void add_scalar(text *out, GLenum type, scalar_bits bits) {
    if (type == GL_FLOAT)
        writer_number(out, bits.real);
    else if (type == GL_INT)
        writer_number(out, bits.integer);
    else
        writer_number(out, type == GL_BOOL ? bits.natural != 0 : bits.natural);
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

static void add_plain(text *out, const active_uniform *uniform) {
    writer_key(out, uniform->name);
    writer_open(out, "[");
    for (GLint element = 0; element < uniform->length; element++) {
        scalar_bits values[16] = {0};
        char *name = element_name(uniform, element);
        read_element(uniform, name, values);
        free(name);
        for (int i = 0; i < uniform->layout.columns * uniform->layout.rows; i++)
            add_scalar(out, uniform->layout.scalar, values[i]);
    }
    text_add(out, "]");
}

typedef struct {
    GLint index;
    const buffer_copy *buffer;
    size_t start;
} bound_block;

static bound_block block_of(const active_uniform *member) {
    GLint binding = 0;
    GL(GetActiveUniformBlockiv)(member->program, (GLuint)member->block, GL_UNIFORM_BLOCK_BINDING, &binding);
    return (bound_block){member->block,
                         buffers_read((GLuint)driver_indexed(GL_UNIFORM_BUFFER_BINDING, (GLuint)binding)),
                         (size_t)driver_indexed(GL_UNIFORM_BUFFER_START, (GLuint)binding)};
}

/* What lies past the end of the bound buffer reads as 0, as it does under robust access. */
static scalar_bits member_scalar(const active_uniform *member, bound_block block, int index) {
    int rows = member->layout.rows, size = rows * member->layout.columns;
    int column = index % size / rows, row = index % rows, along = sizeof(scalar_bits);
    int within =
        member->row_major ? row * member->matrix_stride + column * along : column * member->matrix_stride + row * along;
    size_t at = block.start + (size_t)(member->offset + index / size * member->array_stride + within);
    scalar_bits bits = {0};
    if (at + sizeof bits <= block.buffer->size)
        memcpy(&bits, block.buffer->bytes + at, sizeof bits);
    return bits;
}

static void add_member(text *out, const active_uniform *member, bound_block block) {
    int count = member->length * member->layout.columns * member->layout.rows, zeros = 0;
    while (zeros < count && !member_scalar(member, block, zeros).natural)
        zeros++;
    /* Arrays of lights are mostly empty, and would be nearly all of a capture. */
    if (zeros == count && strchr(member->name, '['))
        return;
    writer_key(out, member->name);
    writer_open(out, "[");
    for (int i = 0; i < count; i++)
        add_scalar(out, member->layout.scalar, member_scalar(member, block, i));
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
        writer_key(out, name);
        textures_record(out, name, uniform->type, unit->natural, for_vertices);
        free(name);
    }
}

const char *uniforms_record(text *out, GLuint program) {
    uniform_table table = table_of(program);
    bound_block block = {.index = -1};
    text textures = {0};
    const char *unread = NULL;
    writer_key(out, "uniforms");
    writer_open(out, "{");
    for (const active_uniform *each = table.uniforms; !unread && each < table.uniforms + table.count; each++) {
        if (string_starts_with(each->name, "gl_") && !string_starts_with(each->name, "gl_DepthRange")) {
            unread = "it uses the fixed-function state, such as gl_ModelViewMatrix";
        } else if (each->layout.rows && each->block >= 0) {
            block = block.index == each->block ? block : block_of(each);
            add_member(out, each, block);
        } else if (each->layout.rows) {
            add_plain(out, each);
        } else if (textures_know(each->type)) {
            add_textures(&textures, each);
        }
    }
    text_format(out, "},\"textures\":{%s}", text_string(&textures));
    free(textures.chars);
    return unread;
}
