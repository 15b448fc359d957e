#include "draw/roles/stand_ins.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/roles.h"

static uint8_t flat_texel[] = {128, 128, 255, 255};
static const image placeholder = {1, 1, 4, IMAGE_U8, .data = flat_texel};

/* A matrix is the identity, a switch is on, a count is 1, and a vector points no special way. */
static double stand_in(const shader_variable *v, size_t i) {
    static const double vector[4] = {0.48, 0.64, 0.6, 1};
    if (v->columns > 1)
        return i % v->rows == i / v->rows % v->columns;
    return v->kind == SCALAR_FLOAT ? vector[i % v->rows] : 1;
}

void stand_ins_add(gpu_draw *call, string_list *names) {
    const module *m = call->fragment->module;
    if (!call->placeholder)
        call->placeholder = &placeholder;
    for (size_t k = 0; k < m->variables.count; k++) {
        const shader_variable *v = &m->variables.items[k];
        if (v->storage != STORAGE_UNIFORM || !v->first_use || v->initialised || v->kind == SCALAR_OTHER ||
            uniforms_find(&call->values, v->name))
            continue;
        double *numbers = ARENA_NEW(&call->values.pool, double, v->count);
        for (size_t i = 0; i < v->count; i++)
            numbers[i] = stand_in(v, i);
        uniforms_add(&call->values,
                     v->kind == SCALAR_SAMPLER
                         ? (uniform){.name = v->name, .image = call->placeholder, .layers = v->sampler.arrayed}
                         : (uniform){.name = v->name, .numbers = numbers, .count = v->count});
        LIST_ADD(*names, v->name);
    }
}

/* Cube maps and volumes are never read, and so are not on the tape. */
static const char *find_sampler_off_tape(const probe *fragment) {
    for (size_t k = 0; k < fragment->module->variables.count; k++) {
        const shader_variable *v = &fragment->module->variables.items[k];
        bool is_off_tape = v->kind == SCALAR_SAMPLER && v->first_use;
        for (size_t i = 0; is_off_tape && i < fragment->tape->samplers.count; i++)
            is_off_tape = strcmp(fragment->tape->samplers.items[i].given_name, v->name) != 0;
        if (is_off_tape)
            return v->name;
    }
    return "a texture";
}

static const char *find_unread_sampler(const roles *found) {
    const tape *t = found->pipeline.fragment.tape;
    const char *name = find_sampler_off_tape(&found->pipeline.fragment);
    bool *live = tape_find_live(t, found->lit.normal->refs, 3);
    for (ref r = 0; r < t->nodes.count; r++)
        if (live[r] && tape_is(t, r, OP_TEXEL) &&
            t->samplers.items[tape_at(t, r)->detail / 4].value.image == found->pipeline.draw->placeholder)
            name = t->samplers.items[tape_at(t, r)->detail / 4].given_name;
    free(live);
    return name;
}

const char *stand_ins_doubt_lookup(const roles *found) {
    const shader_vector *normal = found->lit.normal;
    if (!normal->in_fragment || !(normal->dependencies & FROM_UNREAD))
        return NULL;
    const tape *t = found->pipeline.fragment.tape;
    bool *live = tape_find_live(t, normal->refs, 3), rests_on_one = false;
    for (size_t i = 0; i < t->placeholder_values.count; i++)
        rests_on_one |= live[t->placeholder_values.items[i]];
    free(live);
    return rests_on_one ? "the normal that it lights with rests on a texture that norma cannot read, such as a cube "
                          "map or a texture buffer; run without that to check the rest"
                        : NULL;
}

/* The same draw with other values for those uniforms: all zero, or else a switch off and the rest changed unevenly. */
static gpu_draw with_other_values(const gpu_draw *d, const char *const *names, size_t count, bool zeros) {
    gpu_draw other = *d;
    other.values = (uniforms){0};
    uniforms_add_all(&other.values, &d->values);
    for (size_t k = 0; k < count; k++) {
        const uniform *was = uniforms_find(&d->values, names[k]);
        if (!was || !was->numbers)
            continue;
        const shader_variable *v = module_find(d->fragment->module, STORAGE_UNIFORM, names[k]);
        const bool is_switch = was->count == 1 || (v && v->kind != SCALAR_FLOAT);
        double *numbers = ARENA_NEW(&other.values.pool, double, was->count);
        for (size_t i = 0; i < was->count && !zeros; i++)
            numbers[i] = is_switch && was->numbers[i] == 1 ? 0 : was->numbers[i] * (i % 3 ? 0.5 : 1.5);
        uniforms_add(&other.values, (uniform){.name = names[k], .numbers = numbers, .count = was->count});
    }
    return other;
}

static bool changes_normal(const roles *found, const char *const *names, size_t count) {
    gpu_draw other = with_other_values(found->pipeline.draw, names, count, false);
    roles *again = roles_find(&other, &(error){0});
    /* A switch that puts the lights out leaves the normal as it is. */
    const bool is_lit = again && again->lit.normal && again->sampling.count == found->sampling.count;
    bool is_changed = !is_lit && count > 1;
    for (size_t i = 0; is_lit && i < found->sampling.count; i++)
        is_changed |= dvec3_length(found->lit.normal->values[i]) > 0 &&
                      !(dvec3_angle(again->lit.normal->values[i], found->lit.normal->values[i]) <= SAME_ANGLE);
    roles_destroy(again);
    uniforms_free(&other.values);
    return is_changed;
}

/* By halves, since most often none does. */
static const char *find_among(const roles *found, const char *const *names, size_t count) {
    if (!count || !changes_normal(found, names, count))
        return NULL;
    if (count == 1)
        return *names;
    const char *first = find_among(found, names, count / 2);
    return first ? first : find_among(found, names + count / 2, count - count / 2);
}

const char *stand_ins_find_decisive(const roles *found, const string_list *names) {
    const shader_vector *normal = found->lit.normal;
    if (normal->in_fragment && normal->dependencies & FROM_UNREAD)
        return find_unread_sampler(found);
    return find_among(found, names->items, names->count);
}

static bool is_skipped_at_zero(const gpu_draw *d, const char *const *names, size_t count) {
    gpu_draw other = with_other_values(d, names, count, true);
    roles *again = roles_find(&other, &(error){0});
    const bool is_skipped = again && again->skipped;
    roles_destroy(again);
    uniforms_free(&other.values);
    return is_skipped;
}

const char *stand_ins_find_hiding(const gpu_draw *d, const string_list *names) {
    for (size_t i = 0; i < names->count; i++)
        if (!is_skipped_at_zero(d, &names->items[i], 1))
            return names->items[i];
    return is_skipped_at_zero(d, names->items, names->count) ? NULL : names->items[0];
}

bool stand_ins_carry_normal(const roles *found, const string_list *names) {
    for (size_t i = 0; i < names->count; i++) {
        const shader_variable *v =
            module_find(found->pipeline.draw->fragment->module, STORAGE_UNIFORM, names->items[i]);
        if (v && v->columns > 1 && changes_normal(found, &names->items[i], 1))
            return true;
    }
    return false;
}
