/* three.js replaces `for (int i = 0; i < 3; i++) { BODY }` by three copies of BODY. In each, `[i]` and
 * UNROLLED_LOOP_INDEX are that copy's number, which an #if may test.
 *
 * Its own chunks bound their loops by macros such as NUM_DIR_LIGHTS, which it turns into numbers first. Here those stay
 * loops, and UNROLLED_LOOP_INDEX is their counter. */
#include "shader/program/unroll.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "shader/program/line_reader.h"

static bool is_pragma(const char *line, const char *name) {
    const char *pragma = line_directive(line, "pragma");
    return pragma && string_starts_with(pragma, name);
}

bool unroll_is_pragma(const char *line) { return is_pragma(line, "unroll_loop_"); }

typedef struct {
    long first, end;
    text_span body; /* within the braces */
} counted_loop;

static bool take_number(text_span *rest, long *number) {
    const text_span token = token_next(rest);
    char *end = NULL;
    *number = strtol(token.start, &end, 10);
    return token_is_number(token) && end == token.end;
}

/* `rest` is what follows the first pragma. */
static bool read_loop(text_span rest, counted_loop *loop) {
    if (!token_accept(&rest, "for (int i =") || !take_number(&rest, &loop->first) || !token_accept(&rest, "; i <") ||
        !take_number(&rest, &loop->end) || !token_accept(&rest, "; i++) {"))
        return false;
    loop->body.start = rest.start;
    for (text_span token; span_length(token = token_next(&rest)) && !span_is(token, "unroll_loop_start");) {
        loop->body.end = token.start;
        if (span_is(token, "}") && token_accept(&rest, "#pragma unroll_loop_end"))
            return true;
    }
    return false;
}

/* A place in a source, which only moves forward. */
typedef struct {
    const glsl_source *source;
    const char *at, *line_start;
    size_t line;
} cursor;

/* Moves to `end`, and adds what it passes to `out` unless that is NULL. */
static void advance(cursor *c, const char *end, glsl_source *out) {
    while (c->at < end) {
        const char *line_end = line_from(c->at).end, *stop = line_end < end ? line_end : end;
        glsl_line line = c->source->lines.items[c->line];
        if (line.at.column)
            line.at.column += (int)(c->at - c->line_start);
        if (out)
            source_add_line(out, (text_span){c->at, stop}, line);
        c->at = stop;
        if (stop == line_end) {
            c->line_start = ++c->at;
            c->line++;
        }
    }
}

static void define_index(glsl_source *out, const char *value, location at) {
    char *lines = string_format("#undef UNROLLED_LOOP_INDEX\n#define UNROLLED_LOOP_INDEX %s", value);
    source_add(out, lines, at);
    free(lines);
}

static void add_copy(glsl_source *out, const glsl_source *body, long index, location at) {
    char number[24];
    snprintf(number, sizeof number, "%ld", index);
    source_edits edits = {0};
    text_span rest = source_span(body), before = {0};
    for (text_span token; span_length(token = token_next_in_code(&rest)); before = token)
        if (span_is(token, "i") && span_is(before, "[") && span_is(token_peek_in_code(rest), "]"))
            LIST_ADD(edits, (source_edit){token, number});
    define_index(out, number, at);
    source_append_edited(out, body, &edits);
    free(edits.items);
}

/* The cursor is at the start of the first pragma. */
static bool add_loop(cursor *c, glsl_source *out, error *err) {
    const location at = c->source->lines.items[c->line].at;
    advance(c, line_from(c->at).end, NULL);
    counted_loop loop;
    if (!read_loop((text_span){c->at, c->source->code.chars + c->source->code.length}, &loop)) {
        define_index(out, "i", at);
        return true;
    }
    glsl_source body = {0};
    advance(c, loop.body.start, NULL);
    advance(c, loop.body.end, &body);
    advance(c, loop.body.end + 1, NULL);
    for (long i = loop.first; i < loop.end && out->code.length <= LIMIT_GLSL_BYTES; i++)
        add_copy(out, &body, i, at);
    source_free(&body);
    return out->code.length <= LIMIT_GLSL_BYTES ||
           error_at(err, at, "with this loop unrolled, the shader is larger than the limit of %d KiB",
                    LIMIT_GLSL_BYTES / 1024);
}

bool unroll_loops(glsl_source *code, error *err) {
    if (!source_mentions_prefix(code, "unroll_loop_"))
        return true;
    glsl_source out = {0};
    cursor c = {.source = code, .at = code->code.chars, .line_start = code->code.chars};
    bool ok = true;
    while (ok && *c.at) {
        if (is_pragma(c.at, "unroll_loop_start"))
            ok = add_loop(&c, &out, err);
        else
            advance(&c, line_from(c.at).end + 1, unroll_is_pragma(c.at) ? NULL : &out);
    }
    source_replace_lines(code, &out);
    return ok;
}
