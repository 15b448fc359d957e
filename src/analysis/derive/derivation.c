/* The shader is traced with its uniforms left as names, its position is differentiated on the tape, and the tape is
 * printed. If the position depends on p alone, the normal is n through the cofactors of the Jacobian, which holds on
 * any shape. If it also reads n or uv, those change along the surface too. Then it is differentiated along two
 * directions of the known shape, and the normal is their cross product. */
#include "analysis/derive/derivation.h"

#include <stdlib.h>
#include <string.h>

#include "shader/tape/differentiate.h"
#include "shader/tape/print.h"

bool derive_is_exact_on(shape_kind kind) { return shape_types[kind]->at_uv; }

/* Two directions in the shape's tangent plane, with a x b = n. Along each, n turns towards it at the rate `curvature`,
 * and u (for the first) or v (for the second) grows at the rate `uv`. */
typedef struct {
    ref direction[2][3], curvature[2], uv[2];
} shape_frame;

static ref length_of(tape *t, ref x, ref y) {
    return tape_unary(t, OP_SQRT, tape_sum(t, tape_mul(t, x, x), tape_mul(t, y, y)));
}

/* Any two directions will do when uv plays no part. These are neither unit nor zero, and need no square root. */
static shape_frame any_frame(tape *t, const ref *n, double curvature) {
    ref near_pole = tape_less(t, tape_float(t, 0.5), tape_mul(t, n[1], n[1]));
    shape_frame frame = {.direction[0] = {tape_select(t, near_pole, n[1], n[2]),
                                          tape_select(t, near_pole, tape_unary(t, OP_NEG, n[0]), 0),
                                          tape_select(t, near_pole, 0, tape_unary(t, OP_NEG, n[0]))},
                         .curvature = {tape_float(t, curvature), tape_float(t, curvature)}};
    tape_cross(t, n, frame.direction[0], frame.direction[1]);
    return frame;
}

static shape_frame sphere_frame(tape *t, const ref *n, const ref *uv, double radius) {
    ref around = tape_mul(t, uv[0], tape_float(t, 2 * M_PI));
    ref ring = tape_max(t, length_of(t, n[0], n[2]), tape_float(t, 1e-6));
    shape_frame frame = {
        .direction[0] = {tape_unary(t, OP_SIN, around), 0, tape_unary(t, OP_COS, around)},
        .curvature = {tape_float(t, 1 / radius), tape_float(t, 1 / radius)},
        .uv = {tape_div(t, tape_float(t, 0.5 / (M_PI * radius)), ring), tape_float(t, 1 / (M_PI * radius))}};
    tape_cross(t, n, frame.direction[0], frame.direction[1]);
    return frame;
}

static shape_frame torus_frame(tape *t, const ref *p, const ref *n, double tube) {
    ref per_ring = tape_div(t, tape_float(t, 1), length_of(t, p[0], p[1]));
    ref outward[2] = {tape_mul(t, p[0], per_ring), tape_mul(t, p[1], per_ring)};
    shape_frame frame = {.direction[0] = {tape_unary(t, OP_NEG, outward[1]), outward[0], 0},
                         .curvature = {tape_mul(t, tape_dot(t, n, outward, 2), per_ring), tape_float(t, 1 / tube)},
                         .uv = {tape_mul(t, per_ring, tape_float(t, 0.5 / M_PI)), tape_float(t, 0.5 / (M_PI * tube))}};
    tape_cross(t, n, frame.direction[0], frame.direction[1]);
    return frame;
}

static shape_frame cylinder_frame(tape *t, const ref *n, double radius, double height) {
    return (shape_frame){.direction = {{n[2], 0, tape_unary(t, OP_NEG, n[0])}, {0, tape_float(t, 1), 0}},
                         .curvature = {tape_float(t, 1 / radius), 0},
                         .uv = {tape_float(t, 0.5 / (M_PI * radius)), tape_float(t, 1 / height)}};
}

/* The way that an axis-aligned plane faces, its u and its v, as its first vertex has them. */
static shape_frame plane_frame(tape *t, const shape *plane) {
    const base_point corner = shape_vertex_point(plane, 0);
    shape_frame frame = {.uv = {tape_float(t, corner.rate.uv[0].x), tape_float(t, corner.rate.uv[1].y)}};
    for (size_t axis = 0; axis < 2; axis++) {
        float direction[3];
        dvec3_store(direction, axis ? corner.b : corner.t);
        for (size_t k = 0; k < 3; k++)
            frame.direction[axis][k] = tape_float(t, direction[k] + 0.0);
    }
    return frame;
}

static shape_frame frame_of(const derivation *d) {
    tape *t = d->surface.tape;
    const ref *in = d->surface.inputs;
    const shape_spec *spec = &d->draw->base->spec;
    if (spec->kind == SHAPE_PLANE)
        return plane_frame(t, d->draw->base);
    if (spec->kind == SHAPE_TORUS)
        return torus_frame(t, in + INPUT_POSITION, d->base_normal, spec->tube);
    if (spec->kind == SHAPE_CYLINDER)
        return cylinder_frame(t, d->base_normal, spec->radius, spec->size[0]);
    if (d->uses_uv)
        return sphere_frame(t, d->base_normal, in + INPUT_UV, spec->radius);
    return any_frame(t, d->base_normal, spec->kind == SHAPE_SPHERE ? 1 / spec->radius : 0);
}

static void differentiate_along_shape(derivation *d, ref *seeds) {
    tape *t = d->surface.tape;
    shape_frame frame = frame_of(d);
    ref along[2][3];
    for (size_t axis = 0; axis < 2; axis++) {
        for (size_t k = 0; k < 3; k++) {
            seeds[INPUT_POSITION + k] = frame.direction[axis][k];
            seeds[INPUT_NORMAL + k] = tape_mul(t, frame.direction[axis][k], frame.curvature[axis]);
        }
        seeds[INPUT_UV + axis] = frame.uv[axis];
        seeds[INPUT_UV + 1 - axis] = 0;
        t->along = "tb"[axis];
        tape_differentiate(t, seeds, d->surface.position, 3, along[axis]);
    }
    tape_cross(t, along[0], along[1], d->normal);
}

/* The Jacobian's cofactors carry the normal of any shape. */
static void differentiate_in_space(derivation *d, ref *seeds) {
    tape *t = d->surface.tape;
    ref columns[3][3], cofactors[3];
    for (size_t axis = 0; axis < 3; axis++) {
        seeds[INPUT_POSITION + axis] = tape_float(t, 1);
        t->along = "xyz"[axis];
        tape_differentiate(t, seeds, d->surface.position, 3, columns[axis]);
        seeds[INPUT_POSITION + axis] = 0;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        tape_cross(t, columns[(axis + 1) % 3], columns[(axis + 2) % 3], cofactors);
        for (size_t k = 0; k < 3; k++)
            d->normal[k] = tape_sum(t, d->normal[k], tape_mul(t, cofactors[k], d->base_normal[axis]));
    }
}

static bool holds_on_any_shape(const derivation *d) {
    return !d->uses_n && !d->uses_uv && !d->only_for_its_shape &&
           !tape_is(d->surface.tape, d->base_normal[0], OP_CONSTANT);
}

bool derivation_differentiate(derivation *d, const char *whose, location at, error *err) {
    tape *t = d->surface.tape;
    shape_kind kind = d->draw->base->spec.kind;
    bool *live = tape_find_live(t, d->surface.position, 3);
    const ref *n = d->surface.inputs + INPUT_NORMAL, *uv = d->surface.inputs + INPUT_UV,
              *tangent = d->surface.inputs + INPUT_TANGENT;
    d->uses_n = live[n[0]] || live[n[1]] || live[n[2]];
    d->uses_uv = live[uv[0]] || live[uv[1]];
    bool uses_tangent = live[tangent[0]] || live[tangent[1]] || live[tangent[2]];
    free(live);
    if (uses_tangent && kind != SHAPE_PLANE)
        return error_at(err, at,
                        "%s moves along the tangent, and no attribute tells how that turns; derive for a plane", whose);
    if (!derive_is_exact_on(kind) && (d->uses_uv || (d->uses_n && kind == SHAPE_MESH)))
        return error_at(err, at,
                        "%s uses %s, and p, n and uv do not tell how that changes over a %s; derive for a plane, "
                        "a sphere, a torus or a cylinder",
                        whose, d->uses_uv ? "uv" : "n", shape_names[kind]);
    d->only_for_its_shape |= uses_tangent;
    t->relaxed = true;
    ref *seeds = NEW(ref, t->inputs.count);
    (holds_on_any_shape(d) ? differentiate_in_space : differentiate_along_shape)(d, seeds);
    free(seeds);
    for (int k = 0; k < 3; k++) /* an invalid normal is better than a wrong one */
        d->normal[k] = tape_select(t, d->surface.loops.overflow, 0, d->normal[k]);
    return traced_check_length(&d->surface, err);
}

/* GL calls a block's member by the block's name, and the text by its instance's. */
static void spell_inputs(tape *t, const module *m) {
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        size_t length = strlen(v->name);
        for (size_t i = INPUT_COUNT; i < t->inputs.count && strcmp(v->name, v->spelled) != 0; i++) {
            const char *input = t->inputs.items[i],
                       *name = input + (string_starts_with(input, "int(") ? strlen("int(") : 0);
            if (!strncmp(name, v->name, length) && strchr(".[)", name[length]))
                t->inputs.items[i] =
                    arena_format(&t->pool, "%.*s%s%s", (int)(name - input), input, v->spelled, name + length);
        }
    }
}

bool derivation_trace(derivation *d, error *err) {
    const program *vertex = d->draw->vertex;
    d->tracing.symbolic = SYMBOLIC_ALL;
    bool ok = traced_create(&d->surface, d->draw, vertex, &d->draw->values, d->tracing, err);
    for (size_t i = 0; ok && d->surface.loops.overflow_line && i < vertex->module->variables.count; i++) {
        const shader_variable *variable = &vertex->module->variables.items[i];
        d->has_fixed_integers |= variable->kind < SCALAR_SAMPLER && variable->kind != SCALAR_FLOAT &&
                                 uniforms_find(&d->draw->values, variable->name);
    }
    if (d->has_fixed_integers) {
        traced_free(&d->surface);
        d->tracing.symbolic = SYMBOLIC_FLOATS;
        ok = traced_create(&d->surface, d->draw, vertex, &d->draw->values, d->tracing, err);
    }
    if (ok)
        spell_inputs(d->surface.tape, vertex->module);
    memcpy(d->base_normal, d->surface.inputs + INPUT_NORMAL, sizeof d->base_normal);
    return ok;
}

void derivation_describe(const derivation *d, text *out) {
    const shape_spec *base = &d->draw->base->spec;
    static const char *const planes[PLANE_FACING_COUNT] = {[FACING_Z] = "XY that faces +Z",
                                                           [FACING_X] = "YZ that faces +X",
                                                           [FACING_Y] = "XZ that faces +Y",
                                                           [FACING_BACK] = "XY that faces -Z"};
    const char *plane = planes[base->facing];
    text_add(out, "// It holds on ");
    if (holds_on_any_shape(d))
        text_add(out, "any shape.\n");
    else if (base->kind == SHAPE_PLANE && d->uses_uv)
        text_format(out, "a plane in %s, whose uv spans %g x %g units.\n", plane, base->size[0], base->size[1]);
    else if (base->kind == SHAPE_PLANE)
        text_format(out, "a plane in %s, of any size.\n", plane);
    else if (base->kind == SHAPE_SPHERE)
        text_format(out, "a sphere of radius %g%s.\n", base->radius, d->uses_uv ? " with three.js's uv" : "");
    else if (base->kind == SHAPE_TORUS)
        text_format(out, "a torus about Z whose tube has radius %g.\n", base->tube);
    else if (base->kind == SHAPE_CYLINDER)
        text_format(out, "a cylinder about Y of radius %g and height %g.\n", base->radius, base->size[0]);
    else
        text_format(out, "a %s, and on any shape with flat faces.\n", shape_names[base->kind]);
    if (d->has_fixed_integers)
        text_add(out, "// Integer uniforms decide the length of a loop, so their present values are built in.\n");
    if (d->surface.loops.overflow_line)
        text_format(out,
                    "// The loop at line %d is unrolled %u times; where it runs longer, the result is not a number.\n",
                    module_locate(d->draw->vertex->module, d->surface.loops.overflow_line).line, d->tracing.loop_cap);
}

void derivation_print(derivation *d, text *out) {
    tape *t = d->surface.tape;
    const char *expressions[3];
    tape_print_labelled(t, d->normal, 3, out, expressions, &t->pool);
    text_format(out, "    return normalize(vec3(%s, %s, %s));\n}\n", expressions[0], expressions[1], expressions[2]);
}
