#include <stdint.h>
#include <string.h>

#include "input/preload/buffers.h"
#include "input/preload/frames.h"
#include "input/preload/hooks.h"

/* From the compatibility profile, which glcorearb.h leaves out. */
void glBegin(GLenum mode);
void glCallList(GLuint list);
void glCallLists(GLsizei n, GLenum type, const void *lists);

static void add_multiple(intercepted_draw call, const GLint *first, const GLsizei *count, const void *const *indices,
                         const GLint *base_vertex, GLsizei draws) {
    for (call.instances = 1; call.draw_id < draws; call.draw_id++) {
        call.first = first ? first[call.draw_id] : 0;
        call.count = count[call.draw_id];
        call.indices = indices ? indices[call.draw_id] : NULL;
        call.base_vertex = base_vertex ? base_vertex[call.draw_id] : 0;
        frames_add(&call);
    }
}

/* A command is {count, instances, first, base vertex if it has indices, base instance}. */
static void add_indirect(intercepted_draw call, const void *start, GLsizei draws, GLsizei stride) {
    const buffer_copy *commands = buffers_read((GLuint)driver_integer(GL_DRAW_INDIRECT_BUFFER_BINDING));
    size_t size = (call.index_type ? 5 : 4) * sizeof(GLint), at = (size_t)start;
    size_t index_bytes = call.index_type == GL_UNSIGNED_INT ? 4 : call.index_type == GL_UNSIGNED_SHORT ? 2 : 1;
    for (; call.draw_id < draws; call.draw_id++, at += stride ? (size_t)stride : size) {
        GLint words[5] = {0};
        if (at + size <= commands->size)
            memcpy(words, commands->bytes + at, size);
        else
            call.unread = "its indirect command is not in a buffer";
        call.count = words[0];
        call.instances = words[1];
        call.first = call.index_type ? 0 : words[2];
        call.indices = (const void *)((uint32_t)words[2] * index_bytes); // NOLINT(performance-no-int-to-ptr)
        call.base_vertex = call.index_type ? words[3] : 0;
        call.base_instance = (GLuint)words[call.index_type ? 4 : 3];
        frames_add(&call);
    }
}

static void add_unread(GLenum mode, const char *reason) {
    frames_add(&(intercepted_draw){.mode = mode, .unread = reason});
}

#define ARRAYS(instance_count, first_instance)                                                                         \
    frames_add(&(intercepted_draw){.mode = mode,                                                                       \
                                   .first = first,                                                                     \
                                   .count = count,                                                                     \
                                   .instances = (instance_count),                                                      \
                                   .base_instance = (first_instance)})
#define ELEMENTS(instance_count, first_vertex, first_instance)                                                         \
    frames_add(&(intercepted_draw){.mode = mode,                                                                       \
                                   .index_type = type,                                                                 \
                                   .indices = indices,                                                                 \
                                   .count = count,                                                                     \
                                   .instances = (instance_count),                                                      \
                                   .base_vertex = (first_vertex),                                                      \
                                   .base_instance = (first_instance)})
#define PLAIN ((intercepted_draw){.mode = mode})
#define INDEXED ((intercepted_draw){.mode = mode, .index_type = type})
#define LEGACY "it comes from glBegin or a display list"
#define FEEDBACK "its count comes from transform feedback"
#define COUNTED "its number of draws comes from a buffer"

// clang-format off
#define RANGE GLenum mode, GLint first, GLsizei count
#define INDICES GLsizei count, GLenum type, const void *indices

/* X(name, parameters, arguments, how it is recorded) */
#define DRAW_CALLS(X) \
    X(DrawArrays, (RANGE), (mode, first, count), ARRAYS(1, 0)) \
    X(DrawArraysInstanced, (RANGE, GLsizei n), (mode, first, count, n), ARRAYS(n, 0)) \
    X(DrawArraysInstancedBaseInstance, (RANGE, GLsizei n, GLuint from), (mode, first, count, n, from), ARRAYS(n, from)) \
    X(DrawElements, (GLenum mode, INDICES), (mode, count, type, indices), ELEMENTS(1, 0, 0)) \
    X(DrawElementsBaseVertex, (GLenum mode, INDICES, GLint base), (mode, count, type, indices, base), \
      ELEMENTS(1, base, 0)) \
    X(DrawElementsInstanced, (GLenum mode, INDICES, GLsizei n), (mode, count, type, indices, n), ELEMENTS(n, 0, 0)) \
    X(DrawElementsInstancedBaseVertex, (GLenum mode, INDICES, GLsizei n, GLint base), \
      (mode, count, type, indices, n, base), ELEMENTS(n, base, 0)) \
    X(DrawElementsInstancedBaseInstance, (GLenum mode, INDICES, GLsizei n, GLuint from), \
      (mode, count, type, indices, n, from), ELEMENTS(n, 0, from)) \
    X(DrawElementsInstancedBaseVertexBaseInstance, (GLenum mode, INDICES, GLsizei n, GLint base, GLuint from), \
      (mode, count, type, indices, n, base, from), ELEMENTS(n, base, from)) \
    X(DrawRangeElements, (GLenum mode, GLuint low, GLuint high, INDICES), (mode, low, high, count, type, indices), \
      ELEMENTS(1, 0, 0)) \
    X(DrawRangeElementsBaseVertex, (GLenum mode, GLuint low, GLuint high, INDICES, GLint base), \
      (mode, low, high, count, type, indices, base), ELEMENTS(1, base, 0)) \
    X(MultiDrawArrays, (GLenum mode, const GLint *first, const GLsizei *count, GLsizei n), (mode, first, count, n), \
      add_multiple(PLAIN, first, count, NULL, NULL, n)) \
    X(MultiDrawElements, (GLenum mode, const GLsizei *count, GLenum type, const void *const *indices, GLsizei n), \
      (mode, count, type, indices, n), add_multiple(INDEXED, NULL, count, indices, NULL, n)) \
    X(MultiDrawElementsBaseVertex, \
      (GLenum mode, const GLsizei *count, GLenum type, const void *const *indices, GLsizei n, const GLint *base), \
      (mode, count, type, indices, n, base), add_multiple(INDEXED, NULL, count, indices, base, n)) \
    X(DrawArraysIndirect, (GLenum mode, const void *at), (mode, at), add_indirect(PLAIN, at, 1, 0)) \
    X(DrawElementsIndirect, (GLenum mode, GLenum type, const void *at), (mode, type, at), \
      add_indirect(INDEXED, at, 1, 0)) \
    X(MultiDrawArraysIndirect, (GLenum mode, const void *at, GLsizei n, GLsizei stride), (mode, at, n, stride), \
      add_indirect(PLAIN, at, n, stride)) \
    X(MultiDrawElementsIndirect, (GLenum mode, GLenum type, const void *at, GLsizei n, GLsizei stride), \
      (mode, type, at, n, stride), add_indirect(INDEXED, at, n, stride)) \
    X(MultiDrawArraysIndirectCount, (GLenum mode, const void *at, GLintptr n, GLsizei most, GLsizei stride), \
      (mode, at, n, most, stride), add_unread(mode, COUNTED)) \
    X(MultiDrawElementsIndirectCount, \
      (GLenum mode, GLenum type, const void *at, GLintptr n, GLsizei most, GLsizei stride), \
      (mode, type, at, n, most, stride), add_unread(mode, COUNTED)) \
    X(DrawTransformFeedback, (GLenum mode, GLuint id), (mode, id), add_unread(mode, FEEDBACK)) \
    X(DrawTransformFeedbackInstanced, (GLenum mode, GLuint id, GLsizei n), (mode, id, n), add_unread(mode, FEEDBACK)) \
    X(DrawTransformFeedbackStream, (GLenum mode, GLuint id, GLuint stream), (mode, id, stream), \
      add_unread(mode, FEEDBACK)) \
    X(DrawTransformFeedbackStreamInstanced, (GLenum mode, GLuint id, GLuint stream, GLsizei n), (mode, id, stream, n), \
      add_unread(mode, FEEDBACK)) \
    X(Begin, (GLenum mode), (mode), add_unread(mode, LEGACY)) \
    X(CallList, (GLuint list), (list), add_unread(GL_TRIANGLES, LEGACY)) \
    X(CallLists, (GLsizei n, GLenum type, const void *lists), (n, type, lists), add_unread(GL_TRIANGLES, LEGACY))
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define DRAW_HOOK(name, parameters, arguments, record)                                                                 \
    EXPORTED void gl##name parameters {                                                                                \
        if (frames_enter()) {                                                                                          \
            record;                                                                                                    \
            frames_leave();                                                                                            \
        }                                                                                                              \
        GL(name) arguments;                                                                                            \
    }
DRAW_CALLS(DRAW_HOOK)
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)

EXPORTED void glLinkProgram(GLuint program) { frames_link_program(program); }

EXPORTED void glTransformFeedbackVaryings(GLuint program, GLsizei count, const GLchar *const *varyings,
                                          GLenum bufferMode) {
    if (count > 0)
        frames_note_feedback(program);
    GL(TransformFeedbackVaryings)(program, count, varyings, bufferMode);
}

EXPORTED void glDeleteProgram(GLuint program) {
    frames_note_deletion(program);
    GL(DeleteProgram)(program);
}

/* A cached binary has no text. Programs must be ready for the driver to refuse one, and then compile afresh. */
EXPORTED void glProgramBinary(GLuint program, GLenum binaryFormat, const void *binary, GLsizei length) {
    (void)program, (void)binaryFormat, (void)binary, (void)length;
}

EXPORTED void glPushDebugGroup(GLenum source, GLuint id, GLsizei length, const GLchar *message) {
    frames_note_group(message, length < 0 ? strlen(message) : (size_t)length);
    GL(PushDebugGroup)(source, id, length, message);
}

EXPORTED void glPopDebugGroup(void) {
    frames_note_group(NULL, 0);
    GL(PopDebugGroup)();
}

#define ROW(name, ...) {"gl" #name, (void *)gl##name},
const hook gl_hooks[] = {
    DRAW_CALLS(ROW) ROW(LinkProgram) ROW(DeleteProgram) ROW(TransformFeedbackVaryings) ROW(ProgramBinary)
        ROW(PushDebugGroup) ROW(PopDebugGroup){0},
};

/* The extensions' names that programs link to directly. hooks_substitute knows the rest by their endings. */
#define ALIAS(name, vendor) EXPORTED __typeof__(gl##name) gl##name##vendor __attribute__((alias("gl" #name)));
ALIAS(LinkProgram, ARB)
ALIAS(DrawArraysInstanced, ARB)
ALIAS(DrawElementsInstanced, ARB)
ALIAS(DrawRangeElements, EXT)
ALIAS(TransformFeedbackVaryings, EXT)
