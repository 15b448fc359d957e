#include "input/infer/guesses_as_flags.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "input/infer/input_values.h"
#include "input/infer/names.h"
#include "input/infer/shapes.h"

static const char *keep(arena *pool, text *built) {
    const char *kept = arena_format(pool, "%s", text_string(built));
    free(built->chars);
    return kept;
}

static const char *format_shape(const shape_spec *base, arena *pool) {
    const shape_spec *usual = &shape_types[base->kind]->defaults;
    if (base->kind == SHAPE_TORUS)
        return arena_format(pool, "{type: torus, radius: %.9g, tube: %.9g}", base->radius, base->tube);
    if (base->kind == SHAPE_CYLINDER)
        return arena_format(pool, "{type: cylinder, radius: %.9g, size: %.9g}", base->radius, base->size[0]);
    if (base->kind == SHAPE_SPHERE)
        return base->radius == usual->radius ? "sphere"
                                             : arena_format(pool, "{type: sphere, radius: %.9g}", base->radius);
    const bool is_square = base->size[0] == base->size[1];
    const bool has_usual_segments = base->segments[0] == usual->segments[0] && base->segments[1] == usual->segments[1];
    if (is_square && has_usual_segments && shapes_size(base) == DEFAULT_SIZE &&
        (base->facing == FACING_Y || base->facing == FACING_Z))
        return base->facing == FACING_Y ? "ground" : "plane";
    return arena_format(
        pool, "{type: plane, facing: %s, size: %s%s}", facing_names[base->facing],
        is_square ? arena_format(pool, "%.9g", base->size[0])
                  : arena_format(pool, "[%.9g, %.9g]", base->size[0], base->size[1]),
        has_usual_segments ? "" : arena_format(pool, ", segments: [%.0f, %.0f]", base->segments[0], base->segments[1]));
}

static const char *format_role(const shader_input *in, arena *pool) {
    const char *role = builtin_names[in->role];
    if (in->form.inverse)
        role = arena_format(pool, "inverse(%s)", role);
    return in->form.transpose ? arena_format(pool, "transpose(%s)", role) : role;
}

/* What norma can supply beside the built-in inputs: instances to any shape, and a model's skin. NULL for anything else.
 */
static const char *role_in_model(const shader_input *in, bool has_model) {
    const shader_variable *v = in->variable;
    if (in->is_local && v->rows == 4 && v->columns == 4 && !in->form.transpose)
        return input_is_attribute(in) ? "instanceMatrix" : has_model && v->elements ? "boneMatrices" : NULL;
    if (!has_model || !input_is_attribute(in) || v->rows != 4)
        return NULL;
    return name_has(v->name, "weight*") ? "skinWeight" : name_has(v->name, "joint* bone* skin*") ? "skinIndex" : NULL;
}

/* Seven digits are enough: a matrix's numbers are short decimals that have been through fp32. */
static void add_number(text *out, double number) {
    char digits[32];
    const bool is_whole = number == floor(number) && fabs(number) < 1e9;
    snprintf(digits, sizeof digits, is_whole ? "%.0f" : "%.7g", number + 0.0);
    const char *exponent = strchr(digits, 'e');
    if (exponent) /* 1e-5, and not 1e-05 */
        text_format(out, "%.*se%ld", (int)(exponent - digits), digits, strtol(exponent + 1, NULL, 10));
    else
        text_add(out, digits);
}

static const char *format_value(const assumed_input *value, arena *pool) {
    if (!value->numbers)
        return "{generated: hills}";
    text out = {0};
    text_add(&out, value->count > 1 ? "[" : "");
    for (size_t i = 0; i < value->count; i++) {
        text_add(&out, i ? "," : "");
        add_number(&out, value->numbers[i]);
    }
    text_add(&out, value->count > 1 ? "]" : "");
    return keep(pool, &out);
}

/* Of an array of matrices that norma chose, the first is enough. */
static assumed_input value_of(const shader_input *in, arena *pool) {
    const shader_variable *v = in->variable;
    if (input_is_sampler(in))
        return (assumed_input){.name = arena_format(pool, "%s", v->name)};
    const size_t count = input_is_matrix(in) && in->origin == VALUE_CHOSEN ? v->rows * v->columns : v->count;
    return (assumed_input){.name = arena_format(pool, "%s", v->spelled ? v->spelled : v->name),
                           .numbers = memcpy(ARENA_NEW(pool, double, count), in->numbers, count * sizeof(double)),
                           .count = count};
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

static void add_value(candidate_flags *out, const shader_input *in, const guesses *made, arena *pool) {
    const shader_variable *v = in->variable;
    const bool is_guess = in->origin == VALUE_CHOSEN || numbers_are_chosen(in, made->set);
    if ((!is_guess && v->initialised) ||
        (made->has_model && (input_is_attribute(in) || (input_is_matrix(in) && v->elements))))
        return;
    if (input_is_bones(in) && is_guess && strchr(v->name, '[') && !strstr(v->name, "[0]") && !made->has_model)
        return; /* every vertex is given the first bone */
    const assumed_input value = value_of(in, pool);
    const char *spelled = format_value(&value, pool);
    if (input_is_attribute(in))
        append(&out->flags.sets, arena_format(pool, "objects.0.shader.attributes.%s=%s", v->name, spelled), pool);
    else
        append(&out->flags.uniforms,
               arena_format(pool, "%s%s=%s", value.name, input_is_sampler(in) && v->elements ? "[0]" : "", spelled),
               pool);
    if (is_guess)
        out->assumed.inputs[out->assumed.input_count++] = value;
}

/* A member of a block goes by its own name, where no other has that. */
static const char *short_name(const open_shader *shader, const shader_input *in) {
    const char *dot = strrchr(in->variable->name, '.');
    const module *m = shader->vertex->module;
    for (size_t i = 0; dot && i < m->variables.count; i++)
        if (&m->variables.items[i] != in->variable && builtin_is_bound_as(m->variables.items[i].name, dot + 1))
            return in->variable->name;
    return dot ? dot + 1 : in->variable->name;
}

static void decide(const char **flag, const char **assumed, const char *value, bool is_default) {
    if (value)
        *flag = value;
    if (!is_default)
        *assumed = value;
}

candidate_flags flags_for_guesses(const open_shader *shader, const guesses *made, const scene_overrides *given,
                                  arena *pool) {
    candidate_flags out = {.flags = *given, .assumed.inputs = ARENA_NEW(pool, assumed_input, shader->inputs.count)};
    out.flags.binds.capacity = out.flags.uniforms.capacity = out.flags.sets.capacity = 0;
    decide(&out.flags.shape, &out.assumed.shape, made->shape ? format_shape(made->shape, pool) : NULL,
           made->shape_is_default);
    decide(&out.flags.normal, &out.assumed.normal, made->normal ? arena_format(pool, "%s", made->normal) : NULL,
           made->normal_is_default);
    decide(&out.flags.space, &out.assumed.space, made->space, made->space_is_default);
    decide(&out.flags.poses, &out.assumed.poses, made->poses, false);
    EACH_INPUT (in, shader) {
        /* A patch may bring in a matrix that only another output goes through as yet. */
        const bool may_be_needed = in->feeds && (in->role == BUILTIN_MODEL || in->role == BUILTIN_MODEL_VIEW);
        if (in->is_bound || in->origin == VALUE_GIVEN || !(in->feeds & made->needed || may_be_needed))
            continue;
        const char *role = in->role == BUILTIN_NONE ? role_in_model(in, made->has_model) : format_role(in, pool);
        if (!role) {
            add_value(&out, in, made, pool);
            continue;
        }
        const char *name = short_name(shader, in);
        if (!strcmp(in->variable->name, role))
            continue;
        append(&out.flags.binds, arena_format(pool, "%s=%s", name, role), pool);
        out.assumed.inputs[out.assumed.input_count++] =
            (assumed_input){.name = arena_format(pool, "%s", name), .role = role};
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

const char *flags_difference(const scene_overrides *a, const scene_overrides *b, arena *pool) {
    text out = {0};
    add_difference(&out, a, b);
    return keep(pool, &out);
}

const char *flags_command(const char *path, const scene_overrides *flags, bool strict, arena *pool) {
    text out = {0};
    text_add(&out, "norma check");
    add_word(&out, *path == '-' ? arena_format(pool, "./%s", path) : path);
    add_difference(&out, flags, &(scene_overrides){0});
    text_add(&out, flags->alone ? " --alone" : "");
    text_add(&out, strict ? " --strict" : "");
    return keep(pool, &out);
}

void flags_add_uniforms(scene_overrides *flags, const string_list *assignments, arena *pool) {
    string_list all = {0};
    for (size_t i = 0; i < flags->uniforms.count; i++) {
        const char *own = flags->uniforms.items[i];
        for (size_t k = 0; k < assignments->count; k++)
            if (!strncmp(own, assignments->items[k], strcspn(own, "=") + 1))
                own = assignments->items[k];
        append(&all, own, pool);
    }
    flags->uniforms = all;
}
