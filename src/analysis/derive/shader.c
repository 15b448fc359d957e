/* Deriving for a whole vertex shader. The camera's matrices are taken out by making them the identity, and so is the
 * model's, unless the surface's shape depends on it. */
#include <stdlib.h>
#include <string.h>

#include "analysis/derive/derivation.h"
#include "shader/program/dialect.h"
#include "shader/program/prefix.h"

static const camera at_origin = {.target = {0, 0, -1}, .up = {0, 1, 0}};

typedef struct {
    derivation derived;
    draw copy; /* with every matrix that has a built-in's name supplied */
    LIST(supplied_uniform) supplied;
    location at;
} shader_derivation;

bool derive_inputs_are_implicit(const program *vertex) { return prefix_find_position(&vertex->source); }

/* A captured draw has the engine's own values for these, where a scene has norma's. */
static void supply_matrices(shader_derivation *s) {
    const module *m = s->copy.vertex->module;
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        const supplied_uniform *given = draw_supplied(&s->copy, v->name);
        builtin which = given ? given->which : builtin_named((named_texts){0}, v->name);
        if (v->storage != STORAGE_UNIFORM || v->columns < 3 || v->elements || which == BUILTIN_NONE)
            continue;
        LIST_ADD(s->supplied, (supplied_uniform){v->name, which, .side = v->columns});
        if (!given && v->first_use)
            s->copy.bindings.position = draw_default("", s->copy.base).bindings.position;
    }
    s->copy.supplied = s->supplied.items;
    s->copy.supplied_count = s->supplied.count;
    s->copy.values = (uniforms){0};
}

/* The supplied matrix of which the input is an element, or NULL. */
static const supplied_uniform *matrix_of_input(const shader_derivation *s, size_t input, size_t *element) {
    const char *name = s->derived.surface.tape->inputs.items[input];
    for (const supplied_uniform *each = s->supplied.items; each < s->supplied.items + s->supplied.count; each++) {
        const char *spelled = module_find(s->copy.vertex->module, STORAGE_UNIFORM, each->name)->spelled,
                   *rest = name + strlen(spelled);
        if (string_starts_with(name, spelled) && *rest == '[') {
            *element = (size_t)(rest[1] - '0') * each->side + (size_t)(rest[4] == 'w' ? 3 : rest[4] - 'x');
            return each;
        }
    }
    return NULL;
}

typedef enum { KEEP_NOTHING, KEEP_THE_USERS, KEEP_THE_MODEL_TOO } kept_inputs;

/* The position in the world. Inputs that are not kept get the values of that transform and camera, or arbitrary ones.
 */
static void place(shader_derivation *s, affine transform, const camera *cam, kept_inputs kept, ref out[3]) {
    tape *t = s->derived.surface.tape;
    s->copy.transform = transform;
    uniforms values = draw_unprojected_uniforms(&s->copy, cam);
    ref *replacements = NEW(ref, t->inputs.count), q[3];
    for (ref r = 0; r < t->nodes.count; r++) {
        size_t input = tape_at(t, r)->detail, element;
        if (!tape_is(t, r, OP_INPUT))
            continue;
        const supplied_uniform *matrix = matrix_of_input(s, input, &element);
        if (matrix && !(kept == KEEP_THE_MODEL_TOO &&
                        (matrix->which == BUILTIN_MODEL || matrix->which == BUILTIN_WORLD_NORMAL_MATRIX)))
            replacements[input] = tape_float(t, uniforms_find(&values, matrix->name)->numbers[element] + 0.0);
        else if (kept != KEEP_NOTHING)
            replacements[input] = r;
        else
            replacements[input] = tape_at(t, r)->type == TYPE_FLOAT
                                      ? tape_float(t, 0.3 + fmod(0.618 * (double)input, 0.6))
                                      : tape_constant(t, tape_at(t, r)->type, (word){.u = 1});
    }
    memcpy(q, s->derived.surface.position, sizeof q);
    t->lookup_placeholders = kept == KEEP_NOTHING;
    tape_substitute(t, replacements, q, 3);
    const matrix4 to_world = matrix4_from_affine(draw_position_to_world(&s->copy, cam));
    t->relaxed = true;
    for (size_t k = 0; k < 3; k++) {
        out[k] = tape_float(t, to_world.m[3][k] + 0.0);
        for (size_t column = 0; column < 3; column++)
            out[k] = tape_sum(t, out[k], tape_mul(t, q[column], tape_float(t, to_world.m[column][k])));
    }
    free(replacements);
    uniforms_free(&values);
}

static dvec3 some_point(shader_derivation *s, affine transform, const camera *cam) {
    ref q[3];
    float point[3];
    place(s, transform, cam, KEEP_NOTHING, q);
    for (size_t k = 0; k < 3; k++)
        point[k] = (word){.u = tape_at(s->derived.surface.tape, q[k])->detail}.f;
    return dvec3_load(point);
}

static bool differ(dvec3 a, dvec3 b) { return dvec3_distance(a, b) > 2e-5 * (3 + dvec3_length(a)); }

static const supplied_uniform *used_matrix(const shader_derivation *s, builtin which) {
    for (const supplied_uniform *each = s->supplied.items; each < s->supplied.items + s->supplied.count; each++)
        if (each->which == which && module_find(s->copy.vertex->module, STORAGE_UNIFORM, each->name)->first_use)
            return each;
    return NULL;
}

static bool choose_space(shader_derivation *s, bool *in_world, error *err) {
    const affine skew = {{{1.1, 0.3, -0.2}, {-0.4, 0.8, 0.1}, {0.2, 0.5, 1.3}}, {0.3, -0.2, 0.4}};
    const camera elsewhere = {{0.4, 0.7, 1.5}, {0.1, 0, 0}, .up = {0, 1, 0}};
    dvec3 plain = some_point(s, AFFINE_IDENTITY, &at_origin), moved = some_point(s, skew, &at_origin);
    *in_world = differ(affine_apply(skew, plain), moved) && used_matrix(s, BUILTIN_MODEL);
    if (differ(plain, some_point(s, AFFINE_IDENTITY, &elsewhere)) && differ(plain, moved))
        return error_at(
            err, s->at,
            "this shader's surface depends on the camera; displace in object or in world space to derive its normal");
    place(s, AFFINE_IDENTITY, &at_origin, *in_world ? KEEP_THE_MODEL_TOO : KEEP_THE_USERS, s->derived.surface.position);
    return true;
}

/* Under a mirror, the cross product of two tangents in the world points inwards. */
static void undo_mirror(shader_derivation *s) {
    tape *t = s->derived.surface.tape;
    ref model[9] = {0};
    for (ref r = 0; r < t->nodes.count; r++) {
        size_t element;
        const supplied_uniform *matrix =
            tape_is(t, r, OP_INPUT) ? matrix_of_input(s, tape_at(t, r)->detail, &element) : NULL;
        if (matrix && matrix->which == BUILTIN_MODEL && element % matrix->side < 3 && element / matrix->side < 3)
            model[element / matrix->side * 3 + element % matrix->side] = r;
    }
    ref side = tape_determinant(t, model, 3);
    tape_label(t, side, &(tape_node){.label = "handedness"});
    for (size_t k = 0; k < 3; k++)
        s->derived.normal[k] = tape_mul(t, s->derived.normal[k], side);
}

static const char *attribute_from(const draw *d, stream_source source) {
    for (size_t i = 0; i < d->stream_count; i++)
        if (d->streams[i].source == source && module_find(d->vertex->module, STORAGE_INPUT, d->streams[i].name))
            return d->streams[i].name;
    return source <= SOURCE_UV && derive_inputs_are_implicit(d->vertex) ? builtin_names[source] : NULL;
}

static void name_inputs(shader_derivation *s) {
    const traced *surface = &s->derived.surface;
    tape *t = surface->tape;
    for (stream_source source = SOURCE_POSITION; source <= SOURCE_TANGENT; source++) {
        const char *name = attribute_from(&s->copy, source), *from_top = attribute_from(&s->copy, SOURCE_UV_FROM_TOP);
        for (int k = 0; k < layout_attributes[source].components; k++) {
            const char **input = &t->inputs.items[layout_attributes[source].first + k];
            if (source == SOURCE_UV && from_top)
                *input = arena_format(&t->pool, k ? "(1.0 - %s.y)" : "%s.x", from_top);
            else if (name)
                *input = arena_format(&t->pool, "%s.%c", name, "xyzw"[k]);
        }
    }
    for (const held_input *held = surface->held.items; held < surface->held.items + surface->held.count; held++) {
        const shader_variable *v =
            held->from ? module_find(s->copy.vertex->module, STORAGE_INPUT, held->from->name) : NULL;
        const char *name = v ? v->name : held->component ? "gl_InstanceID" : "gl_VertexID";
        if (v && v->columns > 1)
            name = arena_format(&t->pool, "%s[%zu]", name, held->component / v->rows);
        if (v && v->rows > 1)
            name = arena_format(&t->pool, "%s.%c", name, "xyzw"[held->component % v->rows]);
        t->inputs.items[held->input] = v && v->kind == SCALAR_UINT ? arena_format(&t->pool, "int(%s)", name) : name;
    }
    for (size_t i = 0; i < t->inputs.count; i++)
        t->inputs.items[i] += string_starts_with(t->inputs.items[i], DIALECT_RENAMED) ? strlen(DIALECT_RENAMED) : 0;
}

static bool find_base_normal(shader_derivation *s, error *err) {
    if (attribute_from(&s->copy, SOURCE_NORMAL))
        return true;
    if (s->copy.base->spec.kind != SHAPE_PLANE)
        return error_at(err, s->at,
                        "this shader has no normal among its attributes; declare one, or derive for a plane");
    float facing[3];
    dvec3_store(facing, shape_vertex_point(s->copy.base, 0).n);
    for (size_t k = 0; k < 3; k++)
        s->derived.base_normal[k] = tape_float(s->derived.surface.tape, facing[k]);
    return true;
}

char *derive_for_shader(const draw *d, const char *name, bool *in_world, error *err) {
    shader_derivation s = {
        {d, .tracing = TRACE_DEFAULT_OPTS}, *d, .at.file = source_line(&d->vertex->source, 1).at.file};
    supply_matrices(&s);
    text out = {0};
    if (derivation_trace(&s.derived, err) && choose_space(&s, in_world, err) && find_base_normal(&s, err) &&
        derivation_differentiate(&s.derived, "this shader", s.at, err)) {
        if (*in_world)
            undo_mirror(&s);
        text_format(&out, "// The exact normal of the surface that main() draws, in %s space (norma derive).\n",
                    *in_world ? "world" : "object");
        derivation_describe(&s.derived, &out);
        if (traced_holds_inputs(&s.derived.surface))
            text_add(&out,
                     "// Attributes other than position, normal and uv are taken not to vary over the surface.\n");
        name_inputs(&s);
        text_format(&out, "vec3 %s() {\n", name);
        derivation_print(&s.derived, &out);
    }
    traced_free(&s.derived.surface);
    free(s.supplied.items);
    return out.chars;
}
