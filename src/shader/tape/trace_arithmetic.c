/* GLSL's operators, as scalar operations. Sums are ordered as Mesa orders them, so that fp32 rounds alike. */
#include <math.h>
#include <spirv/unified1/spirv.h>

#include "shader/tape/tracer.h"

enum { SWAPPED = 1, NEGATED = 2 };

static const struct {
    uint32_t opcode;
    tape_op op;
    unsigned changes;
} direct[] = {
    {SpvOpFAdd, OP_ADD, 0},
    {SpvOpFSub, OP_SUB, 0},
    {SpvOpFMul, OP_MUL, 0},
    {SpvOpVectorTimesScalar, OP_MUL, 0},
    {SpvOpMatrixTimesScalar, OP_MUL, 0},
    {SpvOpFDiv, OP_DIV, 0},
    {SpvOpFNegate, OP_NEG, 0},
    {SpvOpFOrdLessThan, OP_LESS, 0},
    {SpvOpFOrdGreaterThan, OP_LESS, SWAPPED},
    {SpvOpFOrdLessThanEqual, OP_AT_MOST, 0},
    {SpvOpFOrdGreaterThanEqual, OP_AT_MOST, SWAPPED},
    {SpvOpFOrdEqual, OP_EQUAL, 0},
    {SpvOpFOrdNotEqual, OP_EQUAL, NEGATED},
    {SpvOpFUnordNotEqual, OP_EQUAL, NEGATED},
    {SpvOpLogicalNot, OP_NOT, 0},
    {SpvOpLogicalAnd, OP_AND, 0},
    {SpvOpLogicalOr, OP_OR, 0},
    {SpvOpLogicalEqual, OP_SAME, 0},
    {SpvOpLogicalNotEqual, OP_SAME, NEGATED},
    {SpvOpIEqual, OP_SAME, 0},
    {SpvOpINotEqual, OP_SAME, NEGATED},
    {SpvOpSLessThan, OP_INT_LESS, 0},
    {SpvOpSGreaterThan, OP_INT_LESS, SWAPPED},
    {SpvOpSLessThanEqual, OP_INT_LESS, SWAPPED | NEGATED},
    {SpvOpSGreaterThanEqual, OP_INT_LESS, NEGATED},
    {SpvOpULessThan, OP_UINT_LESS, 0},
    {SpvOpUGreaterThan, OP_UINT_LESS, SWAPPED},
    {SpvOpULessThanEqual, OP_UINT_LESS, SWAPPED | NEGATED},
    {SpvOpUGreaterThanEqual, OP_UINT_LESS, NEGATED},
    {SpvOpIAdd, OP_INT_ADD, 0},
    {SpvOpISub, OP_INT_SUB, 0},
    {SpvOpIMul, OP_INT_MUL, 0},
    {SpvOpSDiv, OP_INT_DIV, 0},
    {SpvOpSMod, OP_INT_MOD, 0},
    {SpvOpUDiv, OP_UINT_DIV, 0},
    {SpvOpUMod, OP_UINT_MOD, 0},
    {SpvOpShiftLeftLogical, OP_SHIFT_LEFT, 0},
    {SpvOpShiftRightLogical, OP_SHIFT_RIGHT, 0},
    {SpvOpShiftRightArithmetic, OP_SHIFT_SIGNED, 0},
    {SpvOpBitwiseAnd, OP_BIT_AND, 0},
    {SpvOpBitwiseOr, OP_BIT_OR, 0},
    {SpvOpBitwiseXor, OP_BIT_XOR, 0},
    {SpvOpConvertSToF, OP_FROM_INT, 0},
    {SpvOpConvertUToF, OP_FROM_UINT, 0},
};

ref trace_truncate(tape *t, ref x) {
    ref upwards = tape_unary(t, OP_NEG, tape_unary(t, OP_FLOOR, tape_unary(t, OP_NEG, x)));
    return tape_select(t, tape_less(t, x, 0), upwards, tape_unary(t, OP_FLOOR, x));
}

/* Going through floor lets the evaluator see when a conversion is a near tie. */
static ref to_integer(tape *t, tape_op op, ref x) {
    return tape_unary(t, op, tape_at(t, x)->smooth ? trace_truncate(t, x) : x);
}

static ref bit_cast(tracer *tr, instruction in, ref a) {
    bool from_float = module_at(tr->module, instruction_word(in, 3))->kind == SCALAR_FLOAT;
    bool to_float = module_at(tr->module, instruction_word(in, 2))->kind == SCALAR_FLOAT;
    return from_float == to_float ? a : tape_unary(tr->tape, to_float ? OP_FROM_BITS : OP_TO_BITS, a);
}

static bool component(tracer *tr, instruction in, ref a, ref b, ref c, ref *out) {
    tape *t = tr->tape;
    switch (in.opcode) {
    case SpvOpSelect: *out = tape_select(t, a, b, c); return true;
    case SpvOpFMod: *out = tape_sub(t, a, tape_mul(t, b, tape_unary(t, OP_FLOOR, tape_div(t, a, b)))); return true;
    case SpvOpSNegate: *out = tape_binary(t, OP_INT_SUB, tape_int(t, 0), a); return true;
    case SpvOpNot: *out = tape_binary(t, OP_BIT_XOR, a, tape_int(t, -1)); return true;
    case SpvOpConvertFToS: *out = to_integer(t, OP_TO_INT, a); return true;
    case SpvOpConvertFToU: *out = to_integer(t, OP_TO_UINT, a); return true;
    case SpvOpBitcast: *out = bit_cast(tr, in, a); return true;
    case SpvOpIsNan: *out = tape_unary(t, OP_NOT, tape_binary(t, OP_EQUAL, a, a)); return true;
    case SpvOpIsInf:
        *out = tape_binary(t, OP_EQUAL, tape_max(t, a, tape_unary(t, OP_NEG, a)), tape_float(t, INFINITY));
        return true;
    default: break;
    }
    for (size_t i = 0; i < COUNT_OF(direct); i++) {
        if (direct[i].opcode != in.opcode)
            continue;
        *out = direct[i].changes & SWAPPED ? tape_binary(t, direct[i].op, b, a) : tape_binary(t, direct[i].op, a, b);
        if (direct[i].changes & NEGATED)
            *out = tape_unary(t, OP_NOT, *out);
        return true;
    }
    return false;
}

/* Element `index` of the product of a matrix with `rows` rows and a vector or a matrix. */
static ref matrix_product(tape *t, value a, size_t rows, value b, size_t index) {
    size_t inner = a.count / rows, row = index % rows, column = index / rows;
    ref sum = tape_mul(t, value_at(a, row), value_at(b, column * inner));
    for (size_t k = 1; k < inner; k++)
        sum = tape_sum(t, sum, tape_mul(t, value_at(a, k * rows + row), value_at(b, column * inner + k)));
    if (b.count == inner && inner >= 3 && !tape_is(t, sum, OP_CONSTANT))
        LIST_ADD(t->row_products,
                 (tape_row_product){{value_at(a, row), value_at(a, rows + row), value_at(a, 2 * rows + row)},
                                    {value_at(b, 0), value_at(b, 1), value_at(b, 2)},
                                    sum});
    return sum;
}

static bool element(tracer *tr, instruction in, const value operands[3], size_t i, ref *out) {
    tape *t = tr->tape;
    value a = operands[0], b = operands[1];
    switch (in.opcode) {
    case SpvOpDot:
    case SpvOpVectorTimesMatrix:
        if (!a.count || (i + 1) * a.count > b.count)
            return false;
        size_t known = t->dots.count;
        *out = tape_dot(t, a.scalars, b.scalars + i * a.count, a.count);
        if (t->dots.count > known)
            t->dots.items[known].of_matrix = in.opcode != SpvOpDot;
        return true;
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
        *out = matrix_product(t, a, tracer_rows(tr, instruction_word(in, 3)), b, i);
        return true;
    case SpvOpOuterProduct: {
        size_t rows = tracer_rows(tr, instruction_word(in, 2));
        *out = tape_mul(t, value_at(a, i % rows), value_at(b, i / rows));
        return true;
    }
    case SpvOpTranspose: {
        size_t rows = tracer_rows(tr, instruction_word(in, 2));
        *out = value_at(a, i % rows * tracer_rows(tr, instruction_word(in, 3)) + i / rows);
        return true;
    }
    case SpvOpAny:
    case SpvOpAll:
        *out = value_at(a, 0);
        for (size_t k = 1; k < a.count; k++)
            *out = tape_binary(t, in.opcode == SpvOpAny ? OP_OR : OP_AND, *out, a.scalars[k]);
        return true;
    default: return component(tr, in, value_at(a, i), value_at(b, i), value_at(operands[2], i), out);
    }
}

bool trace_arithmetic(tracer *tr, instruction in, value out) {
    const value operands[3] = {tracer_operand(tr, in, 3), tracer_operand(tr, in, 4), tracer_operand(tr, in, 5)};
    for (size_t i = 0; i < out.count; i++)
        if (!element(tr, in, operands, i, &out.scalars[i]))
            return false;
    return out.count;
}
