/* Packing and bit fields, from sections 8.4 and 8.8 of the GLSL 4.50 specification. They are spelled out in plain
 * integer operations, so that a printed tape needs no extension. */
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

#include "shader/tape/tracer.h"

static ref with(tape *t, tape_op op, ref x, uint32_t bits) {
    return tape_binary(t, op, x, tape_constant(t, TYPE_INT, (word){.u = bits}));
}

static ref field(tape *t, ref x, uint32_t first, uint32_t count, bool is_signed) {
    return with(t, is_signed ? OP_SHIFT_SIGNED : OP_SHIFT_RIGHT, with(t, OP_SHIFT_LEFT, x, 32 - first - count),
                32 - count);
}

static ref either(tape *t, ref a, ref b) { return tape_binary(t, OP_BIT_OR, a, b); }

/* A half has a sign, 5 bits of exponent biased by 15, and 10 of fraction. A float's bias is 112 more. */
enum { HALF_REBIAS = 112u << 23, HALF_INFINITY = 0x7C00, HALF_LEAST_NORMAL = 0x400, HALF_SHIFT = 13 };

static ref from_half(tape *t, ref half) {
    ref size = with(t, OP_BIT_AND, half, 0x7FFF), moved = with(t, OP_SHIFT_LEFT, size, HALF_SHIFT);
    ref normal = with(t, OP_INT_ADD, moved, HALF_REBIAS), special = with(t, OP_BIT_OR, moved, 0x7F800000);
    ref large = tape_select(t, with(t, OP_INT_LESS, size, HALF_INFINITY), normal, special);
    ref tiny = tape_mul(t, tape_unary(t, OP_FROM_INT, size), tape_float(t, 0x1p-24));
    ref plain = tape_unary(t, OP_FROM_BITS, large);
    ref magnitude = tape_select(t, with(t, OP_INT_LESS, size, HALF_LEAST_NORMAL), tiny, plain);
    return tape_select(t, with(t, OP_SAME, field(t, half, 15, 1, false), 0), magnitude,
                       tape_unary(t, OP_NEG, magnitude));
}

/* To the nearest, and ties to even. */
static ref to_half(tape *t, ref x) {
    ref bits = tape_unary(t, OP_TO_BITS, x), size = with(t, OP_BIT_AND, bits, 0x7FFFFFFF);
    ref odd = field(t, size, HALF_SHIFT, 1, false), rounded = tape_binary(t, OP_INT_ADD, size, odd);
    ref normal = with(t, OP_SHIFT_RIGHT, with(t, OP_INT_SUB, rounded, HALF_REBIAS - 0xFFF), HALF_SHIFT);
    ref steps = tape_mul(t, tape_unary(t, OP_FROM_BITS, size), tape_float(t, 0x1p24));
    ref tiny = tape_unary(t, OP_TO_INT, tape_unary(t, OP_ROUND, steps));
    ref finite =
        tape_select(t, with(t, OP_INT_LESS, size, HALF_REBIAS + (HALF_LEAST_NORMAL << HALF_SHIFT)), tiny, normal);
    ref held = tape_select(t, with(t, OP_INT_LESS, finite, HALF_INFINITY), finite, tape_int(t, HALF_INFINITY));
    return either(t, held, with(t, OP_BIT_AND, with(t, OP_SHIFT_RIGHT, bits, 16), 0x8000));
}

typedef enum { PACKED_UNORM, PACKED_SNORM, PACKED_HALF } packed_kind;

static const struct packing {
    uint32_t pack, unpack, bits;
    packed_kind kind;
} packings[] = {
    {GLSLstd450PackUnorm2x16, GLSLstd450UnpackUnorm2x16, 16, PACKED_UNORM},
    {GLSLstd450PackSnorm2x16, GLSLstd450UnpackSnorm2x16, 16, PACKED_SNORM},
    {GLSLstd450PackUnorm4x8, GLSLstd450UnpackUnorm4x8, 8, PACKED_UNORM},
    {GLSLstd450PackSnorm4x8, GLSLstd450UnpackSnorm4x8, 8, PACKED_SNORM},
    {GLSLstd450PackHalf2x16, GLSLstd450UnpackHalf2x16, 16, PACKED_HALF},
};

static ref full_scale(tape *t, const struct packing *how) {
    return tape_float(t, (1u << (how->bits - (how->kind == PACKED_SNORM))) - 1);
}

static ref pack(tape *t, const struct packing *how, value from) {
    ref all = tape_int(t, 0), least = tape_float(t, how->kind == PACKED_SNORM ? -1 : 0), most = tape_float(t, 1);
    for (uint32_t i = 0; i < 32 / how->bits; i++) {
        ref held = tape_min(t, tape_max(t, value_at(from, i), least), most);
        ref whole = how->kind == PACKED_HALF
                        ? to_half(t, value_at(from, i))
                        : tape_unary(t, OP_TO_INT, tape_unary(t, OP_ROUND, tape_mul(t, held, full_scale(t, how))));
        all = either(t, all, with(t, OP_SHIFT_LEFT, field(t, whole, 0, how->bits, false), i * how->bits));
    }
    return all;
}

static ref unpack(tape *t, const struct packing *how, ref from, uint32_t i) {
    ref whole = field(t, from, i * how->bits % 32, how->bits, how->kind == PACKED_SNORM);
    if (how->kind == PACKED_HALF)
        return from_half(t, whole);
    ref share = tape_unary(t, OP_FROM_INT, whole);
    share = tape_div(t, share, full_scale(t, how));
    return tape_max(t, share, tape_float(t, -1));
}

static ref count_ones(tape *t, ref x) {
    static const uint32_t masks[] = {0x55555555, 0x33333333, 0x0F0F0F0F, 0x00FF00FF, 0x0000FFFF};
    for (uint32_t i = 0; i < COUNT_OF(masks); i++) {
        ref low = with(t, OP_BIT_AND, x, masks[i]);
        x = tape_binary(t, OP_INT_ADD, low, with(t, OP_BIT_AND, with(t, OP_SHIFT_RIGHT, x, 1u << i), masks[i]));
    }
    return x;
}

/* -1 when there is none. */
static ref highest_one(tape *t, ref x) {
    for (uint32_t shift = 1; shift < 32; shift *= 2)
        x = either(t, x, with(t, OP_SHIFT_RIGHT, x, shift));
    return with(t, OP_INT_SUB, count_ones(t, x), 1);
}

static bool bit_function(tape *t, uint32_t function, ref a, ref b, ref *out) {
    switch (function) {
    case GLSLstd450FindUMsb: *out = highest_one(t, a); return true;
    case GLSLstd450FindSMsb:
        *out = highest_one(t, tape_binary(t, OP_BIT_XOR, a, with(t, OP_SHIFT_SIGNED, a, 31)));
        return true;
    case GLSLstd450FindILsb:
        *out = highest_one(t, tape_binary(t, OP_BIT_AND, a, tape_binary(t, OP_INT_SUB, tape_int(t, 0), a)));
        return true;
    case GLSLstd450Ldexp: *out = tape_mul(t, a, tape_unary(t, OP_EXP2, tape_unary(t, OP_FROM_INT, b))); return true;
    default: return false;
    }
}

bool trace_bit_builtin(tracer *tr, instruction in, value out, ref *memory) {
    tape *t = tr->tape;
    uint32_t function = instruction_word(in, 4);
    value a = tracer_operand(tr, in, FIRST_ARGUMENT), b = tracer_operand(tr, in, FIRST_ARGUMENT + 1);
    if (function == GLSLstd450Frexp) {
        ref unknown = tape_unknown(t, "norma cannot follow frexp; use log2 and floor");
        trace_store(tr, tracer_pointer(tr, instruction_word(in, FIRST_ARGUMENT + 1)),
                    (value){(ref[]){unknown, unknown, unknown, unknown}, 4}, memory);
    }
    for (const struct packing *how = packings; how < packings + COUNT_OF(packings); how++) {
        if (function != how->pack && function != how->unpack)
            continue;
        for (uint32_t i = 0; i < out.count; i++)
            out.scalars[i] = function == how->pack ? pack(t, how, a) : unpack(t, how, value_at(a, 0), i);
        return true;
    }
    for (size_t i = 0; i < out.count; i++)
        if (!bit_function(t, function, value_at(a, i), value_at(b, i), &out.scalars[i]))
            return false;
    return true;
}

/* `count` ones, from 0 to 32, which one shift cannot give. */
static ref low_ones(tape *t, ref count) {
    ref below = with(t, OP_INT_SUB, tape_binary(t, OP_SHIFT_LEFT, tape_int(t, 1), count), 1);
    return tape_select(t, with(t, OP_INT_LESS, count, 32), below, tape_int(t, -1));
}

static ref extract(tape *t, ref x, ref first, ref count, bool is_signed) {
    ref mask = low_ones(t, count), bits = tape_binary(t, OP_BIT_AND, tape_binary(t, OP_SHIFT_RIGHT, x, first), mask);
    ref spare = tape_binary(t, OP_INT_SUB, tape_int(t, 32), count);
    return is_signed ? tape_binary(t, OP_SHIFT_SIGNED, tape_binary(t, OP_SHIFT_LEFT, bits, spare), spare) : bits;
}

static ref insert(tape *t, ref base, ref bits, ref first, ref count) {
    ref mask = tape_binary(t, OP_SHIFT_LEFT, low_ones(t, count), first);
    ref changed = tape_binary(t, OP_BIT_XOR, base, tape_binary(t, OP_SHIFT_LEFT, bits, first));
    return tape_binary(t, OP_BIT_XOR, base, tape_binary(t, OP_BIT_AND, changed, mask));
}

static ref reverse(tape *t, ref x) {
    ref all = tape_int(t, 0);
    for (uint32_t i = 0; i < 32; i++)
        all = either(t, all, with(t, OP_SHIFT_LEFT, field(t, x, i, 1, false), 31 - i));
    return all;
}

bool trace_bit_field(tracer *tr, instruction in, value out) {
    tape *t = tr->tape;
    if (in.opcode < SpvOpBitFieldInsert || in.opcode > SpvOpBitCount)
        return false;
    for (size_t i = 0; i < out.count; i++) {
        ref x[4];
        for (size_t k = 0; k < 4; k++)
            x[k] = value_at(tracer_operand(tr, in, 3 + k), i);
        out.scalars[i] = in.opcode == SpvOpBitFieldInsert ? insert(t, x[0], x[1], x[2], x[3])
                         : in.opcode == SpvOpBitReverse   ? reverse(t, x[0])
                         : in.opcode == SpvOpBitCount
                             ? count_ones(t, x[0])
                             : extract(t, x[0], x[1], x[2], in.opcode == SpvOpBitFieldSExtract);
    }
    return true;
}
