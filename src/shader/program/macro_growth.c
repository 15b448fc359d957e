/* This follows macro expansion as a preprocessor would, but carries only sizes: a parameter counts as many tokens as
 * its argument does, and a macro as many as its body. Conditionals are ignored, and the latest definition of a name
 * holds. */
#include "shader/program/macro_growth.h"

#include <jansson.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/string_map.h"
#include "shader/program/line_reader.h"

enum { MOST_PARAMETERS = 32, MOST_DEPTH = 200 };

typedef struct {
    text_span body, parameters[MOST_PARAMETERS];
    size_t parameter_count;
    bool takes_arguments, expanding;
} macro;

/* A macro being expanded, and the size of each of its arguments. */
typedef struct {
    const macro *definition;
    size_t sizes[MOST_PARAMETERS];
} call;

typedef struct {
    string_map places; /* in `macros`, from 1 */
    LIST(macro) macros;
    size_t work;
} counter;

static size_t count_tokens(counter *c, text_span rest, const call *within, int depth);

/* `rest` starts after the opening bracket, and ends up after the closing one. */
static void count_arguments(counter *c, text_span *rest, const call *within, call *inner, int depth) {
    text_span argument = {rest->start, rest->start};
    size_t index = 0;
    for (int level = 1; level;) {
        text_span token = token_next(rest);
        c->work++;
        level = span_length(token) ? level + span_is(token, "(") - span_is(token, ")") : 0;
        if (level && !(level == 1 && span_is(token, ",")))
            continue;
        argument.end = token.start;
        if (index < MOST_PARAMETERS)
            inner->sizes[index++] = count_tokens(c, argument, within, depth + 1);
        argument.start = token.end;
    }
}

static size_t count_name(counter *c, text_span name, text_span *rest, const call *within, int depth) {
    for (size_t i = 0; within && i < within->definition->parameter_count; i++) {
        text_span parameter = within->definition->parameters[i];
        if (spans_equal(parameter, name))
            return within->sizes[i];
    }
    size_t place = string_map_get_n(&c->places, name.start, span_length(name));
    macro *definition = place && c->macros.items ? &c->macros.items[place - 1] : NULL;
    text_span ahead = *rest;
    if (!definition || definition->expanding || (definition->takes_arguments && !span_is(token_next(&ahead), "(")))
        return 1;
    call inner = {.definition = definition};
    if (definition->takes_arguments) {
        *rest = ahead;
        count_arguments(c, rest, within, &inner, depth);
    }
    definition->expanding = true;
    size_t size = count_tokens(c, definition->body, &inner, depth + 1);
    definition->expanding = false;
    return size;
}

/* Stops early, with a count past the limit, once the limit is certain to be passed. */
static size_t count_tokens(counter *c, text_span rest, const call *within, int depth) {
    size_t total = 0;
    for (text_span token; total <= LIMIT_MACRO_TOKENS && span_length(token = token_next(&rest));) {
        if (depth > MOST_DEPTH || ++c->work > 8 * (size_t)LIMIT_MACRO_TOKENS)
            return LIMIT_MACRO_TOKENS + 1;
        total += count_name(c, token, &rest, within, depth);
    }
    return total <= LIMIT_MACRO_TOKENS ? total : LIMIT_MACRO_TOKENS + 1;
}

static bool read_definition(counter *c, text_span line) {
    text_span hash = token_next(&line), word = token_next(&line), name = token_next(&line);
    if (!span_is(hash, "#") || !span_is(word, "define"))
        return false;
    macro defined = {.takes_arguments = line.start < line.end && *line.start == '('};
    for (text_span token; defined.takes_arguments && span_length(token = token_next(&line)) && !span_is(token, ")");)
        if (!span_is(token, "(") && !span_is(token, ",") && defined.parameter_count < MOST_PARAMETERS)
            defined.parameters[defined.parameter_count++] = token;
    defined.body = line;
    string_map_set_n(&c->places, name.start, span_length(name), c->macros.count + 1);
    LIST_ADD(c->macros, defined);
    return true;
}

bool macro_growth_check(const glsl_source *source, error *err) {
    counter c = {0};
    size_t total = 0;
    long number = 0;
    for (const char *at = text_string(&source->code); *at && total <= LIMIT_MACRO_TOKENS; number++) {
        text_span line = line_from(at);
        if (!read_definition(&c, line))
            total += count_tokens(&c, line, NULL, 0);
        at = line.end + (*line.end == '\n');
    }
    string_map_free(&c.places);
    free(c.macros.items);
    return total <= LIMIT_MACRO_TOKENS ||
           error_at(err, source_line(source, number).at,
                    "macros expand this shader past the limit of %d tokens; use functions instead", LIMIT_MACRO_TOKENS);
}
