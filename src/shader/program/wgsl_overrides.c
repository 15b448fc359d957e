#include "shader/program/wgsl_overrides.h"

#include <stdlib.h>
#include <string.h>

#include "shader/program/token.h"

typedef struct {
    text_span name;
    text_span type;  /* empty if it states none */
    text_span value; /* from its `=` to before its `;`; empty if it has none */
} override;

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
static bool next_override(text_span *rest, override *found) {
    text_span token;
    while (span_length(token = token_next(rest)) && !span_is(token, "override"))
        continue;
    *found = (override){.name = token_next(rest)};
    if (token_accept(rest, ":"))
        found->type = token_next(rest);
    found->value = (text_span){rest->start, rest->start + strcspn(rest->start, ";")};
    return span_length(token);
}

static bool is_bool(override own) {
    return span_is(own.type, "bool") || token_find(own.value, span_of("true")) ||
           token_find(own.value, span_of("false"));
}

static bool is_float(override own) {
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

char *wgsl_overrides_set(const char *code, const string_list *defines) {
    char *clean = without_comments(code);
    text edited = {0};
    text_span rest = span_of(clean);
    const char *copied = code;
    for (override own; next_override(&rest, &own);) {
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

void wgsl_overrides_list_unset(const char *code, string_list *defines, arena *pool) {
    char *clean = without_comments(code);
    text_span rest = span_of(clean);
    for (override own; next_override(&rest, &own);) {
        text_span value = own.value;
        token_accept(&value, "=");
        const text_span first = token_next(&value);
        const bool is_zero = span_length(first) && token_is_number(first) && strtod(first.start, NULL) == 0;
        if (is_zero || span_is(first, "false"))
            LIST_ADD(*defines, arena_format(pool, "%.*s=%s", (int)span_length(own.name), own.name.start,
                                            is_bool(own)    ? "true"
                                            : is_float(own) ? "0.3"
                                                            : "1"));
    }
    free(clean);
}
