/* Several mistakes can give the same normals, and the shader's operations rule some out. A normal that never reads the
 * position cannot have wrong slopes. One that evaluates the position's sines and exponentials at no new points takes no
 * finite differences. */
#include "analysis/diagnose/code_traits.h"

#include <stdlib.h>

#include "draw/traced_shader.h"
#include "shader/tape/evaluate.h"

/* `out` is there to free even on failure. */
static bool trace_code(const diagnose_input *input, traced *out) {
    const draw *d = input->draw;
    *out = (traced){0};
    if (!input->by_user || !d->vertex || draw_normal_is_color(d))
        return false;
    uniforms values = draw_unprojected_uniforms(d, input->cam);
    bool ok = traced_create(out, d, d->vertex, &values, TRACE_DEFAULT_OPTS, &(error){0}) && out->has_normal;
    uniforms_free(&values);
    return ok;
}

/* Operations that neither a normal's own algebra nor a derivative adds many of. A sine and a cosine count as one. */
static int family_of(tape_op op) {
    switch (op) {
    case OP_SIN:
    case OP_COS:
    case OP_TAN: return 1;
    case OP_EXP:
    case OP_EXP2:
    case OP_SINH:
    case OP_COSH:
    case OP_TANH: return 2;
    case OP_FLOOR:
    case OP_ROUND: return 4;
    case OP_ATAN:
    case OP_ATAN2:
    case OP_ASIN:
    case OP_ACOS: return 8;
    default: return 0;
    }
}

/* How many different points those operations are evaluated at. */
static size_t count_arguments(const tape *t, const ref outputs[3]) {
    bool *live = tape_find_live(t, outputs, 3);
    uint8_t *families = NEW(uint8_t, t->nodes.count);
    size_t count = 0;
    for (ref r = 0; r < t->nodes.count; r++) {
        ref argument = tape_at(t, r)->operands[0];
        int family = live[r] && tape_at(t, argument)->smooth ? family_of(tape_at(t, r)->op) : 0;
        count += family & ~families[argument] ? 1 : 0;
        families[argument] |= (uint8_t)family;
    }
    free(live);
    free(families);
    return count;
}

/* Whether the normal reads anything that tells where on the surface it is, beyond the shape's own frame. */
static bool sees_surface(const traced *code) {
    const tape *t = code->tape;
    bool *live = tape_find_live(t, code->normal, 3), sees = false;
    for (ref r = 0; r < t->nodes.count; r++) {
        size_t index = tape_at(t, r)->detail;
        bool is_frame = (index >= INPUT_NORMAL && index <= INPUT_NORMAL_LAST) ||
                        (index >= INPUT_TANGENT && index <= INPUT_TANGENT_LAST);
        sees |= live[r] && (tape_is(t, r, OP_INPUT) ? !is_frame : family_of(tape_at(t, r)->op) != 0);
    }
    free(live);
    return sees;
}

unsigned code_traits(const diagnose_input *input) {
    traced code;
    unsigned traits = MAY_TAKE_DIFFERENCES | MAY_USE_FACES;
    if (trace_code(input, &code)) {
        /* A derivative needs the position's own arguments again; a difference needs them at two points or more. */
        size_t by_position = count_arguments(code.tape, code.position);
        if (!sees_surface(&code))
            traits = IGNORES_SURFACE;
        else if (by_position && 2 * count_arguments(code.tape, code.normal) <= 3 * by_position)
            traits = 0;
    }
    traced_free(&code);
    return traits | (input->draw->base->spec.kind == SHAPE_MESH ? MAY_USE_FACES : 0); /* as its stored normals may */
}

/* Any slope but zero will do: it only keeps the evaluator from settling for the fp32 value. */
static void feed(evaluator *e, const traced *code, const picked_samples *picked) {
    const draw *d = picked->input->draw;
    for (size_t i = 0; i < LANES; i++) {
        size_t vertex = picked->items[i % picked->count].index;
        const float *attributes = (const float *)&d->base->mesh->vertices[vertex];
        for (size_t input = 0; input < INPUT_RATES; input++) {
            lanes *to = evaluator_input(e, input);
            to->value[i] = to->fp32[i].f = attributes[input];
            to->slope[0][i] = 1 / (1.3 + (double)input);
        }
        for (const held_input *held = code->held.items; held < code->held.items + code->held.count; held++)
            evaluator_input(e, held->input)->fp32[i] = traced_held_value(d, held, vertex);
    }
}

double code_rounding(const picked_samples *picked) {
    traced code = {0};
    double mean = NAN;
    if (!picked->input->seen && picked->count && trace_code(picked->input, &code)) {
        plan *p = plan_create(code.tape, code.normal, 3);
        evaluator *e = evaluator_create(p);
        feed(e, &code, picked);
        evaluator_run(e, 0);
        const lanes *x = evaluator_output(e, 0), *y = evaluator_output(e, 1), *z = evaluator_output(e, 2);
        mean = 0;
        for (size_t i = 0; i < LANES; i++) {
            dvec3 rounded = {x->fp32[i].f, y->fp32[i].f, z->fp32[i].f};
            mean += fmin(dvec3_angle(rounded, (dvec3){x->value[i], y->value[i], z->value[i]}), 180) / LANES;
        }
        evaluator_destroy(e);
        plan_destroy(p);
    }
    traced_free(&code);
    return mean;
}
