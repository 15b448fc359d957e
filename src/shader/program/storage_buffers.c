/* `layout(std430) readonly buffer Skeleton { mat4 joints[]; };` becomes
 * `layout(std140) uniform Skeleton { mat4 joints[128]; };`. A write that is missed here is an error when the block is
 * compiled, and so cannot change a verdict. */
#include "shader/program/storage_buffers.h"

#include <stdlib.h>

/* The lengths of an array that states none. Each member of each struct is an input of its own, so those are few. */
#define LENGTH_FOR_NUMBERS "128"
#define LENGTH_FOR_STRUCTS "4"

#define MEMORY_QUALIFIERS "readonly restrict coherent volatile"

/* Whether what follows a name, past its indices and members, assigns to it. */
static bool needs_buffer_after(text_span rest) {
    int depth = 0;
    for (text_span token; span_length(token = token_next(&rest)) && !span_is(token, ";");) {
        depth += span_is(token, "[") - span_is(token, "]");
        if (depth < 0)
            return false;
        if (depth || span_is(token, "]"))
            continue;
        if (!span_is(token, "."))
            return span_is_among(token, "= += -= *= /= %= &= |= ^= <<= >>= ++ --");
        token_next(&rest);
    }
    return false;
}

static bool needs_buffer(text_span name, text_span rest) {
    text_span before = {0}, function = {0};
    for (text_span token; span_length(token = token_next(&rest)); function = before, before = token) {
        if (!spans_equal(token, name) || span_is(before, ".") || token_is_numeric_type(before))
            continue;
        const bool is_atomic = span_is(before, "(") && token_find_prefix(function, span_of("atomic"));
        if (is_atomic || span_is_among(before, "++ --") || needs_buffer_after(rest))
            return true;
    }
    return false;
}

/* `block` is from its name to before its closing brace, and `rest` is all after that brace. */
static bool is_only_read(text_span block, text_span rest) {
    text_span after = rest;
    const text_span instance = token_next_in_code(&after);
    if (token_is_name(instance))
        return !needs_buffer(instance, after);
    for (text_span token; span_length(token = token_next_in_code(&block));)
        if (token_is_name(token) && span_is_among(token_peek_in_code(block), "[ ; ,") && needs_buffer(token, rest))
            return false;
    return true;
}

/* `declaration` is from its first qualifier to before its closing brace. */
static void add_edits(source_edits *edits, text_span declaration) {
    text_span type = {0}, name = {0};
    for (text_span token; span_length(token = token_next_in_code(&declaration)); type = name, name = token) {
        if (span_is(token, "buffer"))
            LIST_ADD(*edits, (source_edit){token, "uniform"});
        else if (span_is(token, "std430"))
            LIST_ADD(*edits, (source_edit){token, "std140"});
        else if (span_is_among(token, MEMORY_QUALIFIERS))
            LIST_ADD(*edits, (source_edit){token, ""});
        else if (span_is(token, "[") && span_is(token_peek_in_code(declaration), "]"))
            LIST_ADD(*edits,
                     (source_edit){{token.end, token.end},
                                   token_is_numeric_type(type) || token_is_numeric_type(name) ? LENGTH_FOR_NUMBERS
                                                                                              : LENGTH_FOR_STRUCTS});
    }
}

bool storage_buffers_to_uniforms(glsl_source *code) {
    enum { MOST_BUFFERS = 64 }; /* each costs a search of the text, and GL allows fewer */
    source_edits edits = {0};
    text_span rest = source_span(code);
    const char *statement = rest.start;
    int buffers = 0;
    for (text_span token; buffers < MOST_BUFFERS && span_length(token = token_next_in_code(&rest));) {
        if (span_is_among(token, "; }"))
            statement = token.end;
        text_span ahead = rest;
        if (!span_is(token, "buffer") || !token_is_name(token_next_in_code(&ahead)) ||
            !span_is(token_next_in_code(&ahead), "{"))
            continue;
        const char *members = ahead.start;
        do
            token = token_next_in_code(&ahead);
        while (span_length(token) && !span_is(token, "}"));
        const text_span declaration = {statement, token.start};
        if (!token_find(declaration, span_of("writeonly")) && is_only_read((text_span){members, token.start}, ahead))
            add_edits(&edits, declaration);
        rest.start = token.start;
        buffers++;
    }
    if (edits.count) {
        glsl_source edited = {0};
        source_append_edited(&edited, code, &edits);
        source_replace_lines(code, &edited);
    }
    free(edits.items);
    return buffers;
}
