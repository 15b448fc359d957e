#include "program/program.h"

#include <stdlib.h>
#include <string.h>

#include "program/builtin.h"
#include "program/dialect.h"
#include "program/include.h"

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789"

static bool add_macro(glsl_source *code, named_text macro, arena *pool, error *err) {
    if (!*macro.name || macro.name[strspn(macro.name, NAME_CHARACTERS)])
        return error_at(err, macro.at, "'%s' is no name for a macro; use letters, digits and underscores", macro.name);
    if (strpbrk(macro.value, "\n\r\\") || strstr(macro.value, "/*"))
        return error_at(err, macro.at, "the value of the macro %s must be one line, with no comment or backslash",
                        macro.name);
    source_add(code, arena_format(pool, "#undef %s", macro.name), macro.at);
    if (strcmp(macro.value, "false") != 0) /* as in three.js */
        source_add(code, arena_format(pool, "#define %s %s", macro.name, macro.value), macro.at);
    return true;
}

static bool add_macros(const program_request *request, glsl_source *code, arena *pool, error *err) {
    bool ok = add_macro(code, (named_text){"NORMA", "1", glsl_start(request->ref)}, pool, err);
    for (size_t i = 0; ok && i < request->defines.count; i++)
        ok = add_macro(code, request->defines.items[i], pool, err);
    for (size_t i = 0; ok && request->more_defines && i < request->more_defines->count; i++) {
        const char *define = request->more_defines->items[i];
        size_t length = strcspn(define, "=");
        const named_text macro = {
            arena_copy(pool, define, length), define[length] ? define + length + 1 : "1", {.file = "-D"}};
        ok = add_macro(code, macro, pool, err);
    }
    return ok;
}

bool program_read_code(const program_request *request, glsl_source *code, arena *pool, error *err) {
    const glsl_ref *ref = request->ref;
    const include_opts opts = {request->include_dirs, pool};
    source_add(code, "", glsl_start(ref));
    return add_macros(request, code, pool, err) && (ref->path ? include_file(code, ref->path, ref->at, &opts, err)
                                                              : include_code(code, ref->code, ref->at, &opts, err));
}

void program_add_code(glsl_source *source, const glsl_source *code) {
    dialect_append(source, code, (dialect){.stage = STAGE_FRAGMENT, .unstated_version = 300});
}

/* Takes over `source`. The result has no words, only the name that was missed. */
static spirv compile_into(program *p, glsl_source source, shader_stage stage, error *err) {
    source_free(&p->source);
    p->source = source;
    spirv compiled = compile_glsl(&p->source, stage, err);
    if (compiled.words)
        p->module = module_parse(compiled.words, compiled.count, &p->source, err);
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
    dialect_append(&source, code, (dialect){stage, strstr(text_string(supplied), "uniform") ? 300 : 100});
    return source;
}

/* Declares each built-in that the compiler misses. That leaves alone those that the shader declares in its own way. */
static void compile_supplying(program *p, const glsl_source *code, shader_stage stage, named_texts binds,
                              const char *world_normal_type, error *err) {
    text supplied = {0};
    for (size_t round = 0; round < 4 * (size_t)BUILTIN_NONE; round++) {
        spirv failed = compile_into(p, compose_whole(code, stage, &supplied), stage, err);
        if (string_starts_with(failed.undeclared, "normaColor")) {
            text_format(&supplied, "out vec4 %s%s; ", failed.undeclared, failed.undeclared[10] ? "[4]" : "");
            continue;
        }
        builtin which = *failed.undeclared ? builtin_named(binds, failed.undeclared) : BUILTIN_NONE;
        if (which == BUILTIN_NONE || (stage == STAGE_FRAGMENT && builtin_is_attribute(which)))
            break;
        text_format(&supplied, "%s %s %s; ", builtin_is_attribute(which) ? "in" : "uniform",
                    which == BUILTIN_WORLD_NORMAL_MATRIX ? world_normal_type : builtin_types[which], failed.undeclared);
    }
    free(supplied.chars);
}

program *program_load(const program_request *request, shader_stage stage, error *err) {
    program *p = NEW(program, 1);
    glsl_source code = {0};
    if (program_read_code(request, &code, &p->pool, err)) {
        compile_supplying(p, &code, stage, request->binds, "mat3", err);
        if (!p->module && source_mentions(&code, builtin_names[BUILTIN_WORLD_NORMAL_MATRIX]))
            compile_supplying(p, &code, stage, request->binds, "mat4", &(error){0});
        if (!p->module && !source_mentions(&code, "main") && source_mentions(&code, "displace"))
            error_write_at(
                err, glsl_start(request->ref),
                "this defines displace() but is no whole vertex shader; name it under 'displace' in a scene");
    }
    source_free(&code);
    return keep_if_compiled(p);
}

void program_destroy(program *p) {
    if (!p)
        return;
    module_destroy(p->module);
    source_free(&p->source);
    arena_free(&p->pool);
    free(p);
}
