#include "input/preload/draw.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "input/preload/programs.h"
#include "input/preload/writer.h"

enum { MOST_LABEL_BYTES = 256 };

value_layout draw_layout_of(GLenum type) {
    static const struct {
        GLenum scalar;
        int columns;
        GLenum by_rows[4];
    } families[] = {
        {GL_FLOAT, 1, {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4}},
        {GL_FLOAT, 2, {0, GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4}},
        {GL_FLOAT, 3, {0, GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4}},
        {GL_FLOAT, 4, {0, GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4}},
        {GL_INT, 1, {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4}},
        {GL_UNSIGNED_INT, 1, {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4}},
        {GL_BOOL, 1, {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}},
    };
    for (size_t i = 0; type && i < COUNT_OF(families); i++)
        for (int row = 0; row < 4; row++)
            if (families[i].by_rows[row] == type)
                return (value_layout){families[i].scalar, families[i].columns, row + 1};
    return (value_layout){0};
}

static bool is_masked(GLuint draw_buffer) {
    GLboolean mask[4];
    if (driver_has(30, 32))
        GL(GetBooleani_v)(GL_COLOR_WRITEMASK, draw_buffer, mask);
    else
        GL(GetBooleanv)(GL_COLOR_WRITEMASK, mask);
    return !(mask[0] || mask[1] || mask[2] || mask[3]);
}

static bool writes_color(bool offscreen) {
    if (GL(IsEnabled)(GL_RASTERIZER_DISCARD))
        return false;
    PFNGLGETFRAMEBUFFERATTACHMENTPARAMETERIVPROC describe = GL(GetFramebufferAttachmentParameteriv);
    for (GLint i = 0; i < driver_integer(GL_MAX_DRAW_BUFFERS); i++) {
        GLint target = driver_integer(GL_DRAW_BUFFER0 + (GLenum)i), attached = target;
        if (target && offscreen)
            describe(GL_DRAW_FRAMEBUFFER, (GLenum)target, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &attached);
        if (attached && !is_masked((GLuint)i))
            return true;
    }
    return false;
}

/* A bit for each draw buffer of a framebuffer object. Floats of 11 bits have no sign either. */
static GLint unsigned_targets(void) {
    PFNGLGETFRAMEBUFFERATTACHMENTPARAMETERIVPROC describe = GL(GetFramebufferAttachmentParameteriv);
    GLint targets = 0;
    for (GLint i = 0; i < driver_integer(GL_MAX_DRAW_BUFFERS); i++) {
        const GLenum target = (GLenum)driver_integer(GL_DRAW_BUFFER0 + (GLenum)i);
        GLint attached = 0, type = 0, bits = 0;
        if (target)
            describe(GL_DRAW_FRAMEBUFFER, target, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &attached);
        if (!attached)
            continue;
        describe(GL_DRAW_FRAMEBUFFER, target, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, &type);
        describe(GL_DRAW_FRAMEBUFFER, target, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE, &bits);
        targets |= (type == GL_UNSIGNED_NORMALIZED || bits == 11) << i;
    }
    return targets;
}

static void record_target(text *out) {
    GLint viewport[4];
    GL(GetIntegerv)(GL_VIEWPORT, viewport);
    writer_key(out, "viewport");
    text_format(out, "[%d,%d,%d,%d]", viewport[0], viewport[1], viewport[2], viewport[3]);
    bool offscreen = driver_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    writer_flag(out, "offscreen", offscreen);
    writer_flag(out, "writes_color", writes_color(offscreen));
    if (offscreen && driver_has(30, 30))
        writer_member(out, "unsigned_targets", unsigned_targets());
    writer_member(out, "front", driver_integer(GL_FRONT_FACE));
    writer_member(out, "cull", GL(IsEnabled)(GL_CULL_FACE) ? driver_integer(GL_CULL_FACE_MODE) : 0);
}

/* The most particular name that the program has given: the mesh's, the pass's, or the shader's. */
static void record_label(text *out, GLuint program, const char *group) {
    char mesh[MOST_LABEL_BYTES] = "", shader[MOST_LABEL_BYTES] = "";
    GLuint array = (GLuint)driver_integer(GL_VERTEX_ARRAY_BINDING);
    if (array && driver_has(43, 32))
        GL(GetObjectLabel)(GL_VERTEX_ARRAY, array, sizeof mesh, NULL, mesh);
    if (program && driver_has(43, 32))
        GL(GetObjectLabel)(GL_PROGRAM, program, sizeof shader, NULL, shader);
    const char *label = *mesh ? mesh : *group ? group : shader;
    if (*label)
        writer_text_member(out, "label", label);
}

static bool vertices_read_storage(GLuint program) {
    GLint blocks = 0, used = 0;
    if (driver_has(43, 31))
        GL(GetProgramInterfaceiv)(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &blocks);
    const GLenum question = GL_REFERENCED_BY_VERTEX_SHADER;
    for (GLuint i = 0; !used && i < (GLuint)blocks; i++)
        GL(GetProgramResourceiv)(program, GL_SHADER_STORAGE_BLOCK, i, 1, &question, 1, NULL, &used);
    return used;
}

static const char *record_shaders(text *out, GLuint name) {
    if (!name)
        return driver_has(41, 31) && driver_integer(GL_PROGRAM_PIPELINE_BINDING)
                   ? "it uses a program pipeline"
                   : "it uses the fixed-function pipeline, with no shader";
    const linked_program *program = programs_find(name);
    if (!program || program->unread)
        return program ? program->unread : "its program was not linked by glLinkProgram";
    writer_text_member(out, "vertex", writer_data(program->vertex, strlen(program->vertex)).hex);
    writer_text_member(out, "fragment", writer_data(program->fragment, strlen(program->fragment)).hex);
    return vertices_read_storage(name) ? "its vertex shader reads a storage buffer" : NULL;
}

static const char *record_inputs(text *out, GLuint program, const intercepted_draw *call) {
    text members = {0};
    const char *unread = vertices_record(&members, program, call);
    if (!unread)
        unread = uniforms_record(&members, program);
    if (!unread)
        writer_open(out, members.chars);
    free(members.chars);
    return unread;
}

void draw_record(text *out, const intercepted_draw *call, size_t picture, const char *group) {
    GLuint program = (GLuint)driver_integer(GL_CURRENT_PROGRAM);
    writer_open(out, "\n{");
    const linked_program *linked = programs_find(program);
    /* A geometry shader may make triangles of points or lines. */
    writer_member(out, "mode", linked && linked->has_geometry_shader ? GL_TRIANGLES : call->mode);
    writer_member(out, "picture", (double)picture);
    record_label(out, program, group);
    record_target(out);
    const char *unread = record_shaders(out, program);
    if (!unread)
        unread = call->unread;
    if (!unread && call->mode > GL_TRIANGLE_FAN)
        unread = "it draws quads, polygons or patches";
    if (!unread && call->mode >= GL_TRIANGLES)
        unread = record_inputs(out, program, call);
    if (unread)
        writer_text_member(out, "unread", unread);
    text_add(out, "}");
}
