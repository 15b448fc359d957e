/* Giving a program its uniforms and attributes. The driver says which it has, and of what type. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "draw/gl/private.h"

enum { LONGEST_NAME = 1024 };

gl_layout gl_layout_of(GLenum type) {
    static const GLenum vectors[4][4] = {
        {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4},
        {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4},
        {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4},
        {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}};
    static const GLenum matrices[3][3] = {{GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4},
                                          {GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4},
                                          {GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4}};
    for (int i = 0; i < 16; i++) {
        if (vectors[i / 4][i % 4] == type)
            return (gl_layout){vectors[i / 4][0], i % 4 + 1, 1};
        if (i < 9 && matrices[i / 3][i % 3] == type)
            return (gl_layout){GL_FLOAT, i % 3 + 2, i / 3 + 2};
    }
    return (gl_layout){0};
}

typedef union {
    GLfloat f;
    GLint i;
    GLuint u;
} scalar;

static scalar scalar_at(const uniform *value, size_t index, GLenum kind) {
    double number = index < value->count ? value->numbers[index] : 0;
    return kind == GL_FLOAT ? (scalar){.f = (GLfloat)number} : (scalar){.u = (GLuint)(int64_t)number};
}

static void set_numbers(gl_context *gl, GLint place, gl_layout layout, GLint elements, const uniform *value) {
    size_t count = (size_t)layout.rows * (size_t)layout.columns * (size_t)elements;
    scalar *data = NEW(scalar, count);
    for (size_t i = 0; i < count; i++)
        data[i] = scalar_at(value, i, layout.scalar);
    const PFNGLUNIFORMMATRIX2FVPROC matrices[3][3] = {
        {gl->UniformMatrix2fv, gl->UniformMatrix2x3fv, gl->UniformMatrix2x4fv},
        {gl->UniformMatrix3x2fv, gl->UniformMatrix3fv, gl->UniformMatrix3x4fv},
        {gl->UniformMatrix4x2fv, gl->UniformMatrix4x3fv, gl->UniformMatrix4fv}};
    const PFNGLUNIFORM1FVPROC floats[] = {gl->Uniform1fv, gl->Uniform2fv, gl->Uniform3fv, gl->Uniform4fv};
    const PFNGLUNIFORM1IVPROC ints[] = {gl->Uniform1iv, gl->Uniform2iv, gl->Uniform3iv, gl->Uniform4iv};
    const PFNGLUNIFORM1UIVPROC uints[] = {gl->Uniform1uiv, gl->Uniform2uiv, gl->Uniform3uiv, gl->Uniform4uiv};
    if (layout.columns > 1)
        matrices[layout.columns - 2][layout.rows - 2](place, elements, GL_FALSE, &data->f);
    else if (layout.scalar == GL_FLOAT)
        floats[layout.rows - 1](place, elements, &data->f);
    else if (layout.scalar == GL_UNSIGNED_INT)
        uints[layout.rows - 1](place, elements, &data->u);
    else
        ints[layout.rows - 1](place, elements, &data->i);
    free(data);
}

typedef struct {
    char name[LONGEST_NAME]; /* with no "[0]" at its end */
    bool is_array;
    GLint elements;
    GLenum type;
} active;

static active active_at(GLuint program, GLuint index, PFNGLGETACTIVEUNIFORMPROC query) {
    active found = {.name = ""};
    GLsizei length = 0;
    query(program, index, sizeof found.name, &length, &found.elements, &found.type, found.name);
    found.is_array = length > 3 && !strcmp(found.name + length - 3, "[0]");
    found.name[found.is_array ? length - 3 : length] = '\0';
    return found;
}

static GLint property_of(gl_context *gl, GLuint program, GLuint index, GLenum property) {
    GLint value = 0;
    gl->GetActiveUniformsiv(program, 1, &index, property, &value);
    return value;
}

static void fill_block_member(gl_context *gl, GLuint program, GLuint index, const uniforms *values, char *block) {
    active member = active_at(program, index, gl->GetActiveUniform);
    const uniform *value = uniforms_find(values, member.name);
    gl_layout layout = gl_layout_of(member.type);
    GLint offset = property_of(gl, program, index, GL_UNIFORM_OFFSET);
    GLint element_step = property_of(gl, program, index, GL_UNIFORM_ARRAY_STRIDE);
    GLint matrix_step = property_of(gl, program, index, GL_UNIFORM_MATRIX_STRIDE);
    bool by_rows = property_of(gl, program, index, GL_UNIFORM_IS_ROW_MAJOR);
    for (int i = 0; value && i < member.elements * layout.rows * layout.columns; i++) {
        int row = i % layout.rows, column = i / layout.rows % layout.columns,
            element = i / layout.rows / layout.columns;
        scalar number = scalar_at(value, (size_t)i, layout.scalar);
        int within = by_rows ? row * matrix_step + 4 * column : column * matrix_step + 4 * row;
        memcpy(block + offset + element * element_step + within, &number, sizeof number);
    }
}

static void set_block(gl_context *gl, GLuint program, GLuint block, GLint uniform_count, const uniforms *values) {
    GLint size = 0;
    gl->GetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_DATA_SIZE, &size);
    char *data = NEW(char, (size_t)size);
    for (GLuint i = 0; i < (GLuint)uniform_count; i++)
        if (property_of(gl, program, i, GL_UNIFORM_BLOCK_INDEX) == (GLint)block)
            fill_block_member(gl, program, i, values, data);
    if (block == gl->block_buffers.count) {
        LIST_ADD(gl->block_buffers, 0);
        gl->GenBuffers(1, &gl->block_buffers.items[block]);
    }
    gl->UniformBlockBinding(program, block, block);
    gl->BindBufferBase(GL_UNIFORM_BUFFER, block, gl->block_buffers.items[block]);
    gl->BufferData(GL_UNIFORM_BUFFER, size, data, GL_STREAM_DRAW);
    free(data);
}

static void set_samplers(gl_context *gl, GLuint program, const active *sampler, const uniforms *values, GLint *unit) {
    for (GLint i = 0; i < sampler->elements; i++, ++*unit) {
        char name[LONGEST_NAME + 16];
        snprintf(name, sizeof name, sampler->is_array ? "%s[%d]" : "%s", sampler->name, i);
        gl->ActiveTexture(GL_TEXTURE0 + (GLenum)*unit);
        gl_bind_texture(gl, uniforms_find(values, name), sampler->type);
        gl->Uniform1iv(gl->GetUniformLocation(program, name), 1, unit);
    }
}

void gl_use_program(gl_context *gl, const gl_program *program, const uniforms *values) {
    GLint count = 0, blocks = 0, unit = 0;
    gl->UseProgram(program->id);
    gl->GetProgramiv(program->id, GL_ACTIVE_UNIFORMS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        active found = active_at(program->id, i, gl->GetActiveUniform);
        GLint place = gl->GetUniformLocation(program->id, found.name);
        const uniform *value = uniforms_find(values, found.name);
        gl_layout layout = gl_layout_of(found.type);
        if (place >= 0 && !layout.columns && (found.type < GL_DOUBLE_MAT2 && found.type != GL_DOUBLE))
            set_samplers(gl, program->id, &found, values, &unit);
        else if (place >= 0 && layout.columns && value)
            set_numbers(gl, place, layout, found.elements, value);
    }
    gl->ActiveTexture(GL_TEXTURE0 + (GLenum)unit); /* so that making a target unbinds none of these */
    gl->GetProgramiv(program->id, GL_ACTIVE_UNIFORM_BLOCKS, &blocks);
    for (GLuint i = 0; i < (GLuint)blocks; i++)
        set_block(gl, program->id, i, count, values);
}

static void set_constant_attribute(gl_context *gl, GLuint place, gl_layout layout, const uniform *value) {
    for (int column = 0; column < layout.columns; column++) {
        scalar data[4] = {0};
        for (int row = 0; row < layout.rows; row++)
            data[row] = scalar_at(value, (size_t)column * (size_t)layout.rows + (size_t)row, layout.scalar);
        if (layout.scalar == GL_FLOAT)
            gl->VertexAttrib4fv(place + (GLuint)column, &data->f);
        else
            gl->VertexAttribI4iv(place + (GLuint)column, &data->i);
    }
}

static void set_attribute_array(gl_context *gl, GLuint place, const gl_attribute *given, const gl_vertices *arrays) {
    size_t records = given->divisor ? (arrays->instances + given->divisor - 1) / given->divisor : arrays->count;
    gl_upload_buffer(gl, given->array, records * given->stride);
    for (GLuint column = 0; column < (GLuint)given->columns; column++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        const void *offset = (const void *)(given->offset + column * (size_t)given->components * sizeof(float));
        gl->EnableVertexAttribArray(place + column);
        gl->VertexAttribDivisor(place + column, given->divisor);
        if (given->integers)
            gl->VertexAttribIPointer(place + column, given->components, GL_INT, (GLsizei)given->stride, offset);
        else
            gl->VertexAttribPointer(place + column, given->components, GL_FLOAT, GL_FALSE, (GLsizei)given->stride,
                                    offset);
    }
}

void gl_feed_attributes(gl_context *gl, const gl_program *program, const gl_vertices *arrays, const uniforms *values) {
    /* A fresh one: Mesa lays out an often changed one in another way, and then compiles the shader again. */
    gl->DeleteVertexArrays(1, &gl->vertex_array);
    gl->GenVertexArrays(1, &gl->vertex_array);
    gl->BindVertexArray(gl->vertex_array);
    GLint count = 0;
    gl->GetProgramiv(program->id, GL_ACTIVE_ATTRIBUTES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        active found = active_at(program->id, i, gl->GetActiveAttrib);
        GLint place = gl->GetAttribLocation(program->id, found.name);
        const uniform *constant = uniforms_find(values, found.name);
        if (place >= 0 && constant)
            set_constant_attribute(gl, (GLuint)place, gl_layout_of(found.type), constant);
    }
    for (size_t i = 0; i < arrays->attributes.count; i++) {
        GLint place = gl->GetAttribLocation(program->id, arrays->attributes.items[i].name);
        if (place >= 0)
            set_attribute_array(gl, (GLuint)place, &arrays->attributes.items[i], arrays);
    }
}
