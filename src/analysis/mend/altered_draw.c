#include "analysis/mend/altered_draw.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/derive/derive.h"
#include "analysis/mend/macro_switches.h"
#include "analysis/mend/named_constants.h"
#include "analysis/mend/patch_source.h"
#include "analysis/mend/perturbed_numbers.h"
#include "base/thresholds/mend.h"
#include "base/thresholds/roles.h"
#include "draw/roles/matrix_chain.h"
#include "geometry/model/import.h"
#include "shader/program/prefix.h"

altered_draw *altered_draw_create(const draw *d) {
    altered_draw *v = NEW(altered_draw, 1);
    v->draw = *d;
    return v;
}

void altered_draw_destroy(altered_draw *v) {
    if (!v)
        return;
    program_destroy(v->stages[STAGE_VERTEX]);
    program_destroy(v->stages[STAGE_FRAGMENT]);
    source_free(&v->displace.code);
    uniforms_free(&v->values);
    shape_destroy(v->base);
    arena_free(&v->pool);
    free(v);
}

/* It takes over `made`, which may be NULL. */
static bool replace_shader(altered_draw *v, shader_stage stage, program *made) {
    if (!made)
        return false;
    program_destroy(v->stages[stage]);
    *(stage == STAGE_VERTEX ? &v->draw.vertex : &v->draw.fragment) = v->stages[stage] = made;
    return true;
}

static bool recompile(altered_draw *v, shader_stage stage, glsl_source source) {
    return replace_shader(v, stage, program_compile(source, stage, &(error){0}));
}

static void *with_one_more(arena *pool, const void *items, size_t count, size_t size, const void *last) {
    char *copy = arena_new(pool, count + 1, size);
    if (count)
        memcpy(copy, items, count * size);
    memcpy(copy + count * size, last, size);
    return copy;
}

static bool follows_transform(const draw *d) {
    bool follows = d->displace;
    for (const supplied_uniform *each = d->supplied; each < d->supplied + d->supplied_count; each++)
        follows |= each->which == BUILTIN_MODEL || each->which == BUILTIN_MODEL_VIEW ||
                   each->which == BUILTIN_MODEL_VIEW_PROJECTION;
    return follows;
}

static bool is_unset(const draw *d, const char *name) {
    const uniform *value = uniforms_find(&d->values, name);
    for (size_t i = 0; value && i < value->count; i++)
        if (value->numbers[i] != 0)
            return false;
    return true;
}

/* One that the shader declares, and has forgotten to use on its normal, was given no value. */
static void supply_normal_matrix(altered_draw *v) {
    draw *d = &v->draw;
    const module *m = d->vertex->module;
    builtin which = d->bindings.normal.space == SPACE_WORLD ? BUILTIN_WORLD_NORMAL_MATRIX : BUILTIN_NORMAL_MATRIX;
    for (const shader_variable *each = m->variables.items; each < m->variables.items + m->variables.count; each++)
        if (each->storage == STORAGE_UNIFORM && each->columns >= 3 && strcasestr(each->name, "normal") &&
            !draw_supplied(d, each->name) && is_unset(d, each->name))
            d->supplied = with_one_more(&v->pool, d->supplied, d->supplied_count++, sizeof(supplied_uniform),
                                        &(supplied_uniform){.name = each->name, .which = which, .side = each->columns});
}

void altered_draw_declare_normal_inputs(altered_draw *v) {
    draw *d = &v->draw;
    if (draw_is_users(d) && follows_transform(d))
        supply_normal_matrix(v);
    if (!draw_is_users(d) || !derive_inputs_are_implicit(d->vertex))
        return;
    const glsl_source *old = &d->vertex->source;
    bool normal = !source_mentions(old, "normal"), matrix = !source_mentions(old, "normalMatrix");
    if (!normal && !matrix)
        return;
    const char *added =
        arena_format(&v->pool, "%s%s", normal ? "in vec3 normal; " : "", matrix ? "uniform mat3 normalMatrix; " : "");
    if (!recompile(v, STAGE_VERTEX, prefix_extend(old, added)))
        return;
    if (normal && !draw_stream(d, "normal"))
        d->streams = with_one_more(&v->pool, d->streams, d->stream_count++, sizeof(stream),
                                   &(stream){"normal", .source = SOURCE_NORMAL});
    if (matrix)
        d->supplied = with_one_more(&v->pool, d->supplied, d->supplied_count++, sizeof(supplied_uniform),
                                    &(supplied_uniform){"normalMatrix", BUILTIN_NORMAL_MATRIX, .side = 3});
}

static bool is_adjustable(const draw *d, const char *name) {
    const shader_variable *declared = module_find(d->vertex->module, STORAGE_UNIFORM, name);
    if (!declared && draw_normal_is_color(d))
        declared = module_find(d->fragment->module, STORAGE_UNIFORM, name);
    return declared && declared->kind == SCALAR_FLOAT && declared->columns == 1;
}

static bool perturb_uniform(altered_draw *v, const uniform *value, size_t index, bool zeros_too) {
    double *numbers = ARENA_NEW(&v->pool, double, value->count);
    perturb_numbers(value, index, zeros_too, numbers);
    uniforms_add_numbers(&v->values, value->name, numbers, value->count);
    return memcmp(numbers, value->numbers, value->count * sizeof *numbers) != 0;
}

bool altered_draw_perturb_uniforms(altered_draw *v, const instrumented *s, bool zeros_too) {
    const uniforms *old = &v->draw.values;
    bool changed = false;
    uniforms_add_all(&v->values, old);
    for (size_t i = 0; i < old->list.count; i++) {
        const uniform *value = uniforms_find(old, old->list.items[i].name);
        if (value->numbers && is_adjustable(&v->draw, value->name) &&
            instrumented_readers(s, value->name) != READ_BY_NORMAL_ALONE)
            changed |= perturb_uniform(v, value, i, zeros_too);
    }
    v->draw.values = v->values;
    return changed;
}

/* One that the position computes with, such as a grid's size. One of 0 or 1 is more likely a switch. */
static bool halve_integer(altered_draw *v, const instrumented *s, const uniform *value) {
    const shader_variable *declared = module_find(v->draw.vertex->module, STORAGE_UNIFORM, value->name);
    if (!declared || declared->kind == SCALAR_FLOAT || value->count != 1 || value->numbers[0] < 2 ||
        instrumented_readers(s, value->name) != READ_BY_POSITION)
        return false;
    uniforms_add_numbers(&v->values, value->name, &(double){floor(value->numbers[0] / 2)}, 1);
    return true;
}

bool altered_draw_scale_constant_uniforms(altered_draw *v, const instrumented *s) {
    const uniforms *old = &v->draw.values;
    bool changed = false;
    uniforms_add_all(&v->values, old);
    for (size_t i = 0; i < old->list.count; i++) {
        const uniform *value = uniforms_find(old, old->list.items[i].name);
        if (value->numbers && is_adjustable(&v->draw, value->name) &&
            instrumented_readers(s, value->name) == READ_BY_NORMAL_ALONE &&
            named_constants_is_step(s, &v->draw, span_of(value->name)))
            changed |= perturb_uniform(v, value, i, false);
        else if (value->numbers)
            changed |= halve_integer(v, s, value);
    }
    v->draw.values = v->values;
    return changed;
}

bool altered_draw_scale_constants(altered_draw *v, const instrumented *s) {
    draw *d = &v->draw;
    glsl_source scaled;
    if (d->displace && named_constants_scale(s, &d->displace->code, &scaled)) {
        const user_function old = *d->displace;
        source_free(&v->displace.code);
        v->displace = old;
        v->displace.code = scaled;
        d->displace = &v->displace;
    }
    return named_constants_scale(s, &d->vertex->source, &scaled) && recompile(v, STAGE_VERTEX, scaled);
}

bool altered_draw_toggle_macro(altered_draw *v, text_span name) {
    return recompile(v, STAGE_VERTEX, macro_switches_toggle(&v->draw.vertex->source, name));
}

static bool is_named_for_object(const char *name) {
    return (strcasestr(name, "model") || strcasestr(name, "mvp") || strcasestr(name, "world")) &&
           !strcasestr(name, "inv") && !strcasestr(name, "worldTo") && !strcasestr(name, "world_to");
}

/* Puts `first` before a matrix of `side` columns. */
static void premultiply(altered_draw *v, const uniform *matrix, size_t side, affine first) {
    const matrix4 right = matrix4_from_affine(first);
    double numbers[16] = {0};
    for (size_t i = 0; i < side * side; i++)
        for (size_t k = 0; k < side; k++)
            numbers[i] += matrix->numbers[k * side + i % side] * right.m[i / side][k];
    uniforms_add_numbers(&v->values, matrix->name, numbers, side * side);
}

static bool undoes(const uniform *matrix, dmat3 linear) {
    const dmat3 product = dmat3_mul(dmat3_transpose(matrix_linear_part(matrix, false)), linear),
                identity = DMAT3_IDENTITY;
    return dvec3_distance(product.x, identity.x) + dvec3_distance(product.y, identity.y) +
               dvec3_distance(product.z, identity.z) <
           MATRIX_SLACK;
}

/* By its name, or as the inverse transpose of the object's matrix, alone or after a view. A mat4 must be named as a
 * transpose, since under a model at rest the view's own matrix would pass for one. */
static bool is_normal_matrix(const uniforms *all, const uniform *value, const char *object_matrix) {
    if (strcasestr(value->name, "normalMat") || strcasestr(value->name, "normal_mat"))
        return true;
    const uniform *object = object_matrix ? uniforms_find(all, object_matrix) : NULL;
    if (!object || object->count != 16 || (value->count == 16 && !strcasestr(value->name, "transp")))
        return false;
    bool is_one = undoes(value, matrix_linear_part(object, false));
    for (const uniform *view = all->list.items; view < all->list.items + all->list.count; view++)
        is_one |= view->numbers && view->count == 16 && view != object &&
                  undoes(value, dmat3_mul(matrix_linear_part(view, false), matrix_linear_part(object, false)));
    return is_one && !strcasestr(value->name, "uv") && !strcasestr(value->name, "map") &&
           !strcasestr(value->name, "tex");
}

/* A captured draw has its pose in the engine's matrices. Each of those that start from object space gets `move` before
 * it. A wrong choice among them shows in that the surface does not turn rigidly. */
static bool move_captured(altered_draw *v, const char *object_matrix, affine move) {
    const uniforms *old = &v->draw.values;
    uniforms_add_all(&v->values, old);
    for (size_t i = 0; i < old->list.count; i++) {
        const uniform *value = &old->list.items[i];
        const size_t side = value->count == 16 ? 4 : 3;
        if (!value->numbers || value->count != side * side)
            continue;
        if (is_normal_matrix(old, value, object_matrix))
            premultiply(v, value, side, (affine){.linear = dmat3_inverse_transpose(move.linear)});
        else if (is_named_for_object(value->name) || (object_matrix && !strcmp(value->name, object_matrix)))
            premultiply(v, value, side, move);
    }
    const bool changed = v->values.list.count > old->list.count;
    v->draw.values = v->values;
    return changed;
}

bool altered_draw_rotate(altered_draw *v, const char *object_matrix) {
    /* About 20 degrees: little enough to stay in a fixed camera's view. */
    dvec3 x = dvec3_normalize((dvec3){1, 0.26, -0.1}), z = dvec3_normalize(dvec3_cross(x, (dvec3){0, 1, 0.25}));
    const affine old = v->draw.transform;
    affine *transform = &v->draw.transform;
    transform->linear = dmat3_mul((dmat3){x, dvec3_cross(z, x), z}, transform->linear);
    transform->offset = dvec3_add_scaled(transform->offset, (dvec3){0.03, -0.02, 0.04}, v->draw.base->extent);
    if (follows_transform(&v->draw))
        return true;
    return !v->draw.supplied_count && move_captured(v, object_matrix, affine_mul(affine_inverse(old), *transform));
}

static bool is_tied_to_mesh(const draw *d) {
    bool tied = d->instance_count > 1 || d->detail.relief || draw_has_normal_map(d);
    for (size_t i = 0; i < d->stream_count; i++)
        tied |= d->streams[i].source == SOURCE_HELD && !d->streams[i].divisor;
    return tied;
}

static bool replace_shape(altered_draw *v, const shape_spec *spec) {
    v->base = shape_create(spec, &(mesh_request){0}, NULL, &(error){0});
    v->draw.base = v->base ? v->base : v->draw.base;
    return v->base;
}

bool altered_draw_change_shape(altered_draw *v, shape_change change) {
    const draw *d = &v->draw;
    shape_spec spec = d->base->spec;
    const bool can_change = change == OTHER_KIND ? d->base->mesh->part_count == 1 : derive_is_exact_on(spec.kind);
    if (!can_change || is_tied_to_mesh(d))
        return false;
    if (change == OTHER_KIND) {
        shape_kind other = spec.kind == SHAPE_PLANE || spec.kind == SHAPE_TORUS ? SHAPE_SPHERE : SHAPE_TORUS;
        spec = shape_types[other]->defaults;
        spec.kind = other;
    } else {
        spec.segments[0] = spec.segments[0] < 64 ? spec.segments[0] + 7 : 53;
        spec.segments[1] = spec.segments[1] < 64 ? spec.segments[1] + 5 : 47;
    }
    if (change == OTHER_SIZE) {
        double *lengths[] = {&spec.size[0], &spec.size[1], &spec.radius, &spec.tube};
        for (size_t i = 0; i < COUNT_OF(lengths); i++)
            *lengths[i] *= perturbing_factor(0);
    }
    return replace_shape(v, &spec);
}

bool altered_draw_add_instance(altered_draw *v) {
    draw *d = &v->draw;
    if (!module_find(d->vertex->module, STORAGE_INPUT, "gl_InstanceID") || !derive_is_exact_on(d->base->spec.kind) ||
        is_tied_to_mesh(d) || !replace_shape(v, &d->base->spec))
        return false;
    shape_repeat(v->base, d->instance_count = 2);
    stream *streams = ARENA_NEW(&v->pool, stream, d->stream_count);
    for (size_t i = 0; i < d->stream_count; i++) {
        streams[i] = d->streams[i];
        streams[i].divisor *= 2;
    }
    d->streams = streams;
    return true;
}

static bool patch_shader(altered_draw *v, shader_stage stage, const source_patch *p, const program *own) {
    return own->wgsl.path ? replace_shader(v, stage, patch_wgsl(p, own, stage))
                          : recompile(v, stage, patch_source(p, &own->source));
}

bool altered_draw_apply_patch(altered_draw *v, const source_patch *p) {
    draw *d = &v->draw;
    if (d->displace) {
        v->displace = *d->displace;
        v->displace.code = patch_source(p, &d->displace->code);
        d->displace = &v->displace;
    }
    return patch_shader(v, STAGE_VERTEX, p, d->vertex) &&
           (!draw_normal_is_color(d) || patch_shader(v, STAGE_FRAGMENT, p, d->fragment));
}
