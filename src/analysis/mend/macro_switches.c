#include "analysis/mend/macro_switches.h"

#include <stdlib.h>

#include "analysis/mend/statement.h"
#include "shader/program/line_reader.h"

static size_t add_switch(text_span name, text_span out[MOST_SWITCHES], size_t count) {
    for (size_t i = 0; i < count; i++)
        if (spans_equal(out[i], name))
            return count;
    out[count] = name;
    return count + 1;
}

/* GL's own macros cannot be set. */
static bool can_be_set(text_span token) {
    return token_is_name(token) && !span_is_among(token, "if ifdef ifndef elif defined") &&
           !string_starts_with(token.start, "GL_") && !string_starts_with(token.start, "__");
}

size_t macro_switches_find(const parsed_shader *parsed, line_origin_cache *known, text_span out[MOST_SWITCHES]) {
    size_t count = 0;
    for (size_t i = 0; i < parsed->line_starts.count; i++) {
        text_span rest = parsed_shader_line(parsed, i);
        if (!(line_opens_conditional(rest.start) || line_directive(rest.start, "elif")) ||
            line_opens_guard(rest.start) || line_origin_find(known, parsed, i).kind != ORIGIN_USER)
            continue;
        for (text_span token; count < MOST_SWITCHES && span_length(token = token_next(&rest));)
            if (can_be_set(token))
                count = add_switch(token, out, count);
    }
    return count;
}

glsl_source macro_switches_toggle(const glsl_source *source, text_span name) {
    const char *code = text_string(&source->code);
    char *on = string_format("#define %.*s 1", SPAN_ARGUMENTS(name)),
         *off = string_format("#define %.*s 0", SPAN_ARGUMENTS(name));
    source_edits edits = {0};
    for (const char *line = code; *line; line = line_from(line).end + 1) {
        const char *definition = line_directive(line, "define");
        text_span rest = line_from(definition ? definition : line);
        if (!definition || !spans_equal(token_next(&rest), name))
            continue;
        const text_span value = token_next(&rest);
        LIST_ADD(edits, (source_edit){line_from(line), span_is(value, "0") ? on : span_is(value, "1") ? off : ""});
    }
    if (!edits.count) /* it goes after the first line, which is the #version */
        LIST_ADD(edits, (source_edit){{line_from(code).end, line_from(code).end}, on});
    glsl_source toggled = {0};
    source_append_edited(&toggled, source, &edits);
    free(on);
    free(off);
    free(edits.items);
    return toggled;
}
