#include <stdlib.h>
#include <string.h>

#include "draw/gl/private.h"

enum { LOG_BYTES = 1024 };

/* Mesa writes "0:LINE(COLUMN): error: ...", NVIDIA "0(LINE) : error ...". */
static void report_log(const glsl_source *source, const char *log, error *err) {
    const char *what = strstr(log, "error"), *start = what = what ? what : log;
    while (start > log && start[-1] != '\n')
        start--;
    long line = *start == '0' && start[1] ? strtol(start + 2, NULL, 10) : 0;
    location at = source_line(source, line).at;
    what += string_starts_with(what, "error: ") ? strlen("error: ") : 0;
    error_write_at(err, (location){at.file, line ? at.line : 0, 0}, "the driver refuses this shader: %.*s",
                   (int)strcspn(what, "\n"), what);
}

static bool attach(gl_context *gl, GLuint program, GLenum stage, const glsl_source *source, error *err) {
    const char *code = text_string(&source->code);
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 1, &code, NULL);
    gl->CompileShader(shader);
    GLint compiled;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[LOG_BYTES] = "";
        gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
        report_log(source, log, err);
    }
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
    return compiled;
}

static bool build(gl_context *gl, GLuint program, const gl_program_spec *spec, GLsizei captured, error *err) {
    if (!attach(gl, program, GL_VERTEX_SHADER, spec->vertex, err) ||
        (spec->fragment && !attach(gl, program, GL_FRAGMENT_SHADER, spec->fragment, err)))
        return false;
    gl->TransformFeedbackVaryings(program, captured, spec->captured, GL_INTERLEAVED_ATTRIBS);
    gl->LinkProgram(program);
    GLint linked;
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[LOG_BYTES] = "";
        gl->GetProgramInfoLog(program, sizeof log, NULL, log);
        report_log(spec->fragment ? spec->fragment : spec->vertex, log, err);
    }
    return linked;
}

const gl_program *gl_get_program(gl_context *gl, const gl_program_spec *spec, error *err) {
    text key = {0};
    text_format(&key, "%s\f%s", text_string(&spec->vertex->code), spec->fragment ? spec->fragment->code.chars : "");
    GLsizei captured = 0;
    while (captured < GL_MOST_FEEDBACK_OUTPUTS && spec->captured[captured])
        text_format(&key, "\f%s", spec->captured[captured++]);
    for (size_t i = 0; i < gl->programs.count; i++) {
        if (!strcmp(gl->programs.items[i]->key, key.chars)) {
            free(key.chars);
            return gl->programs.items[i];
        }
    }
    GLuint id = gl->CreateProgram();
    if (!build(gl, id, spec, captured, err)) {
        gl->DeleteProgram(id);
        free(key.chars);
        return NULL;
    }
    gl_program *program = NEW(gl_program, 1);
    *program = (gl_program){key.chars, id};
    LIST_ADD(gl->programs, program);
    return program;
}

bool gl_program_uses(gl_context *gl, const gl_program *program, const char *name) {
    GLuint index;
    gl->GetUniformIndices(program->id, 1, &name, &index);
    return index != GL_INVALID_INDEX || gl->GetAttribLocation(program->id, name) >= 0;
}

const gl_program *gl_own_program(gl_context *gl, const char *vertex, const char *fragment, error *err) {
    glsl_source stages[2] = {source_of_own_shader(vertex), source_of_own_shader(fragment)};
    const gl_program *program = gl_get_program(gl, &(gl_program_spec){&stages[0], &stages[1], {NULL}}, err);
    source_free(&stages[0]);
    source_free(&stages[1]);
    return program;
}
