#include "shader/program/value_sites.h"

#include <stdlib.h>

#include "shader/program/line_reader.h"

static const char *const types[] = {"float", "vec2", "vec3", "vec4"};

/* The value of a statement that is a site. Otherwise it is empty. */
static text_span value_of(text_span line) {
    text_span rest = line;
    const bool is_site = *line.start == ' ' && span_is_among(token_next(&rest), "float vec2 vec3 vec4") &&
                         token_is_name(token_next(&rest)) && span_is(token_next(&rest), "=") && line.end[-1] == ';';
    return is_site ? (text_span){rest.start, line.end - 1} : (text_span){0};
}

void value_sites_edit(glsl_source *code, const value_site_edits *edits) {
    arena pool = {0};
    source_edits changes = {0};
    size_t site = 0;
    for (const char *at = text_string(&code->code); *at; at = line_from(at).end + 1) {
        const text_span value = value_of(line_from(at));
        if (!span_length(value))
            continue;
        if (edits->watches)
            LIST_ADD(changes, (source_edit){value, arena_format(&pool, VALUE_SITE_WATCHER "(%zu, 0, %.*s)", site,
                                                                SPAN_ARGUMENTS(value))});
        else if (site < edits->count && edits->values[site])
            LIST_ADD(changes, (source_edit){value, edits->values[site]});
        site++;
    }
    glsl_source whole = {0}, edited = source_edited_in_line(code, text_string(&code->code), &changes);
    const location start = source_line(code, 1).at;
    for (size_t i = 0; edits->watches && i < COUNT_OF(types); i++)
        source_add(&whole,
                   arena_format(&pool,
                                "%s " VALUE_SITE_WATCHER "(const int site, const int key, const %s v) { return v; }",
                                types[i], types[i]),
                   start);
    if (edits->declarations)
        source_add(&whole, edits->declarations, start);
    source_append(&whole, &edited);
    source_replace_lines(code, &whole);
    source_free(&edited);
    free(changes.items);
    arena_free(&pool);
}
