#include "shader/program/pipeline_constants.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "shader/program/language.h"
#include "shader/program/line_reader.h"

typedef struct {
    text_span name;
    text_span type;  /* empty if it states none */
    text_span value; /* from its `=` to before its `;`; empty if it has none */
} pipeline_constant;

/* With spaces in their place, so that offsets stay. Unlike GLSL's, WGSL's comments nest. To free(). */
static char *without_comments(const char *code) {
    char *clean = memory_copy_string(code);
    int depth = 0;
    for (char *at = clean; *at;) {
        const bool opens = string_starts_with(at, "/*"), closes = depth && string_starts_with(at, "*/");
        size_t length = opens || closes ? 2 : depth > 0;
        if (!depth && string_starts_with(at, "//"))
            length = strcspn(at, "\r\n");
        depth += opens - closes;
        memset(at, ' ', length);
        at += length ? length : 1;
    }
    return clean;
}

/* False at the end of the code, which must have no comments. */
static bool next_constant(text_span *rest, bool is_wgsl, pipeline_constant *found) {
    text_span token;
    while (span_length(token = token_next(rest)) && !span_is(token, is_wgsl ? "override" : "constant_id"))
        continue;
    while (!is_wgsl && span_length(token) && !span_is(token, "const"))
        token = token_next(rest);
    *found = (pipeline_constant){0};
    if (!is_wgsl)
        found->type = token_next(rest);
    found->name = token_next(rest);
    if (token_accept(rest, ":"))
        found->type = token_next(rest);
    found->value = (text_span){rest->start, rest->start + strcspn(rest->start, ";")};
    return span_length(token);
}

static bool is_bool(pipeline_constant own) {
    return span_is(own.type, "bool") || token_find(own.value, span_of("true")) ||
           token_find(own.value, span_of("false"));
}

static bool is_float(pipeline_constant own) {
    return span_length(own.type) ? *own.type.start == 'f'
                                 : memchr(own.value.start, '.', span_length(own.value)) != NULL;
}

/* The last wins. NULL if there is none. */
static const char *find_value(const string_list *defines, text_span name) {
    for (size_t i = defines->count; i--;) {
        const char *define = defines->items[i], *end = define + strcspn(define, "=");
        if (spans_equal((text_span){define, end}, name))
            return *end ? end + 1 : "1";
    }
    return NULL;
}

char *pipeline_constants_set_in_wgsl(const char *code, const string_list *defines) {
    char *clean = without_comments(code);
    text edited = {0};
    text_span rest = span_of(clean);
    const char *copied = code;
    for (pipeline_constant own; next_constant(&rest, true, &own);) {
        const char *value = find_value(defines, own.name), *start = code + (own.value.start - clean);
        if (!value)
            continue;
        text_add_bytes(&edited, copied, (size_t)(start - copied));
        text_format(&edited, " = %s(%s)", is_bool(own) ? "bool" : is_float(own) ? "f32" : "", value);
        for (copied = start; copied < start + span_length(own.value); copied++)
            text_add(&edited, *copied == '\n' ? "\n" : "");
    }
    text_add(&edited, copied);
    free(clean);
    return edited.chars;
}

static bool declares(text_span rest, text_span name) {
    for (pipeline_constant own; next_constant(&rest, false, &own);)
        if (spans_equal(own.name, name))
            return true;
    return false;
}

/* A shader may take either a macro or a constant of that name. */
static bool is_in_condition(text_span rest, text_span name) {
    for (text_span token; span_length(token = token_next(&rest));)
        if (span_is(token, "#") && span_is_among(token_next(&rest), "if ifdef ifndef elif") &&
            token_find(line_from(token.start), name))
            return true;
    return false;
}

void pipeline_constants_set_in_glsl(glsl_source *code, const string_list *defines, arena *pool) {
    source_edits edits = {0};
    const text_span whole = source_span(code);
    text_span rest = whole;
    for (text_span token; span_length(token = token_next(&rest));) {
        const text_span name = span_is(token, "#") && token_accept(&rest, "define") ? token_next(&rest) : token;
        if (name.start != token.start && find_value(defines, name) && declares(rest, name) &&
            !is_in_condition(rest, name))
            LIST_ADD(edits, (source_edit){line_from(token.start), ""});
    }
    rest = whole;
    for (pipeline_constant own; next_constant(&rest, false, &own);)
        if (find_value(defines, own.name))
            LIST_ADD(edits, (source_edit){own.value, arena_format(pool, " = %.*s(%s)", (int)span_length(own.type),
                                                                  own.type.start, find_value(defines, own.name))});
    glsl_source edited = {0};
    if (edits.count) {
        source_append_edited(&edited, code, &edits);
        source_replace_lines(code, &edited);
    }
    free(edits.items);
}

void pipeline_constants_list_unset(const char *path, const string_list *given, string_list *defines, arena *pool) {
    const shader_file_kind kind = language_of_file(path);
    char *code = kind == FILE_WGSL || kind == FILE_GLSL
                     ? file_read(path, LIMIT_GLSL_BYTES, (location){0}, NULL, &(error){0})
                     : NULL;
    if (!code)
        return;
    char *clean = kind == FILE_WGSL ? without_comments(code) : lines_without_comments(code);
    free(code);
    text_span rest = span_of(clean);
    for (pipeline_constant own; next_constant(&rest, kind == FILE_WGSL, &own);) {
        text_span value = own.value;
        token_accept(&value, "=");
        const text_span first = token_next(&value);
        const bool is_zero = span_length(first) && token_is_number(first) && strtod(first.start, NULL) == 0;
        if ((is_zero || span_is(first, "false")) && !find_value(given, own.name))
            LIST_ADD(*defines, arena_format(pool, "%.*s=%s", (int)span_length(own.name), own.name.start,
                                            is_bool(own)    ? "true"
                                            : is_float(own) ? "0.3"
                                                            : "1"));
    }
    free(clean);
}
