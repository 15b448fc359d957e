#include "shader/program/glslify.h"

#include <stdlib.h>
#include <string.h>

#include "shader/program/line_reader.h"

bool glslify_read_pragma(const char *line, glslify_pragma *pragma) {
    const char *argument = line_directive(line, "pragma");
    text_span rest = span_of(argument ? argument : "");
    if (!span_is(token_next(&rest), "glslify") || !span_is(token_next(&rest), ":"))
        return false;
    *pragma = (glslify_pragma){.verb = token_next(&rest)};
    text_span sign = token_next(&rest);
    if (span_is(sign, "=")) {
        pragma->name = pragma->verb;
        pragma->verb = token_next(&rest);
        sign = token_next(&rest);
    }
    const char *start = rest.start + strspn(rest.start, " \t\"'");
    pragma->module = (text_span){start, start + strcspn(start, " \t\"',)")};
    pragma->mappings = (text_span){start + strcspn(start, ",)"), rest.end};
    return span_is(sign, "(");
}

static void set_name(json_t *names, text_span name, json_t *value) {
    json_object_setn_new_nocheck(names, name.start, span_length(name), value);
}

static void keep_apart(json_t *names, text_span name, size_t id) {
    const bool ends_in_underscore = name.end[-1] == '_'; /* GLSL reserves names with two in a row */
    set_name(names, name, json_format("%.*s%s%zu", SPAN_ARGUMENTS(name), ends_in_underscore ? "" : "_", id));
}

/* Uniforms, attributes and varyings belong to the whole shader. */
static void add_declared(json_t *names, const char *code, size_t id) {
    text_span rest = span_of(code), before = {0};
    int level = 0;
    bool shared = false;
    for (text_span token; span_length(token = token_next_in_code(&rest)); before = token) {
        level += span_is_among(token, "{ (") - span_is_among(token, "} )");
        if (level)
            continue;
        shared = !span_is(token, ";") && (shared || span_is_among(token, "uniform attribute varying in out precision"));
        if (!shared && token_is_name(token) && (token_is_name(before) || span_is(before, ",")) &&
            span_is_among(token_peek_in_code(rest), "( = ; , [ {") && !token_is_numeric_type(token))
            keep_apart(names, token, id);
    }
}

static void add_mappings(json_t *names, text_span rest, const json_t *outer) {
    arena pool = {0};
    while (span_is(token_next(&rest), ",")) {
        const text_span theirs = token_next(&rest);
        token_next(&rest);
        text_span ours = {rest.start, rest.start};
        for (int level = 0; ours.end < rest.end && (level || !strchr(",)", *ours.end)); ours.end++)
            level += (*ours.end == '(') - (*ours.end == ')');
        const char *renamed = glslify_rename(ours, outer, &pool);
        set_name(names, theirs, renamed ? json_text(renamed) : json_format("%.*s", SPAN_ARGUMENTS(ours)));
        rest.start = ours.end;
    }
    arena_free(&pool);
}

json_t *glslify_names(const char *code, const glslify_pragma *require, const char *exported, const json_t *outer,
                      size_t id) {
    json_t *names = json_object(), *export = json_object();
    text clean = {0};
    line_reader reader = {.rest = code};
    for (glslify_pragma pragma; line_next(&reader);) {
        text_format(&clean, "%s\n", reader.line.chars);
        if (!glslify_read_pragma(reader.line.chars, &pragma))
            continue;
        if (span_is(pragma.verb, "export"))
            set_name(export, pragma.module, json_text(exported));
        else if (span_length(pragma.name))
            keep_apart(names, pragma.name, id);
    }
    add_declared(names, text_string(&clean), id);
    json_object_update_new(names, export);
    add_mappings(names, require->mappings, outer);
    free(reader.line.chars);
    free(clean.chars);
    return names;
}

const char *glslify_rename(text_span code, const json_t *names, arena *pool) {
    text out = {0};
    const char *copied = code.start;
    text_span rest = code, before = {0};
    for (text_span token; json_object_size(names) && span_length(token = token_next(&rest)); before = token) {
        const char *name = json_string_value(json_object_getn(names, token.start, span_length(token)));
        if (name && !span_is(before, ".")) {
            text_format(&out, "%.*s%s", (int)(token.start - copied), copied, name);
            copied = token.end;
        }
    }
    const char *renamed = out.chars ? arena_format(pool, "%s%.*s", out.chars, (int)(code.end - copied), copied) : NULL;
    free(out.chars);
    return renamed;
}
