/* GLSL's built-in functions, from their definitions in chapter 8 of the GLSL 3.30 specification. */
#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "shader/tape/tracer.h"

static const tape_op direct[GLSLstd450Count] = {
    [GLSLstd450Floor] = OP_FLOOR, [GLSLstd450Round] = OP_ROUND,      [GLSLstd450RoundEven] = OP_ROUND,
    [GLSLstd450Sin] = OP_SIN,     [GLSLstd450Cos] = OP_COS,          [GLSLstd450Tan] = OP_TAN,
    [GLSLstd450Asin] = OP_ASIN,   [GLSLstd450Acos] = OP_ACOS,        [GLSLstd450Atan] = OP_ATAN,
    [GLSLstd450Atan2] = OP_ATAN2, [GLSLstd450Sinh] = OP_SINH,        [GLSLstd450Cosh] = OP_COSH,
    [GLSLstd450Tanh] = OP_TANH,   [GLSLstd450Pow] = OP_POW,          [GLSLstd450Exp] = OP_EXP,
    [GLSLstd450Log] = OP_LOG,     [GLSLstd450Exp2] = OP_EXP2,        [GLSLstd450Log2] = OP_LOG2,
    [GLSLstd450Sqrt] = OP_SQRT,   [GLSLstd450InverseSqrt] = OP_RSQRT};

static ref negate(tape *t, ref x) { return tape_unary(t, OP_NEG, x); }

static ref smoothstep(tape *t, ref from, ref to, ref x) {
    ref s = tape_clamp(t, tape_div(t, tape_sub(t, x, from), tape_sub(t, to, from)), 0, tape_float(t, 1));
    return tape_mul(t, s, tape_mul(t, s, tape_sub(t, tape_float(t, 3), tape_mul(t, tape_float(t, 2), s))));
}

/* log(x + sqrt(x x + offset)) */
static ref inverse_hyperbolic(tape *t, ref x, double offset) {
    ref root = tape_unary(t, OP_SQRT, tape_sum(t, tape_mul(t, x, x), tape_float(t, offset)));
    return tape_unary(t, OP_LOG, tape_sum(t, x, root));
}

static bool float_function(tape *t, uint32_t function, ref a, ref b, ref c, ref *out) {
    ref one = tape_float(t, 1);
    switch (function) {
    case GLSLstd450FAbs: *out = tape_select(t, tape_less(t, a, 0), negate(t, a), a); break;
    case GLSLstd450FSign:
        *out = tape_select(t, tape_less(t, a, 0), negate(t, one), tape_select(t, tape_less(t, 0, a), one, 0));
        break;
    case GLSLstd450Ceil: *out = negate(t, tape_unary(t, OP_FLOOR, negate(t, a))); break;
    case GLSLstd450Trunc: *out = trace_truncate(t, a); break;
    case GLSLstd450Modf: *out = tape_sub(t, a, trace_truncate(t, a)); break;
    case GLSLstd450Fract: *out = tape_sub(t, a, tape_unary(t, OP_FLOOR, a)); break;
    case GLSLstd450Radians: *out = tape_mul(t, a, tape_float(t, M_PI / 180)); break;
    case GLSLstd450Degrees: *out = tape_mul(t, a, tape_float(t, 180 / M_PI)); break;
    case GLSLstd450Asinh: {
        ref below = tape_less(t, a, 0), magnitude = inverse_hyperbolic(t, tape_select(t, below, negate(t, a), a), 1);
        *out = tape_select(t, below, negate(t, magnitude), magnitude);
        break;
    }
    case GLSLstd450Acosh: *out = inverse_hyperbolic(t, a, -1); break;
    case GLSLstd450Atanh: {
        ref above = tape_sum(t, one, a), ratio = tape_div(t, above, tape_sub(t, one, a));
        *out = tape_mul(t, tape_unary(t, OP_LOG, ratio), tape_float(t, 0.5));
        break;
    }
    case GLSLstd450FMin: *out = tape_min(t, a, b); break;
    case GLSLstd450FMax: *out = tape_max(t, a, b); break;
    case GLSLstd450FClamp: *out = tape_clamp(t, a, b, c); break;
    case GLSLstd450FMix: {
        ref kept = tape_mul(t, a, tape_sub(t, one, c));
        *out = tape_sum(t, kept, tape_mul(t, b, c));
        break;
    }
    case GLSLstd450Step: *out = tape_select(t, tape_less(t, b, a), 0, one); break;
    case GLSLstd450SmoothStep: *out = smoothstep(t, a, b, c); break;
    case GLSLstd450Fma: *out = tape_sum(t, tape_mul(t, a, b), c); break;
    default:
        if (function >= GLSLstd450Count || !direct[function])
            return false;
        *out = tape_binary(t, direct[function], a, b);
    }
    return true;
}

static ref integer_min(tape *t, tape_op less, ref a, ref b) { return tape_select(t, tape_binary(t, less, a, b), a, b); }
static ref integer_max(tape *t, tape_op less, ref a, ref b) { return tape_select(t, tape_binary(t, less, a, b), b, a); }

static bool integer_function(tape *t, uint32_t function, ref a, ref b, ref c, ref *out) {
    bool is_unsigned = function == GLSLstd450UMin || function == GLSLstd450UMax || function == GLSLstd450UClamp;
    tape_op less = is_unsigned ? OP_UINT_LESS : OP_INT_LESS;
    switch (function) {
    case GLSLstd450SAbs: *out = integer_max(t, less, a, tape_binary(t, OP_INT_SUB, tape_int(t, 0), a)); return true;
    case GLSLstd450SSign:
        *out = integer_min(t, less, integer_max(t, less, a, tape_int(t, -1)), tape_int(t, 1));
        return true;
    case GLSLstd450SMin:
    case GLSLstd450UMin: *out = integer_min(t, less, a, b); return true;
    case GLSLstd450SMax:
    case GLSLstd450UMax: *out = integer_max(t, less, a, b); return true;
    case GLSLstd450SClamp:
    case GLSLstd450UClamp: *out = integer_min(t, less, integer_max(t, less, a, b), c); return true;
    default: return false;
    }
}

/* The determinant of the rows and columns whose bits are set, by expansion along the first column. */
static ref minor_of(tape *t, value matrix, size_t size, unsigned rows, unsigned columns) {
    if (!columns)
        return tape_float(t, 1);
    size_t column = (size_t)__builtin_ctz(columns), terms = 0;
    ref sum = 0;
    for (size_t row = 0; row < size; row++) {
        if (!(rows >> row & 1))
            continue;
        ref rest = minor_of(t, matrix, size, rows & ~(1u << row), columns & (columns - 1));
        ref term = tape_mul(t, value_at(matrix, column * size + row), rest);
        sum = !terms ? term : tape_binary(t, terms % 2 ? OP_SUB : OP_ADD, sum, term);
        terms++;
    }
    return sum;
}

static ref inverse_element(tape *t, value matrix, size_t size, size_t index) {
    unsigned all = (1u << size) - 1;
    size_t row = index % size, column = index / size % size;
    ref minor = minor_of(t, matrix, size, all & ~(1u << column), all & ~(1u << row));
    ref cofactor = (row + column) % 2 ? negate(t, minor) : minor;
    return tape_div(t, cofactor, minor_of(t, matrix, size, all, all));
}

ref tape_determinant(tape *t, const ref *matrix, size_t side) {
    return minor_of(t, (value){(ref *)matrix, side * side}, side, (1u << side) - 1, (1u << side) - 1);
}

ref tape_inverse_element(tape *t, const ref *matrix, size_t side, size_t index) {
    return inverse_element(t, (value){(ref *)matrix, side * side}, side, index);
}

static ref refract(tape *t, ref incident, ref normal, ref cosine, ref eta) {
    ref one = tape_float(t, 1), sine_squared = tape_sub(t, one, tape_mul(t, cosine, cosine));
    ref k = tape_sub(t, one, tape_mul(t, eta, tape_mul(t, eta, sine_squared)));
    ref bent = tape_mul(t, eta, cosine), along = tape_sum(t, bent, tape_unary(t, OP_SQRT, k));
    ref through = tape_mul(t, eta, incident), result = tape_sub(t, through, tape_mul(t, along, normal));
    return tape_select(t, tape_less(t, k, 0), 0, result);
}

/* Element `i` of a function of whole vectors or matrices. */
static bool geometric_function(tracer *tr, instruction in, const value arguments[3], size_t i, ref *out) {
    tape *t = tr->tape;
    ref a[4], b[4], c[4], crossed[3];
    size_t n = arguments[0].count >= 1 && arguments[0].count <= 4 ? arguments[0].count : 4;
    for (size_t k = 0; k < 4; k++) {
        a[k] = value_at(arguments[0], k);
        b[k] = value_at(arguments[1], k);
        c[k] = value_at(arguments[2], k);
    }
    size_t size = tracer_rows(tr, instruction_word(in, FIRST_ARGUMENT)), k = i % 4;
    switch (instruction_word(in, 4)) {
    case GLSLstd450Distance:
        for (size_t j = 0; j < n; j++)
            a[j] = tape_sub(t, a[j], b[j]);
        /* fall through */
    case GLSLstd450Length: *out = tape_unary(t, OP_SQRT, tape_dot(t, a, a, n)); return true;
    case GLSLstd450Normalize: *out = tape_mul(t, a[k], tape_unary(t, OP_RSQRT, tape_dot(t, a, a, n))); return true;
    case GLSLstd450Cross:
        tape_cross(t, a, b, crossed);
        *out = crossed[i % 3];
        return true;
    case GLSLstd450FaceForward: {
        ref facing = tape_less(t, tape_dot(t, c, b, n), 0);
        *out = tape_select(t, facing, a[k], negate(t, a[k]));
        return true;
    }
    case GLSLstd450Reflect: {
        ref along = tape_mul(t, tape_dot(t, b, a, n), b[k]);
        *out = tape_sub(t, a[k], tape_mul(t, tape_float(t, 2), along));
        return true;
    }
    case GLSLstd450Refract: *out = refract(t, a[k], b[k], tape_dot(t, b, a, n), c[0]); return true;
    case GLSLstd450Determinant: *out = minor_of(t, arguments[0], size, (1u << size) - 1, (1u << size) - 1); return true;
    case GLSLstd450MatrixInverse: *out = inverse_element(t, arguments[0], size, i); return true;
    default: return false;
    }
}

static void write_whole_parts(tracer *tr, instruction in, value from, ref *memory) {
    ref parts[4];
    for (size_t i = 0; i < 4; i++)
        parts[i] = trace_truncate(tr->tape, value_at(from, i));
    trace_store(tr, tracer_pointer(tr, instruction_word(in, FIRST_ARGUMENT + 1)), (value){parts, 4}, memory);
}

bool trace_builtin(tracer *tr, instruction in, value out, ref *memory) {
    uint32_t function = instruction_word(in, 4);
    value arguments[3];
    for (size_t k = 0; k < 3; k++)
        arguments[k] = tracer_operand(tr, in, FIRST_ARGUMENT + k);
    if (function == GLSLstd450Modf)
        write_whole_parts(tr, in, arguments[0], memory);
    if (function == GLSLstd450ModfStruct) { /* newer glslang's modf: the fractions, then the whole parts */
        for (size_t i = 0, half = out.count / 2; i < half; i++) {
            out.scalars[half + i] = trace_truncate(tr->tape, value_at(arguments[0], i));
            out.scalars[i] = tape_binary(tr->tape, OP_SUB, value_at(arguments[0], i), out.scalars[half + i]);
        }
        return true;
    }
    for (size_t i = 0; i < out.count; i++) {
        ref a = value_at(arguments[0], i), b = value_at(arguments[1], i), c = value_at(arguments[2], i);
        ref *result = &out.scalars[i];
        if (!float_function(tr->tape, function, a, b, c, result) &&
            !integer_function(tr->tape, function, a, b, c, result) && !geometric_function(tr, in, arguments, i, result))
            return false;
    }
    return true;
}
