#include "input/infer/hidden_normal.h"

#include "input/infer/names.h"
#include "shader/program/line_reader.h"

enum { MOST_NESTING = 16 };

static bool assigns_normal(text_span line, arena *pool) {
    const text_span target = token_next(&line);
    return token_is_name(target) && span_is(token_next(&line), "=") &&
           name_has(arena_copy(pool, target.start, span_length(target)), WORDS_NORMAL);
}

static text_span first_macro_in(text_span condition) {
    text_span token = token_next(&condition);
    while (span_length(token) && (!token_is_name(token) || span_is(token, "defined")))
        token = token_next(&condition);
    return token;
}

const char *hidden_normal_macro(const glsl_source *source, arena *pool) {
    text_span conditions[MOST_NESTING];
    size_t depth = 0;
    const char *start = text_string(&source->code);
    for (size_t i = 0; i < source->lines.count; i++, start = line_from(start).end + 1) {
        text_span line = line_from(start);
        if (token_accept(&line, "# ifdef") || token_accept(&line, "# if"))
            conditions[depth++ % MOST_NESTING] = first_macro_in(line);
        else if (token_accept(&line, "# ifndef"))
            conditions[depth++ % MOST_NESTING] = (text_span){start, start};
        else if (token_accept(&line, "# endif"))
            depth -= depth > 0;
        else if (depth && span_length(conditions[(depth - 1) % MOST_NESTING]) && assigns_normal(line, pool))
            return arena_format(pool, "%.*s", SPAN_ARGUMENTS(conditions[(depth - 1) % MOST_NESTING]));
    }
    return NULL;
}
