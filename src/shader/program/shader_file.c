/* The file's extension chooses the way. GLSL has its macros put before it and its includes expanded. A script is
 * searched for strings that are whole shaders, and the chosen one is then read as GLSL. HLSL is cut down to one
 * entry point. HLSL, WGSL, Vulkan's GLSL and SPIR-V are then translated to the GLSL that GL takes. */
#include "shader/program/shader_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/suggest.h"
#include "shader/program/hlsl_effect.h"
#include "shader/program/include.h"
#include "shader/program/language.h"
#include "shader/program/pipeline_constants.h"
#include "shader/program/shader_tags.h"
#include "shader/program/storage_buffers.h"
#include "shader/program/translate.h"
#include "shader/program/unroll.h"
#include "shader/program/wgsl.h"
#include "shader/script/material_use.h"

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

/* Each is NAME or NAME=VALUE. */
static bool add_assigned_macros(const string_list *defines, location at, glsl_source *code, arena *pool, error *err) {
    bool ok = true;
    for (size_t i = 0; ok && defines && i < defines->count; i++) {
        const char *define = defines->items[i];
        size_t length = strcspn(define, "=");
        const named_text macro = {arena_copy(pool, define, length), define[length] ? define + length + 1 : "1", at};
        ok = add_macro(code, macro, pool, err);
    }
    return ok;
}

static bool add_macros(const program_request *request, glsl_source *code, arena *pool, error *err) {
    bool ok = add_macro(code, (named_text){"NORMA", "1", glsl_start(request->ref)}, pool, err);
    for (size_t i = 0; ok && i < request->defines.count; i++)
        ok = add_macro(code, request->defines.items[i], pool, err);
    return ok && add_assigned_macros(request->more_defines, (location){.file = "-D"}, code, pool, err);
}

bool program_read_code(const program_request *request, glsl_source *code, arena *pool, error *err) {
    const glsl_ref *ref = request->ref;
    const include_opts opts = {request->include_dirs, pool};
    source_add(code, "", glsl_start(ref));
    return add_macros(request, code, pool, err) && (ref->path ? include_file(code, ref->path, ref->at, &opts, err)
                                                              : include_code(code, ref->code, ref->at, &opts, err));
}

static const char *stage_name(shader_stage stage) { return stage == STAGE_VERTEX ? "vertex" : "fragment"; }

/* Lists one past the limit at most. `strings` gets the string of each. */
static void list_in_script(const script *s, shader_stage stage, string_list *names, const script_string **strings,
                           arena *pool) {
    size_t count;
    const script_string *all = script_strings(s, &count);
    for (size_t i = 0; i < count && names->count <= LIMIT_FILE_SHADERS; i++) {
        if (!language_is_stage(text_string(&all[i].text.code), stage))
            continue;
        const char *name = all[i].label;
        for (int copy = 2; string_list_has(names, name); copy++)
            name = arena_format(pool, "%s-%d", all[i].label, copy);
        strings[names->count] = &all[i];
        LIST_ADD(*names, name);
    }
}

static bool check_count(const string_list *names, const char *path, shader_stage stage, error *err) {
    return names->count <= LIMIT_FILE_SHADERS ||
           error_in(err, path, "this file has more than the limit of %d %s shaders", LIMIT_FILE_SHADERS,
                    stage_name(stage));
}

static bool choose(const string_list *names, const glsl_ref *ref, shader_stage stage, size_t *chosen, error *err) {
    if (!names->count)
        return error_in(err, ref->path, "norma finds no whole %s shader in this file%s", stage_name(stage),
                        language_of_file(ref->path) == FILE_SCRIPT
                            ? "; if the script puts one together as it runs, check the page with `norma run`"
                            : "");
    if (!check_count(names, ref->path, stage, err))
        return false;
    for (*chosen = 0; ref->entry && *chosen < names->count; ++*chosen)
        if (!strcmp(names->items[*chosen], ref->entry))
            return true;
    if (ref->entry)
        return error_in(err, ref->path, "there is no %s shader '%s'; %s", stage_name(stage), ref->entry,
                        suggest(ref->entry, names->items, names->count).text);
    return names->count == 1 || error_in(err, ref->path, "this file has %zu %s shaders, such as '%s' and '%s'; %s",
                                         names->count, stage_name(stage), names->items[0], names->items[1],
                                         stage == STAGE_VERTEX ? "name one with --entry, or 'entry' in a scene"
                                                               : "put the one to judge in a file of its own");
}

static bool explain_foreign_strings(const script *s, const char *path, error *err) {
    size_t count;
    const script_string *all = script_strings(s, &count);
    for (size_t i = 0; i < count; i++)
        if (language_explain_foreign(path, text_string(&all[i].text.code), err))
            return true;
    return false;
}

/* The one in the same material as a vertex shader of the same script, or NULL. */
static const script_string *find_paired_fragment(const script *s, const glsl_ref *vertex, arena *pool) {
    const script_string *strings[LIMIT_FILE_SHADERS + 1] = {0}, *paired = NULL;
    string_list names = {0};
    size_t chosen = 0;
    if (vertex)
        list_in_script(s, STAGE_VERTEX, &names, strings, pool);
    if (vertex && choose(&names, vertex, STAGE_VERTEX, &chosen, &(error){0}))
        paired = script_find_fragment(s, strings[chosen]).string;
    free(names.items);
    return paired;
}

static bool read_script(const program_request *request, shader_stage stage, program *into, glsl_source *code,
                        error *err) {
    const glsl_ref *ref = request->ref;
    if (!(into->script = script_read(ref->path, ref->at, &into->pool, err)))
        return false;
    const script_string *strings[LIMIT_FILE_SHADERS + 1] = {0};
    string_list names = {0}, defines = {0};
    list_in_script(into->script, stage, &names, strings, &into->pool);
    size_t chosen = 0;
    const script_string *paired =
        stage == STAGE_FRAGMENT ? find_paired_fragment(into->script, request->paired, &into->pool) : NULL;
    bool ok = paired || ((names.count || !explain_foreign_strings(into->script, ref->path, err)) &&
                         choose(&names, ref, stage, &chosen, err));
    if (ok) {
        into->string = paired ? paired : strings[chosen];
        script_defines(into->script, into->string, &defines, &into->pool);
        source_add(code, "", glsl_start(ref));
    }
    ok =
        ok && add_assigned_macros(&defines, glsl_start(ref), code, &into->pool, err) &&
        add_macros(request, code, &into->pool, err) &&
        shader_tags_include(code, into->script, into->string, &(include_opts){request->include_dirs, &into->pool}, err);
    free(names.items);
    free(defines.items);
    return ok;
}

/* `code` is replaced by its translation. */
static bool translate_in_place(glsl_source *whole, shader_language language, shader_stage stage, program *into,
                               glsl_source *code, error *err) {
    source_free(code);
    const bool ok = translate_text(whole, language, stage, into, code, err);
    source_free(whole);
    return ok;
}

static bool read_hlsl(const program_request *request, shader_stage stage, program *into, glsl_source *code,
                      error *err) {
    string_list names = {0};
    hlsl_effect_list_entries(code, stage, &names, &into->pool);
    size_t chosen = 0;
    bool ok = choose(&names, request->ref, stage, &chosen, err);
    if (ok) {
        glsl_source whole = {0};
        hlsl_effect_append(&whole, code, names.items[chosen], &into->initialisers);
        ok = translate_in_place(&whole, LANGUAGE_HLSL, stage, into, code, err);
    }
    free(names.items);
    return ok;
}

static bool read_vulkan(shader_stage stage, program *into, glsl_source *code, error *err) {
    glsl_source whole = {0};
    char *header =
        string_format("#version 460\n%s%s", text_string(&code->extensions), text_string(&code->vulkan_extensions));
    source_add(&whole, header, source_line(code, 1).at);
    source_append(&whole, code);
    free(header);
    return translate_in_place(&whole, LANGUAGE_VULKAN, stage, into, code, err);
}

static bool read_spirv(const glsl_ref *ref, shader_stage stage, program *into, glsl_source *code, error *err) {
    spirv_stage given = {0};
    char *bytes = file_read(ref->path, LIMIT_SCRIPT_BYTES, ref->at, &given.size, err);
    given.bytes = bytes;
    const bool ok = bytes && translate_spirv(&given, ref->path, stage, into, code, err);
    free(bytes);
    return ok;
}

static bool read_wgsl(const program_request *request, shader_stage stage, program *into, glsl_source *code,
                      error *err) {
    const glsl_ref *ref = request->ref;
    string_list names = {0};
    size_t chosen = 0;
    const bool ok = wgsl_list_entries(ref, stage, &names, &into->pool, err) &&
                    choose(&names, ref, stage, &chosen, err) &&
                    wgsl_translate(request, names.items[chosen], stage, into, code, err);
    free(names.items);
    return ok;
}

static bool read_as_glsl(const program_request *request, shader_stage stage, program *into, glsl_source *code,
                         error *err) {
    const char *path = request->ref->path;
    const shader_file_kind kind = path ? language_of_file(path) : FILE_GLSL;
    if (request->spirv)
        return translate_spirv(request->spirv, request->ref->at.file, stage, into, code, err);
    if (kind == FILE_SPIRV)
        return read_spirv(request->ref, stage, into, code, err);
    if (kind == FILE_WGSL)
        return read_wgsl(request, stage, into, code, err);
    if (kind == FILE_SCRIPT ? !read_script(request, stage, into, code, err)
                            : !program_read_code(request, code, &into->pool, err))
        return false;
    if (path && language_explain_foreign(path, text_string(&code->code), err))
        return false;
    if (kind == FILE_HLSL)
        return read_hlsl(request, stage, into, code, err);
    if (translate_is_vulkan(code) && request->more_defines)
        pipeline_constants_set_in_glsl(code, request->more_defines, &into->pool);
    return unroll_loops(code, err) && (!translate_is_vulkan(code) || read_vulkan(stage, into, code, err));
}

bool shader_file_read(const program_request *request, shader_stage stage, program *into, glsl_source *code,
                      error *err) {
    if (!read_as_glsl(request, stage, into, code, err))
        return false;
    /* A capture of GL does not have its buffers' contents, and nothing can stand in for what moves the vertices. */
    if (request->ref->path || request->spirv || stage == STAGE_FRAGMENT)
        into->has_storage_buffers = storage_buffers_to_uniforms(code);
    return true;
}

bool program_list_entries(const program_request *request, string_list *names, arena *pool, error *err) {
    const char *path = request->ref->path;
    bool ok = true;
    if (language_of_file(path) == FILE_SCRIPT) {
        script *s = script_read(path, request->ref->at, pool, err);
        if ((ok = s))
            list_in_script(s, STAGE_VERTEX, names, (const script_string * [LIMIT_FILE_SHADERS + 1]){0}, pool);
        script_destroy(s);
    } else if (language_of_file(path) == FILE_HLSL) {
        glsl_source code = {0};
        if ((ok = program_read_code(request, &code, pool, err)))
            hlsl_effect_list_entries(&code, STAGE_VERTEX, names, pool);
        source_free(&code);
    } else if (language_of_file(path) == FILE_WGSL) {
        ok = wgsl_list_entries(request->ref, STAGE_VERTEX, names, pool, err);
    } else {
        LIST_ADD(*names, "main");
    }
    return ok && check_count(names, path, STAGE_VERTEX, err);
}

stated_value program_stated_value(const program *p, const char *name) {
    if (p->string)
        return script_uniform(p->script, p->string, name);
    return hlsl_initialiser(&p->initialisers, name);
}
