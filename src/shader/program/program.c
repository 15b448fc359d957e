/* Loading a shader takes three steps. Its file is read to GLSL text (shader_file.h). That text is made to mean on
 * desktop GL what it means in its own dialect (dialect.h). Then it is compiled, and each time the compiler misses a
 * name that an engine would have declared, such as `modelViewMatrix`, that name is declared and the text is compiled
 * again. So norma never has to work out what a shader declares for itself. */
#include "shader/program/program.h"

#include <stdlib.h>
#include <string.h>

#include "shader/program/builtin.h"
#include "shader/program/dialect.h"
#include "shader/program/prefix.h"
#include "shader/program/shader_file.h"

enum { MOST_SUPPLIED = 8192 }; /* bytes; all that engines declare takes fewer */

void program_add_code(glsl_source *source, const glsl_source *code) {
    dialect_append(source, code, (dialect){.stage = STAGE_FRAGMENT, .unstated_version = 300});
}

/* Takes over `source`. The result has no words, only the name that was missed. */
static spirv compile_into(program *p, glsl_source source, shader_stage stage, error *err) {
    source_free(&p->source);
    p->source = source;
    spirv compiled = compile_shader(&p->source, LANGUAGE_GLSL, stage, err);
    if (compiled.words)
        p->module = module_parse(compiled.words, compiled.count, &p->source, err);
    for (size_t i = 0; p->module && i < p->module->variables.count; i++) {
        shader_variable *v = &p->module->variables.items[i];
        if (string_starts_with(v->name, DIALECT_RENAMED))
            v->spelled = v->name + strlen(DIALECT_RENAMED);
    }
    free(compiled.words);
    compiled.words = NULL;
    return compiled;
}

static program *keep_if_compiled(program *p) {
    if (p->module)
        return p;
    program_destroy(p);
    return NULL;
}

program *program_compile(glsl_source source, shader_stage stage, error *err) {
    program *p = NEW(program, 1);
    compile_into(p, source, stage, err);
    return keep_if_compiled(p);
}

static glsl_source compose_whole(const glsl_source *code, shader_stage stage, const text *supplied) {
    glsl_source source = {0};
    source_begin(&source, code);
    dialect_add_stage(&source, code, stage);
    source_add(&source, text_string(supplied), source_line(code, 1).at);
    /* Text that leaves its inputs undeclared is written for three.js, which compiles it as ES 3.00. */
    const bool is_for_three = token_find(span_of(text_string(supplied)), span_of("uniform"));
    dialect_append(&source, code, (dialect){stage, is_for_three ? 300 : 100});
    return source;
}

/* Declares each built-in that the compiler misses. That leaves alone those that the shader declares in its own way. */
static void compile_supplying(program *p, const glsl_source *code, shader_stage stage, named_texts binds,
                              const char *world_normal_type, error *err) {
    text supplied = {0};
    spirv failed = {0}, before;
    do {
        before = failed;
        failed = compile_into(p, compose_whole(code, stage, &supplied), stage, err);
    } while (strcmp(failed.undeclared, before.undeclared) != 0 && *failed.undeclared &&
             supplied.length < MOST_SUPPLIED &&
             prefix_declare(&supplied, failed.undeclared, stage, binds, world_normal_type));
    free(supplied.chars);
}

program *program_load(const program_request *request, shader_stage stage, error *err) {
    program *p = NEW(program, 1);
    glsl_source code = {0};
    if (shader_file_read(request, stage, p, &code, err)) {
        if (stage == STAGE_VERTEX) {
            vertex_rewrite_apply(&code, request->rewrites);
            prefix_wrap_material(&code);
        }
        compile_supplying(p, &code, stage, request->binds, "mat3", err);
        if (!p->module && source_mentions(&code, builtin_names[BUILTIN_WORLD_NORMAL_MATRIX]))
            compile_supplying(p, &code, stage, request->binds, "mat4", &(error){0});
        if (!p->module && stage == STAGE_VERTEX && source_mentions_prefix(&code, "gl_Frag") &&
            !source_mentions(&code, "gl_Position"))
            error_write_at(err, glsl_start(request->ref),
                           "this is a fragment shader; check its vertex shader, and name this one with --fragment");
        if (!p->module && !source_mentions(&code, "main") && source_mentions(&code, "displace"))
            error_write_at(
                err, glsl_start(request->ref),
                "this defines displace() but is no whole vertex shader; name it under 'displace' in a scene");
    }
    source_free(&code);
    if (p->module && request->spirv && !shader_resources_match(&p->resources, p->module, err)) {
        program_destroy(p);
        return NULL;
    }
    return keep_if_compiled(p);
}

void program_destroy(program *p) {
    if (!p)
        return;
    module_destroy(p->module);
    source_free(&p->source);
    shader_resources_free(&p->resources);
    script_destroy(p->script);
    hlsl_initialisers_free(&p->initialisers);
    arena_free(&p->pool);
    free(p);
}
