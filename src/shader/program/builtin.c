#include "shader/program/builtin.h"

#include <string.h>

#define BUILTIN_NAME(id, name, type) name,
#define BUILTIN_TYPE(id, name, type) type,
const char *const builtin_names[BUILTIN_NONE] = {BUILTINS(BUILTIN_NAME)};
const char *const builtin_types[BUILTIN_NONE] = {BUILTINS(BUILTIN_TYPE)};

bool builtin_is_bound_as(const char *name, const char *bound) {
    const char *dot = strrchr(name, '.');
    return !strcmp(name, bound) || (dot && !strcmp(dot + 1, bound));
}

static builtin read_bind(const char *value, matrix_form *form) {
    text_span rest = span_of(value), name = token_next(&rest);
    *form = (matrix_form){0};
    size_t depth = 0;
    for (; span_is_among(name, "transpose inverse") && span_is(token_next(&rest), "(");
         name = token_next(&rest), depth++)
        *(span_is(name, "inverse") ? &form->inverse : &form->transpose) ^= true;
    builtin which = 0;
    while (which < BUILTIN_NONE && !span_is(name, builtin_names[which]))
        which++;
    bool fits = which == BUILTIN_NONE || !depth || *builtin_types[which] == 'm';
    for (; depth; depth--)
        fits = fits && span_is(token_next(&rest), ")");
    return fits && !span_length(token_next(&rest)) ? which : BUILTIN_NONE;
}

static const char *bound_to(named_texts binds, const char *name) {
    for (size_t i = 0; i < binds.count; i++)
        if (builtin_is_bound_as(name, binds.items[i].name))
            return binds.items[i].value;
    return name;
}

builtin builtin_named(named_texts binds, const char *name) {
    return read_bind(bound_to(binds, name), &(matrix_form){0});
}

matrix_form builtin_form(named_texts binds, const char *name) {
    matrix_form form;
    read_bind(bound_to(binds, name), &form);
    return form;
}
