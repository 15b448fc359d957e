#include "infer/spelling.h"

#include <stdlib.h>
#include <string.h>

#include "infer/names.h"
#include "infer/shapes.h"
#include "infer/trials.h"

static const char *keep(arena *pool, text *built) {
    const char *kept = arena_format(pool, "%s", text_string(built));
    free(built->chars);
    return kept;
}

static const char *spell_shape(const shape_spec *base, arena *pool) {
    const bool is_sphere = base->kind == SHAPE_SPHERE, is_ground = !is_sphere && base->facing == FACING_Y;
    const char *type = is_sphere ? "sphere" : is_ground ? "ground" : "plane";
    if (is_sphere && sampling_size(base) != DEFAULT_SIZE)
        return arena_format(pool, "{type: sphere, radius: %.9g}", base->radius);
    if (sampling_size(base) == DEFAULT_SIZE && (is_sphere || base->facing != FACING_X))
        return type;
    return arena_format(pool, "{type: plane, facing: %c, size: %.9g}", "zxy"[base->facing], sampling_size(base));
}

static const char *spell_role(const rig_input *in, arena *pool) {
    const char *role = builtin_names[in->role];
    role = in->form.inverse ? arena_format(pool, "inverse(%s)", role) : role;
    return in->form.transpose ? arena_format(pool, "transpose(%s)", role) : role;
}

/* What norma can supply beside the built-in inputs: instances to any shape, and a model's skin. NULL for anything else.
 */
static const char *role_in_model(const rig_input *in, bool has_model) {
    const shader_variable *v = in->variable;
    if (in->is_local && v->rows == 4 && v->columns == 4 && !in->form.transpose)
        return input_is_attribute(in) ? "instanceMatrix" : has_model && v->elements ? "boneMatrices" : NULL;
    if (!has_model || !input_is_attribute(in) || v->rows != 4)
        return NULL;
    return name_has(v->name, "weight*") ? "skinWeight" : name_has(v->name, "joint* bone* skin*") ? "skinIndex" : NULL;
}

/* A matrix's numbers are short decimals that have been through fp32. */
static json_t *value_of(const rig_input *in) {
    if (input_is_sampler(in))
        return json_pack("{ss}", "generated", "hills");
    json_t *numbers = json_array();
    const size_t count = input_is_matrix(in) && in->origin == VALUE_TRIAL ? in->variable->rows * in->variable->columns
                                                                          : in->variable->count;
    for (size_t i = 0; i < count; i++)
        json_array_append_new(numbers, in->numbers[i] == floor(in->numbers[i]) && fabs(in->numbers[i]) < 1e9
                                           ? json_integer((json_int_t)in->numbers[i])
                                           : json_figure(in->numbers[i]));
    json_t *value = json_incref(count == 1 ? json_array_get(numbers, 0) : numbers);
    json_decref(numbers);
    return value;
}

static const char *spell_value(const rig_input *in, const json_t *value, arena *pool) {
    if (input_is_sampler(in))
        return "{generated: hills}";
    char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(7));
    const char *kept = arena_format(pool, "%s", dumped);
    free(dumped);
    return kept;
}

/* The list gets storage of its own in `pool`, since it starts as the user's. */
static void append(string_list *list, const char *item, arena *pool) {
    if (list->count >= list->capacity) {
        const char **items = ARENA_NEW(pool, const char *, list->capacity = 2 * list->count + 8);
        for (size_t i = 0; i < list->count; i++)
            items[i] = list->items[i];
        list->items = items;
    }
    list->items[list->count++] = item;
}

static void note(json_t *assumed, const char *section, const char *name, json_t *value) {
    if (!json_object_get(assumed, section))
        json_object_set_new(assumed, section, json_object());
    json_object_set_new(json_object_get(assumed, section), name, value);
}

static void add_value(shader_reading *out, const rig_input *in, const guesses *made, arena *pool) {
    const shader_variable *v = in->variable;
    const bool is_guess = in->origin == VALUE_TRIAL || trials_choose(in, made->set);
    if ((!is_guess && v->initialised) ||
        (made->has_model && (input_is_attribute(in) || (input_is_matrix(in) && v->elements))))
        return;
    const char *name = v->spelled && !input_is_sampler(in) ? v->spelled : v->name;
    json_t *value = value_of(in);
    const char *spelled = spell_value(in, value, pool);
    if (input_is_attribute(in))
        append(&out->flags.sets, arena_format(pool, "objects.0.shader.attributes.%s=%s", v->name, spelled), pool);
    else
        append(&out->flags.uniforms,
               arena_format(pool, "%s%s=%s", name, input_is_sampler(in) && v->elements ? "[0]" : "", spelled), pool);
    if (is_guess)
        note(out->assumed, "uniforms", name, json_incref(value));
    json_decref(value);
}

/* A member of a block goes by its own name, where no other has that. */
static const char *short_name(const rig *r, const rig_input *in) {
    const char *dot = strrchr(in->variable->name, '.');
    const module *m = r->vertex->module;
    for (size_t i = 0; dot && i < m->variables.count; i++)
        if (&m->variables.items[i] != in->variable && builtin_is_bound_as(m->variables.items[i].name, dot + 1))
            return in->variable->name;
    return dot ? dot + 1 : in->variable->name;
}

static void decide(shader_reading *out, const char **flag, const char *key, const char *value, bool is_default) {
    *flag = value ? value : *flag;
    if (value && !is_default)
        json_object_set_new(out->assumed, key, json_text(value));
}

shader_reading spelling_of_reading(const rig *r, const guesses *made, const scene_overrides *given, arena *pool) {
    shader_reading out = {.flags = *given, .assumed = json_object()};
    out.flags.binds.capacity = out.flags.uniforms.capacity = out.flags.sets.capacity = 0;
    decide(&out, &out.flags.shape, "shape", made->shape ? spell_shape(made->shape, pool) : NULL,
           made->shape_is_default);
    decide(&out, &out.flags.normal, "normal", made->normal ? arena_format(pool, "%s", made->normal) : NULL,
           made->normal_is_default);
    decide(&out, &out.flags.space, "space", made->space, made->space_is_default);
    EACH_INPUT (in, r) {
        if (in->is_bound || in->origin == VALUE_GIVEN || !(in->feeds & made->needed || given->fragment))
            continue;
        const char *role = in->role == BUILTIN_NONE ? role_in_model(in, made->has_model) : spell_role(in, pool);
        if (!role) {
            add_value(&out, in, made, pool);
            continue;
        }
        const char *name = short_name(r, in);
        if (!strcmp(in->variable->name, role))
            continue;
        append(&out.flags.binds, arena_format(pool, "%s=%s", name, role), pool);
        note(out.assumed, "bind", name, json_text(role));
    }
    return out;
}

static void add_word(text *out, const char *argument) {
    const char *const plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=.,/:@%";
    text_add(out, out->length ? " " : "");
    if (*argument && !argument[strspn(argument, plain)]) {
        text_add(out, argument);
        return;
    }
    text_add(out, "'");
    for (; *argument; argument++)
        text_add_bytes(out, *argument == '\'' ? "'\\''" : argument, *argument == '\'' ? 4 : 1);
    text_add(out, "'");
}

static void add_flag(text *out, const char *flag, const char *value, const char *unless) {
    if (value && !(unless && !strcmp(value, unless))) {
        add_word(out, flag);
        add_word(out, value);
    }
}

static void add_flags(text *out, const char *flag, const string_list *values, const string_list *unless) {
    for (size_t i = 0; i < values->count; i++)
        add_flag(out, flag, values->items[i], i < unless->count ? unless->items[i] : NULL);
}

static void add_difference(text *out, const scene_overrides *a, const scene_overrides *b) {
    add_flag(out, "--entry", a->entry, b->entry);
    add_flag(out, "--fragment", a->fragment, b->fragment);
    add_flag(out, "--shape", a->shape, b->shape);
    add_flag(out, "--normal", a->normal, b->normal);
    add_flag(out, "--space", a->space, b->space);
    add_flag(out, "--poses", a->poses, b->poses);
    add_flag(out, "--tolerance", a->tolerance, b->tolerance);
    add_flags(out, "--bind", &a->binds, &b->binds);
    add_flags(out, "-u", &a->uniforms, &b->uniforms);
    add_flags(out, "--set", &a->sets, &b->sets);
    add_flags(out, "-I", &a->include_dirs, &b->include_dirs);
    add_flags(out, "-D", &a->defines, &b->defines);
}

const char *spelling_of_difference(const scene_overrides *a, const scene_overrides *b, arena *pool) {
    text out = {0};
    add_difference(&out, a, b);
    return keep(pool, &out);
}

const char *spelling_of_command(const char *path, const scene_overrides *flags, bool strict, arena *pool) {
    text out = {0};
    text_add(&out, "norma check");
    add_word(&out, *path == '-' ? arena_format(pool, "./%s", path) : path);
    add_difference(&out, flags, &(scene_overrides){0});
    text_add(&out, strict ? " --strict" : "");
    return keep(pool, &out);
}
