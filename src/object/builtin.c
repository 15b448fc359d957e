#include "object/builtin.h"

#include <string.h>

#include "base/suggest.h"

builtin builtin_of(const object *o, const shader_variable *variable) {
    static const char *const own_names[] = {"normaPosition", "normaNormal", "normaUv", "normaTangent"};
    builtin which = object_has_shader(o) ? builtin_named(o->spec->shader.binds, variable->name) : BUILTIN_NONE;
    for (size_t i = 0; i < COUNT_OF(own_names); i++)
        which = strcmp(variable->name, own_names[i]) ? which : (builtin)i;
    return variable->storage == (builtin_is_attribute(which) ? STORAGE_INPUT : STORAGE_UNIFORM) ? which : BUILTIN_NONE;
}

builtin_span builtin_span_of(builtin attribute) {
    static const builtin_span spans[] = {{0, 3}, {3, 3}, {6, 2}, {8, 4}, {12, 3}};
    return spans[attribute];
}

static bool can_fill(builtin which, const shader_variable *variable) {
    if (which == BUILTIN_NORMAL_MAP)
        return variable->kind == SCALAR_SAMPLER && !variable->elements;
    bool fits = *builtin_types[which] == 'm' ? variable->columns == variable->rows && variable->rows >= 3
                                             : variable->columns == 1 && variable->rows >= 2;
    return fits && variable->kind == SCALAR_FLOAT && !variable->elements;
}

static bool check_unit(const object *o, const program *unit, error *err) {
    for (size_t i = 0; unit && i < unit->module->variables.count; i++) {
        const shader_variable *variable = &unit->module->variables.items[i];
        builtin which = builtin_of(o, variable);
        bool supplied = which != BUILTIN_NONE && (unit == o->vertex || !builtin_is_attribute(which));
        if (supplied && variable->first_use && !can_fill(which, variable))
            return error_at(err, source_locate_word(&unit->source, variable->first_use, variable->name),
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

bool builtin_check(const object *o, error *err) {
    const named_texts *binds = &o->spec->shader.binds;
    for (const named_text *bind = binds->items; bind < binds->items + binds->count; bind++) {
        if (builtin_named((named_texts){0}, bind->value) == BUILTIN_NONE)
            return error_at(err, bind->at, "norma supplies no '%s' for your '%s'; %s", bind->value, bind->name,
                            suggest(bind->value, builtin_names, BUILTIN_NONE).text);
        if (!has_variable(o->vertex, bind->name) && !has_variable(o->fragment, bind->name))
            return error_at(err, bind->at, "the shader has no attribute or uniform '%s' to bind; check its spelling",
                            bind->name);
    }
    return check_unit(o, o->vertex, err) && check_unit(o, o->fragment, err);
}

static matrix4 normal_matrix_of(dmat3 linear) {
    return matrix4_from_affine((affine){.linear = dmat3_inverse_transpose(linear)});
}

static matrix4 matrix_of(builtin which, affine model, const camera *lens, bool project) {
    affine view = camera_view(lens);
    matrix4 projection = project ? camera_projection(lens) : matrix4_from_affine(AFFINE_IDENTITY);
    matrix4 model_view = matrix4_from_affine(affine_mul(view, model));
    switch (which) {
    case BUILTIN_MODEL: return matrix4_from_affine(model);
    case BUILTIN_VIEW: return matrix4_from_affine(view);
    case BUILTIN_MODEL_VIEW: return model_view;
    case BUILTIN_PROJECTION: return projection;
    case BUILTIN_MODEL_VIEW_PROJECTION: return matrix4_mul(projection, model_view);
    case BUILTIN_NORMAL_MATRIX: return normal_matrix_of(dmat3_mul(view.linear, model.linear));
    default: return normal_matrix_of(model.linear);
    }
}

void builtin_add_uniforms(const object *o, const camera *lens, bool project, size_t part, uniforms *set) {
    const module *stages[] = {o->vertex->module, o->fragment ? o->fragment->module : NULL};
    normal_map map = object_normal_map(o, part);
    for (size_t stage = 0; stage < COUNT_OF(stages); stage++) {
        for (size_t i = 0; stages[stage] && i < stages[stage]->variables.count; i++) {
            const shader_variable *variable = &stages[stage]->variables.items[i];
            builtin which = builtin_of(o, variable);
            if (which == BUILTIN_NORMAL_MAP && map.image && !uniforms_find(set, variable->name)) {
                uniforms_add_image(set, variable->name, map.image, map.wrap);
            } else if (which == BUILTIN_CAMERA_POSITION) {
                uniforms_add_vector(set, variable->name, lens->eye);
            } else if (which >= BUILTIN_MODEL && which <= BUILTIN_WORLD_NORMAL_MATRIX && can_fill(which, variable)) {
                const matrix4 matrix = matrix_of(which, o->spec->transform, lens, project);
                uniforms_add_matrix(set, variable->name, matrix.m, variable->rows);
            }
        }
    }
}
