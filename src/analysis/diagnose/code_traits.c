/* Several mistakes can give the same normals, and the shader's operations rule some out. A normal that never reads the
 * position cannot have wrong slopes. One that evaluates the position's sines and exponentials at no new points takes no
 * finite differences. */
#include "analysis/diagnose/code_traits.h"

#include <stdlib.h>

#include "draw/traced_shader.h"
#include "shader/tape/differences.h"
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

/* Whether the normal reads anything that tells where on the surface it is, beyond the shape's own frame. */
static bool sees_surface(const traced *code) {
    const tape *t = code->tape;
    bool *live = tape_find_live(t, code->normal, 3), sees = false;
    for (ref r = 0; r < t->nodes.count; r++) {
        size_t index = tape_at(t, r)->detail;
        bool is_frame = (index >= INPUT_NORMAL && index <= INPUT_NORMAL_LAST) ||
                        (index >= INPUT_TANGENT && index <= INPUT_TANGENT_LAST);
        sees |= live[r] && (tape_is(t, r, OP_INPUT) ? !is_frame : op_shapes_surface(tape_at(t, r)->op));
    }
    free(live);
    return sees;
}

unsigned code_traits(const diagnose_input *input) {
    traced code;
    unsigned traits = MAY_TAKE_DIFFERENCES | MAY_USE_FACES;
    if (trace_code(input, &code)) {
        if (!sees_surface(&code))
            traits = IGNORES_SURFACE;
        else if (!tape_may_take_differences(code.tape, code.position, code.normal))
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
