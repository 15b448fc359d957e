/* The inputs that norma supplies to a user's own shader. */
#include <string.h>

#include "base/suggest.h"
#include "input/assemble/model_inputs.h"

builtin assembly_builtin(const assembly *a, const shader_variable *variable) {
    builtin which = draw_is_users(&a->draw) ? builtin_named(a->spec->shader.binds, variable->name) : BUILTIN_NONE;
    if (variable->storage == STORAGE_INPUT && variable->columns > 1 && !builtin_is_attribute(which))
        return which; /* the same matrix for every instance */
    return variable->storage == (builtin_is_attribute(which) ? STORAGE_INPUT : STORAGE_UNIFORM) ? which : BUILTIN_NONE;
}

static bool can_fill(builtin which, const shader_variable *variable) {
    if (which == BUILTIN_NORMAL_MAP)
        return variable->kind == SCALAR_SAMPLER && !variable->elements;
    bool fits = *builtin_types[which] == 'm' ? variable->columns == variable->rows && variable->rows >= 3
                                             : variable->columns == 1 && variable->rows >= 2;
    return fits && variable->kind == SCALAR_FLOAT && (!variable->elements || *builtin_types[which] == 'm');
}

static bool check_stage(const assembly *a, const program *stage, error *err) {
    for (size_t i = 0; stage && i < stage->module->variables.count; i++) {
        const shader_variable *variable = &stage->module->variables.items[i];
        builtin which = assembly_builtin(a, variable);
        bool supplied = which != BUILTIN_NONE && (stage == a->vertex || !builtin_is_attribute(which));
        if (supplied && variable->first_use && !can_fill(which, variable))
            return error_at(err, source_locate_word(&stage->source, variable->first_use, variable->name),
                            "'%s' stands for norma's %s, so declare it as a %s", variable->name, builtin_names[which],
                            builtin_types[which]);
    }
    return true;
}

static bool has_variable(const program *p, const char *bound) {
    const module *m = p ? p->module : NULL;
    for (size_t i = 0; m && i < m->variables.count; i++)
        if (m->variables.items[i].storage != STORAGE_OUTPUT && builtin_is_bound_as(m->variables.items[i].name, bound))
            return true;
    return false;
}

bool assembly_check_builtins(const assembly *a, error *err) {
    const named_texts *binds = &a->spec->shader.binds;
    for (const named_text *bind = binds->items; bind < binds->items + binds->count; bind++) {
        if (builtin_named((named_texts){0}, bind->value) == BUILTIN_NONE && !model_inputs_include(bind->value))
            return error_at(err, bind->at, "norma supplies no '%s' for your '%s'; %s", bind->value, bind->name,
                            suggest(bind->value, builtin_names, BUILTIN_NONE).text);
        if (!has_variable(a->vertex, bind->name) && !has_variable(a->fragment, bind->name))
            return error_at(err, bind->at, "the shader has no attribute or uniform '%s' to bind; check its spelling",
                            bind->name);
    }
    return check_stage(a, a->vertex, err) && check_stage(a, a->fragment, err);
}

static void supply(assembly *a, const program *stage) {
    for (size_t i = 0; stage && i < stage->module->variables.count; i++) {
        const shader_variable *variable = &stage->module->variables.items[i];
        builtin which = assembly_builtin(a, variable);
        if (which == BUILTIN_NONE || !can_fill(which, variable) || uniforms_find(&a->draw.values, variable->name))
            continue;
        if (!builtin_is_attribute(which))
            LIST_ADD(a->supplied,
                     (supplied_uniform){variable->name, which, variable->rows,
                                        builtin_form(a->spec->shader.binds, variable->name), variable->elements});
        else if (stage == a->vertex)
            LIST_ADD(a->streams, (stream){variable->name, .source = (stream_source)which});
    }
}

void assembly_supply_builtins(assembly *a) {
    supply(a, a->vertex);
    supply(a, a->fragment);
    a->draw.streams = a->streams.items;
    a->draw.stream_count = a->streams.count;
    a->draw.supplied = a->supplied.items;
    a->draw.supplied_count = a->supplied.count;
}
