/* One stage's shader. The SPIR-V module is the shader: norma reflects it for inputs, uniforms and outputs, and traces
 * it to a tape, and neither needs anything else. Its text is a note on it, which a module may lack (see module_parse).
 * The note has three uses: GL is given the text to run, messages go from the module's line numbers through the text's
 * line map to the user's file, and a patch is an edit of the text.
 *
 * program_load gives every shader text, and so turns each language into GLSL, a .spv file included (see translate.h).
 * GL needs that, and the tracer counts on the order in which glslang writes blocks. Nothing in this folder calls GL. */
#pragma once

#include "shader/program/compile.h"
#include "shader/program/hlsl_effect.h"
#include "shader/program/module.h"
#include "shader/program/shader_resources.h"
#include "shader/program/spirv_stage.h"
#include "shader/program/vertex_rewrite.h"
#include "shader/script/script.h"

/* Shader text in a file, or written in a scene or a capture. Both are NULL when there is none. A WGSL file
 * may have both, and then its code stands in for what the file holds. */
typedef struct {
    const char *path, *code;
    location at;       /* of the path, or of the code's first line */
    const char *entry; /* which of the file's shaders, if it has several */
} glsl_ref;

typedef struct {
    module *module;
    glsl_source source;         /* the text that `module` was compiled from, and where each of its lines came from */
    arena pool;                 /* keeps the file names that `source` borrows */
    glsl_ref wgsl;              /* the file and the entry point that it was translated from; otherwise zero */
    string_list wgsl_defines;   /* the values that its overrides were given */
    bool has_storage_buffers;   /* in its text; they are uniform blocks here, unless they are written */
    shader_resources resources; /* of a capture's SPIR-V */

    /* Where the file may state values for uniforms; see program_stated_value. */
    script *script;
    const script_string *string;
    hlsl_initialisers initialisers;
} program;

static inline bool glsl_is_given(const glsl_ref *given) { return given->path || given->code; }
static inline location glsl_start(const glsl_ref *given) {
    return given->path ? (location){given->path, 1, 0} : given->at;
}

typedef struct {
    const char *name, *value;
    location at;
} named_text;

typedef struct {
    const named_text *items;
    size_t count;
} named_texts;

/* What to read, and how. Everything is borrowed, and `ref` must outlive the program. */
typedef struct {
    const glsl_ref *ref;
    named_texts defines;
    const string_list *more_defines; /* NAME or NAME=VALUE, from -D; may be NULL */
    const string_list *include_dirs;
    named_texts binds; /* the shader's names, and the built-ins that they stand for */
    vertex_rewrites rewrites;
    const glsl_ref *paired;   /* for a fragment shader, its vertex shader if that is in the same file; or NULL */
    const spirv_stage *spirv; /* a capture's, which `ref` then only names; otherwise NULL */
} program_request;

/* A user's whole shader, in any language. Built-in inputs that it uses but does not declare are declared for it. */
program *program_load(const program_request *request, shader_stage stage, error *err);

/* Adds what `entry` may be for each vertex shader in a file. A GLSL or SPIR-V file is taken to have one. */
bool program_list_entries(const program_request *request, string_list *names, arena *pool, error *err);

/* What the script round the shader, or an initialiser in HLSL, gives a uniform. */
stated_value program_stated_value(const program *p, const char *name);

/* Takes over `source`, which is a whole shader. */
program *program_compile(glsl_source source, shader_stage stage, error *err);
void program_destroy(program *p);

/* Appends the user's text to `code`, with the macros before it and its includes expanded. */
bool program_read_code(const program_request *request, glsl_source *code, arena *pool, error *err);

/* Appends such text to a shader, with what its dialect needs. */
void program_add_code(glsl_source *source, const glsl_source *code);
