/* Every operation of the tape, stated once. Folding, evaluating and printing are all made from these tables. */
#pragma once

/* Operations with derivatives. X(id, GLSL, operands, value, slope along a, slope along b, whether a slope can be
 * infinite). In the formulas a and b are the operands and r is the value, all fp64; the fp32 result is r rounded.
 *
 * The slopes are the only statement of each derivative rule. They are written in the D_ macros, which evaluate.c
 * defines as arithmetic and differentiate.c as more tape. D_POSITIVE(x, least) marks what may be 0 where the slope is
 * infinite: printed code adds `least` to it, so that a flat argument gives a slope of zero rather than NaN. */
#define SMOOTH_OPS(X)                                                                                                  \
    X(ADD, "A + B", 2, a + b, D_IS(1), D_IS(1), false)                                                                 \
    X(SUB, "A - B", 2, a - b, D_IS(1), D_IS(-1), false)                                                                \
    X(MUL, "A * B", 2, (a) * (b), b, a, false)                                                                         \
    X(DIV, "A / B", 2, a / b, D_DIV(D_IS(1), b), D_NEG(D_DIV(r, b)), true)                                             \
    X(NEG, "-A", 1, -a, D_IS(-1), D_IS(0), false)                                                                      \
    X(SQRT, "sqrt(A)", 1, sqrt(a), D_DIV(D_IS(0.5), D_POSITIVE(r, 1e-12)), D_IS(0), true)                              \
    X(RSQRT, "inversesqrt(A)", 1, 1 / sqrt(a), D_MUL(D_IS(-0.5), D_DIV(r, a)), D_IS(0), true)                          \
    X(SIN, "sin(A)", 1, sin(a), D_CALL(COS, cos, a), D_IS(0), false)                                                   \
    X(COS, "cos(A)", 1, cos(a), D_NEG(D_CALL(SIN, sin, a)), D_IS(0), false)                                            \
    X(TAN, "tan(A)", 1, tan(a), D_ADD(D_IS(1), D_MUL(r, r)), D_IS(0), false)                                           \
    X(ASIN, "asin(A)", 1, asin(a), D_DIV(D_IS(1), D_COSINE_OF_ARCSINE), D_IS(0), true)                                 \
    X(ACOS, "acos(A)", 1, acos(a), D_DIV(D_IS(-1), D_COSINE_OF_ARCSINE), D_IS(0), true)                                \
    X(ATAN, "atan(A)", 1, atan(a), D_DIV(D_IS(1), D_ADD(D_IS(1), D_MUL(a, a))), D_IS(0), false)                        \
    X(ATAN2, "atan(A, B)", 2, atan2(a, b), D_DIV(b, D_RADIUS_SQUARED), D_NEG(D_DIV(a, D_RADIUS_SQUARED)), true)        \
    X(SINH, "sinh(A)", 1, sinh(a), D_CALL(COSH, cosh, a), D_IS(0), false)                                              \
    X(COSH, "cosh(A)", 1, cosh(a), D_CALL(SINH, sinh, a), D_IS(0), false)                                              \
    X(TANH, "tanh(A)", 1, tanh(a), D_SUB(D_IS(1), D_MUL(r, r)), D_IS(0), false)                                        \
    X(EXP, "exp(A)", 1, exp(a), r, D_IS(0), false)                                                                     \
    X(LOG, "log(A)", 1, log(a), D_DIV(D_IS(1), a), D_IS(0), true)                                                      \
    X(EXP2, "exp2(A)", 1, exp2(a), D_MUL(D_IS(M_LN2), r), D_IS(0), false)                                              \
    X(LOG2, "log2(A)", 1, log2(a), D_DIV(D_IS(M_LOG2E), a), D_IS(0), true)                                             \
    X(POW, "pow(A, B)", 2, pow(a, b), D_MUL(b, D_POW(a, D_SUB(b, D_IS(1)))),                                           \
      D_MUL(r, D_CALL(LOG, log, D_ADD(a, D_IS(1e-37)))), true)

#define D_COSINE_OF_ARCSINE D_CALL(SQRT, sqrt, D_POSITIVE(D_SUB(D_IS(1), D_MUL(a, a)), 1e-24))
#define D_RADIUS_SQUARED D_POSITIVE(D_ADD(D_MUL(a, a), D_MUL(b, b)), 1e-30)

/* Operations whose derivative is zero, done in 32 bits only. X(id, GLSL, operands, type, member, value), where a and b
 * are `word`s. Integers are kept and printed as int. Results that GLSL leaves undefined are merely made safe. */
#define STEPPED_OPS(X)                                                                                                 \
    X(FLOOR, "floor(A)", 1, FLOAT, f, floorf(a.f))                                                                     \
    X(ROUND, "roundEven(A)", 1, FLOAT, f, nearbyintf(a.f))                                                             \
    X(LESS, "A < B", 2, BOOL, u, a.f < b.f)                                                                            \
    X(AT_MOST, "A <= B", 2, BOOL, u, a.f <= b.f)                                                                       \
    X(EQUAL, "A == B", 2, BOOL, u, a.f == b.f)                                                                         \
    X(NOT, "!A", 1, BOOL, u, !a.u)                                                                                     \
    X(AND, "A && B", 2, BOOL, u, (a.u) & (b.u))                                                                        \
    X(OR, "A || B", 2, BOOL, u, a.u | b.u)                                                                             \
    X(SAME, "A == B", 2, BOOL, u, a.u == b.u)                                                                          \
    X(INT_LESS, "A < B", 2, BOOL, u, a.i < b.i)                                                                        \
    X(UINT_LESS, "uint(A) < uint(B)", 2, BOOL, u, a.u < b.u)                                                           \
    X(INT_ADD, "A + B", 2, INT, u, a.u + b.u)                                                                          \
    X(INT_SUB, "A - B", 2, INT, u, a.u - b.u)                                                                          \
    X(INT_MUL, "A * B", 2, INT, u, (a.u) * (b.u))                                                                      \
    X(INT_DIV, "A / B", 2, INT, u, b.i ? (uint32_t)((int64_t)a.i / b.i) : 0)                                           \
    X(INT_MOD, "A % B", 2, INT, u, b.i ? (uint32_t)word_modulo(a.i, b.i) : 0)                                          \
    X(UINT_DIV, "int(uint(A) / uint(B))", 2, INT, u, b.u ? a.u / b.u : UINT32_MAX)                                     \
    X(UINT_MOD, "int(uint(A) % uint(B))", 2, INT, u, b.u ? a.u % b.u : UINT32_MAX)                                     \
    X(SHIFT_LEFT, "A << B", 2, INT, u, a.u << (b.u & 31))                                                              \
    X(SHIFT_RIGHT, "int(uint(A) >> B)", 2, INT, u, a.u >> (b.u & 31))                                                  \
    X(SHIFT_SIGNED, "A >> B", 2, INT, i, a.i >> (b.u & 31))                                                            \
    X(BIT_AND, "A & B", 2, INT, u, (a.u) & (b.u))                                                                      \
    X(BIT_OR, "A | B", 2, INT, u, a.u | b.u)                                                                           \
    X(BIT_XOR, "A ^ B", 2, INT, u, a.u ^ b.u)                                                                          \
    X(TO_INT, "int(A)", 1, INT, i, fabsf(a.f) < 0x1p31f ? (int32_t)a.f : INT32_MIN)                                    \
    X(TO_UINT, "int(uint(A))", 1, INT, u, fabsf(a.f) < 0x1p32f ? (uint32_t)(int64_t)a.f : 0)                           \
    X(FROM_INT, "float(A)", 1, FLOAT, f, (float)a.i)                                                                   \
    X(FROM_UINT, "float(uint(A))", 1, FLOAT, f, (float)a.u)                                                            \
    X(TO_BITS, "floatBitsToInt(A)", 1, INT, u, a.u)                                                                    \
    X(FROM_BITS, "intBitsToFloat(A)", 1, FLOAT, u, a.u)

#include <stdint.h>

typedef union {
    float f;
    int32_t i;
    uint32_t u;
} word;

/* GLSL leaves % undefined for negative operands; Mesa gives the divisor's sign. */
static inline int64_t word_modulo(int64_t a, int64_t b) { return (a % b + b) % b; }
