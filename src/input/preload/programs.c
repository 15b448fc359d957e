#include "input/preload/programs.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { MOST_SHADERS = 64 };

static LIST(linked_program) programs;

static GLint shader_integer(GLuint shader, GLenum name) {
    GLint value = 0;
    GL(GetShaderiv)(shader, name, &value);
    return value;
}

static char *source_of(GLuint shader) {
    GLint size = shader_integer(shader, GL_SHADER_SOURCE_LENGTH) + 1;
    char *source = NEW(char, (size_t)size);
    GL(GetShaderSource)(shader, size, NULL, source);
    return source;
}

/* Several shaders for one stage become one text, which keeps the first one's #version. */
static char *joined(char *first, char *second) {
    char *version = strstr(second, "#version");
    if (version)
        version[0] = version[1] = '/';
    char *both = string_format("%s\n%s", first, second);
    free(second);
    free(first);
    return both;
}

static linked_program describe(GLuint name) {
    linked_program program = {.context = driver_context(), .name = name};
    GLuint shaders[MOST_SHADERS];
    GLsizei count = 0;
    GL(GetAttachedShaders)(name, MOST_SHADERS, &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        GLint stage = shader_integer(shaders[i], GL_SHADER_TYPE);
        program.has_geometry_shader |= stage == GL_GEOMETRY_SHADER;
        char **source = stage == GL_VERTEX_SHADER ? &program.vertex : &program.fragment;
        if (stage != GL_VERTEX_SHADER && stage != GL_FRAGMENT_SHADER)
            program.unread = "it has a geometry or tessellation shader";
        else if (*source)
            *source = joined(*source, source_of(shaders[i]));
        else
            *source = source_of(shaders[i]);
    }
    if (!program.vertex)
        program.unread = "it has no vertex shader";
    else if (!*program.vertex)
        program.unread = "its shaders were given to GL as binaries";
    if (!program.fragment)
        program.fragment = memory_copy_string("");
    return program;
}

void programs_note(GLuint name) {
    linked_program program = describe(name);
    for (linked_program *old = programs.items; old < programs.items + programs.count; old++) {
        if (old->name == name && old->context == program.context) {
            free(old->vertex);
            free(old->fragment);
            *old = programs.items[--programs.count];
            break;
        }
    }
    LIST_ADD(programs, program);
}

/* One that this context did not link comes from a context that shares with it. */
const linked_program *programs_find(GLuint name) {
    const linked_program *found = NULL;
    void *context = driver_context();
    for (const linked_program *each = programs.items; each < programs.items + programs.count; each++)
        if (each->name == name && (!found || found->context != context))
            found = each;
    return found;
}
