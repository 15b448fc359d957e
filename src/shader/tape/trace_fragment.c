/* What only a fragment shader does: derivatives across the screen, and lookups that the tape cannot make. */
#include <spirv/unified1/spirv.h>

#include "shader/tape/tracer.h"

bool trace_placeholder(tracer *tr, instruction in, uint32_t argument, value out) {
    tape *t = tr->tape;
    value from = tracer_value(tr, argument);
    bool from_floats = module_at(tr->module, argument)->kind == SCALAR_FLOAT;
    bool to_floats = module_at(tr->module, instruction_word(in, 2))->kind == SCALAR_FLOAT;
    const bool is_size = !to_floats && in.opcode >= SpvOpImageQueryFormat;
    for (size_t k = 0; from_floats && from.count == 3 && out.count == 4 && k < 3; k++)
        LIST_ADD(t->placeholder_directions, from.scalars[k]);
    for (size_t i = 0; i < out.count; i++) {
        /* Any weights will do, so long as no two components mix their arguments alike. */
        ref angle = tape_float(t, (double)(i + in.opcode));
        for (size_t k = 0; from_floats && k < from.count; k++)
            angle =
                tape_sum(t, angle, tape_mul(t, from.scalars[k], tape_float(t, 1 / (1 + 0.7 * (double)((i + k) % 4)))));
        ref wave = tape_mul(t, tape_unary(t, OP_SIN, angle), tape_float(t, 0.25));
        ref made = to_floats ? tape_sum(t, wave, tape_float(t, 0.5)) : tape_float(t, 1);
        /* What rests on a constant would be folded, and no longer be seen to rest on the lookup. */
        if (!is_size && tape_is(t, made, OP_CONSTANT))
            made = tape_watch(t, made);
        if (!is_size)
            LIST_ADD(t->placeholder_values, made);
        out.scalars[i] = to_floats ? made : tape_unary(t, OP_TO_INT, made);
    }
    return true;
}

static ref magnitude(tape *t, ref x) { return tape_max(t, x, tape_unary(t, OP_NEG, x)); }

bool trace_screen_derivative(tracer *tr, instruction in, value out) {
    tape *t = tr->tape;
    if (in.opcode < SpvOpDPdx || in.opcode > SpvOpFwidthCoarse)
        return false;
    enum { ALONG_X, ALONG_Y, WIDTH } which = (in.opcode - SpvOpDPdx) % 3; /* plain, fine and coarse follow in threes */
    value of = tracer_operand(tr, in, 3);
    for (size_t i = 0; i < out.count; i++) {
        ref rate = tape_screen_derivative(t, value_at(of, i), which == ALONG_Y);
        if (which == WIDTH) {
            rate = magnitude(t, rate);
            rate = tape_sum(t, rate, magnitude(t, tape_screen_derivative(t, value_at(of, i), ALONG_Y)));
        }
        out.scalars[i] = rate;
    }
    return true;
}
