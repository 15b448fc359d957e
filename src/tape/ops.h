/* Every operation of the tape, stated once. Folding, evaluating and printing are all made from these tables. */
#pragma once

/* Operations with derivatives. X(id, GLSL, operands, value, slope along a, slope along b, whether a slope can be
 * infinite). In the formulas a and b are the operands and r is the value, all fp64; the twin rounds the value. */
#define SMOOTH_OPS(X)                                                                                                  \
    X(ADD, "A + B", 2, a + b, 1, 1, false)                                                                             \
    X(SUB, "A - B", 2, a - b, 1, -1, false)                                                                            \
    X(MUL, "A * B", 2, (a) * (b), b, a, false)                                                                         \
    X(DIV, "A / B", 2, a / b, 1 / b, -r / b, true)                                                                     \
    X(NEG, "-A", 1, -a, -1, 0, false)                                                                                  \
    X(SQRT, "sqrt(A)", 1, sqrt(a), 0.5 / r, 0, true)                                                                   \
    X(RSQRT, "inversesqrt(A)", 1, 1 / sqrt(a), -0.5 * r / a, 0, true)                                                  \
    X(SIN, "sin(A)", 1, sin(a), cos(a), 0, false)                                                                      \
    X(COS, "cos(A)", 1, cos(a), -sin(a), 0, false)                                                                     \
    X(TAN, "tan(A)", 1, tan(a), 1 + r * r, 0, false)                                                                   \
    X(ASIN, "asin(A)", 1, asin(a), 1 / sqrt(1 - a * a), 0, true)                                                       \
    X(ACOS, "acos(A)", 1, acos(a), -1 / sqrt(1 - a * a), 0, true)                                                      \
    X(ATAN, "atan(A)", 1, atan(a), 1 / (1 + a * a), 0, false)                                                          \
    X(ATAN2, "atan(A, B)", 2, atan2(a, b), b / (a * a + b * b), -a / (a * a + b * b), true)                            \
    X(SINH, "sinh(A)", 1, sinh(a), cosh(a), 0, false)                                                                  \
    X(COSH, "cosh(A)", 1, cosh(a), sinh(a), 0, false)                                                                  \
    X(TANH, "tanh(A)", 1, tanh(a), 1 - r * r, 0, false)                                                                \
    X(EXP, "exp(A)", 1, exp(a), r, 0, false)                                                                           \
    X(LOG, "log(A)", 1, log(a), 1 / a, 0, true)                                                                        \
    X(EXP2, "exp2(A)", 1, exp2(a), (M_LN2) * (r), 0, false)                                                            \
    X(LOG2, "log2(A)", 1, log2(a), M_LOG2E / a, 0, true)                                                               \
    X(POW, "pow(A, B)", 2, pow(a, b), (b)*pow(a, b - 1), log(a + 1e-300) * r, true)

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
