#include "capture/shaders.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "capture/call.h"

/* The first line outside any #if that is no directive, where a declaration can go without moving a line. */
static const char *first_statement(const char *code) {
    int depth = 0;
    bool continued = false;
    while (*code) {
        const char *start = code + strspn(code, " \t\r"), *word = start + 1 + strspn(start + (*start != 0), " \t");
        if (*start == '#')
            depth += string_starts_with(word, "if") - string_starts_with(word, "endif");
        else if (!depth && !continued && isalpha((unsigned char)*start))
            break;
        code = string_starts_with(start, "/*") && strstr(start, "*/") ? strstr(start, "*/") : start;
        code += strcspn(code, "\n");
        continued = code > start && code[-1] == '\\';
        code += *code == '\n';
    }
    return code;
}

/* Only the vertices that a draw uses are kept, so their old numbers come as an attribute. */
static const char *with_vertex_id(arena *pool, const char *code) {
    static const char builtin_name[] = "gl_VertexID";
    if (!strstr(code, builtin_name))
        return code;
    const char *at = first_statement(code);
    text changed = {0};
    text_format(&changed, "%.*sin highp int " CALL_VERTEX_ID "; ", (int)(at - code), code);
    for (const char *next; (next = strstr(at, builtin_name)); at = next + strlen(builtin_name))
        text_format(&changed, "%.*s" CALL_VERTEX_ID, (int)(next - at), at);
    const char *whole = arena_format(pool, "%s%s", changed.chars, at);
    free(changed.chars);
    return whole;
}

static const char *text_in_form(arena *pool, const char *code, shader_form form) {
    static const char division[] =
        "#undef main\n"
        "uniform highp vec4 " SHADER_DIVISOR ";\n"
        "void main() { normaUndivided(); gl_Position /= dot(" SHADER_DIVISOR ", gl_Position); }\n";
    code = form == FORM_FRAGMENT ? code : with_vertex_id(pool, code);
    return form == FORM_DIVIDED_VERTEX ? arena_format(pool, "%s\n%s", code, division) : code;
}

static cached_shader *compile(shader_cache *cache, const blob *source, shader_form form) {
    static const named_text renamed_main = {"main", "normaUndivided", {.file = "vertex shader"}};
    cached_shader *made = ARENA_NEW(&cache->pool, cached_shader, 1);
    *made = (cached_shader){.text = source,
                            .form = form,
                            .ref = {.code = text_in_form(&cache->pool, source->bytes, form),
                                    .at = {form == FORM_FRAGMENT ? "fragment shader" : "vertex shader", 1, 0}}};
    static const string_list no_folders = {0};
    program_request request = {
        .ref = &made->ref, .defines = {&renamed_main, form == FORM_DIVIDED_VERTEX}, .include_dirs = &no_folders};
    made->compiled = program_load(&request, form == FORM_FRAGMENT ? STAGE_FRAGMENT : STAGE_VERTEX, &made->fault);
    LIST_ADD(cache->list, made);
    return made;
}

const program *shader_cache_get(shader_cache *cache, const blob *source, shader_form form, error *err) {
    const cached_shader *found = NULL;
    for (size_t i = 0; i < cache->list.count && !found; i++)
        if (cache->list.items[i]->text == source && cache->list.items[i]->form == form)
            found = cache->list.items[i];
    found = found ? found : compile(cache, source, form);
    if (!found->compiled)
        *err = found->fault;
    return found->compiled;
}

void shader_cache_free(shader_cache *cache) {
    for (size_t i = 0; i < cache->list.count; i++)
        program_destroy(cache->list.items[i]->compiled);
    free(cache->list.items);
    arena_free(&cache->pool);
}
