#include "analysis/mend/declaration.h"

int declaration_take_dimensions(token_cursor *in) {
    int count = 0;
    for (; cursor_accept(in, "["); count++)
        cursor_skip_to_close(in);
    return count;
}

declared declaration_take_head(token_cursor *in) {
    declared made = {0};
    while (token_is_name(in->token)) {
        text_span word = cursor_take(in);
        if (span_is(word, "layout") && cursor_accept(in, "(")) {
            cursor_skip_to_close(in);
        } else if (span_is_among(word, "const in out inout uniform attribute varying flat smooth highp mediump lowp")) {
            if (span_is(word, "const"))
                made.constant = word;
            made.is_output |= span_is_among(word, "out inout");
            made.is_uniform |= span_is(word, "uniform");
        } else {
            made.type = made.name;
            made.name = word;
            made.dimensions += declaration_take_dimensions(in);
        }
    }
    return made;
}
