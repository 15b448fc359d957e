#include "method/derive.h"

#include <stdlib.h>
#include <string.h>

#include "draw/traced.h"
#include "tape/differentiate.h"
#include "tape/print.h"

bool derive_is_exact_on(shape_kind kind) { return kind == SHAPE_PLANE || kind == SHAPE_SPHERE || kind == SHAPE_TORUS; }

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

typedef struct {
    const shape_spec *shape;
    trace_opts tracing;
    traced surface;
    bool uses_n, uses_uv, has_fixed_integers;
    ref normal[3];
} derivation;

static shape_frame frame_of(const derivation *d) {
    tape *t = d->surface.tape;
    const ref *in = d->surface.inputs, one = tape_float(t, 1);
    if (d->shape->kind == SHAPE_PLANE)
        return (shape_frame){.direction = {{one, 0, 0}, {0, one, 0}},
                             .uv = {tape_float(t, 1 / d->shape->size[0]), tape_float(t, 1 / d->shape->size[1])}};
    if (d->shape->kind == SHAPE_TORUS)
        return torus_frame(t, in + INPUT_POSITION, in + INPUT_NORMAL, d->shape->tube);
    if (d->uses_uv)
        return sphere_frame(t, in + INPUT_NORMAL, in + INPUT_UV, d->shape->radius);
    return any_frame(t, in + INPUT_NORMAL, d->shape->kind == SHAPE_SPHERE ? 1 / d->shape->radius : 0);
}

static void differentiate(derivation *d) {
    tape *t = d->surface.tape;
    t->relaxed = true;
    shape_frame frame = frame_of(d);
    ref along[2][3], *seeds = NEW(ref, t->inputs.count);
    for (size_t axis = 0; axis < 2; axis++) {
        for (size_t k = 0; k < 3; k++) {
            seeds[INPUT_POSITION + k] = frame.direction[axis][k];
            seeds[INPUT_NORMAL + k] = tape_mul(t, frame.direction[axis][k], frame.curvature[axis]);
        }
        seeds[INPUT_UV + axis] = frame.uv[axis];
        seeds[INPUT_UV + 1 - axis] = 0;
        tape_differentiate(t, seeds, d->surface.position, 3, along[axis]);
    }
    free(seeds);
    tape_cross(t, along[0], along[1], d->normal);
    for (int k = 0; k < 3; k++) /* an invalid normal is better than a wrong one */
        d->normal[k] = tape_select(t, d->surface.loops.overflow, 0, d->normal[k]);
}

static bool trace(derivation *d, const draw *called, error *err) {
    uniforms values = {0};
    uniforms_add_all(&values, &called->values);
    d->tracing.symbolic = SYMBOLIC_ALL;
    bool ok = traced_create(&d->surface, called, called->vertex, &values, d->tracing, err);
    for (size_t i = 0; ok && d->surface.loops.overflow_line && i < called->vertex->module->variables.count; i++) {
        const shader_variable *variable = &called->vertex->module->variables.items[i];
        d->has_fixed_integers |=
            variable->kind < SCALAR_SAMPLER && variable->kind != SCALAR_FLOAT && uniforms_find(&values, variable->name);
    }
    if (d->has_fixed_integers) {
        traced_free(&d->surface);
        d->tracing.symbolic = SYMBOLIC_FLOATS;
        ok = traced_create(&d->surface, called, called->vertex, &values, d->tracing, err);
    }
    uniforms_free(&values);
    if (!ok)
        return false;
    bool *live = tape_find_live(d->surface.tape, d->surface.position, 3);
    const ref *n = d->surface.inputs + INPUT_NORMAL, *uv = d->surface.inputs + INPUT_UV;
    d->uses_n = live[n[0]] || live[n[1]] || live[n[2]];
    d->uses_uv = live[uv[0]] || live[uv[1]];
    free(live);
    return true;
}

static void add_comment(const derivation *d, const draw *called, text *out) {
    const shape_spec *base = d->shape;
    text_add(out, "// The exact normal of displace(), by automatic differentiation (norma derive).\n// It holds on ");
    if (!d->uses_n && !d->uses_uv && base->kind != SHAPE_PLANE && base->kind != SHAPE_TORUS)
        text_format(out, "a %s, and on any other shape.\n", shape_names[base->kind]);
    else if (base->kind == SHAPE_PLANE && d->uses_uv)
        text_format(out, "a plane in XY that faces +Z, whose uv spans %g x %g units.\n", base->size[0], base->size[1]);
    else if (base->kind == SHAPE_PLANE)
        text_add(out, "a plane in XY that faces +Z, of any size.\n");
    else if (base->kind == SHAPE_SPHERE)
        text_format(out, "a sphere of radius %g%s.\n", base->radius, d->uses_uv ? " with three.js's uv" : "");
    else if (base->kind == SHAPE_TORUS)
        text_format(out, "a torus about Z whose tube has radius %g.\n", base->tube);
    else
        text_format(out, "a %s, and on any shape with flat faces.\n", shape_names[base->kind]);
    if (d->has_fixed_integers)
        text_add(out, "// Integer uniforms decide the length of a loop, so their present values are built in.\n");
    if (d->surface.loops.overflow_line)
        text_format(out,
                    "// The loop at line %d is unrolled %u times; where it runs longer, the result is not a number.\n",
                    source_line(&called->vertex->source, d->surface.loops.overflow_line).at.line, d->tracing.loop_cap);

    /* Both counts include the position, whose work a compiler shares, and leave out the final normalize(). */
    const tape *t = d->surface.tape;
    const ref *q = d->surface.position;
    size_t alone = tape_count_operations(t, q, 3), offsets_and_cross = 2 + 6 + 9;
    size_t exact =
        tape_count_operations(t, (const ref[]){q[0], q[1], q[2], d->normal[0], d->normal[1], d->normal[2]}, 6);
    text_format(out, "// Position and normal take %zu operations; with forward differences they take about %zu.\n",
                exact, 3 * alone + offsets_and_cross);
}

static void add_function(derivation *d, const draw *called, const char *name, text *out) {
    tape *t = d->surface.tape;
    const char *parameters[] = {"p", "n", "uv"}, *expressions[3];
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        if (draw_declares(called, parameters[i])) /* it would hide that uniform */
            parameters[i] = arena_format(&t->pool, "_%s", parameters[i]);
    for (size_t i = 0; i < INPUT_TANGENT; i++)
        t->inputs.items[i] = arena_format(&t->pool, "%s.%c", parameters[i / 3], "xyz"[i % 3]);
    text_format(out, "vec3 %s(vec3 %s, vec3 %s, vec2 %s) {\n", name, parameters[0], parameters[1], parameters[2]);
    tape_print(t, d->normal, 3, out, expressions, &t->pool);
    text_format(out, "    return normalize(vec3(%s, %s, %s));\n}\n", expressions[0], expressions[1], expressions[2]);
}

char *derive_function(const draw *called, trace_opts tracing, const char *name, error *err) {
    derivation d = {.shape = &called->base->spec, .tracing = tracing};
    text out = {0};
    bool ok = trace(&d, called, err);
    if (ok && !derive_is_exact_on(d.shape->kind) && (d.uses_uv || (d.uses_n && d.shape->kind == SHAPE_MESH)))
        ok = error_at(err, called->displace->named_at,
                      "displace() uses %s, and p, n and uv do not tell how that changes over a %s; derive for a plane, "
                      "a sphere or a torus",
                      d.uses_uv ? "uv" : "n", shape_names[d.shape->kind]);
    if (ok)
        differentiate(&d);
    if (ok && traced_check_length(&d.surface, err)) {
        text_add(&out, "\n"); /* the file that it is appended to may not end its last line */
        add_comment(&d, called, &out);
        add_function(&d, called, name, &out);
    }
    traced_free(&d.surface);
    return out.chars;
}
