/* Forward-mode automatic differentiation, interpreted. Each step of a plan is one operation on 128 points, written
 * as a loop that the compiler vectorises, so the cost of choosing the step is shared among them all.
 *
 * For r = f(a, b), a step computes r in fp32, and where an operand varies along the surface, also r in fp64 and dr =
 * df/da * da + df/db * db for both directions. ops.h states f and its two slopes, and the macros here expand that
 * table into a loop for each combination of varying operands. A floor or a comparison has no derivative, but flags
 * the points that lie so close to its jump that the caller should not trust theirs. */
#include "shader/tape/evaluate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__) && !defined(__clang__)
/* One copy of the loops for each instruction set, chosen as the program starts, calling glibc's vector maths. */
#define FOR_EACH_CPU __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#define VECTOR_FUNCTION __attribute__((simd("notinbranch"), const))
VECTOR_FUNCTION double sin(double), cos(double), exp(double), log(double), pow(double, double);
#else
#define FOR_EACH_CPU
#endif

#define INLINE static inline __attribute__((always_inline))
#define EACH_LANE for (int i = 0; i < LANES; i++)

/* The loops below take these as constants, so each combination compiles to code with no tests in it. */
INLINE double value_of(const lanes *from, bool smooth, int i) {
    return smooth ? from->value[i] : (double)from->fp32[i].f;
}
INLINE double slope_of(const lanes *from, bool smooth, int axis, int i) { return smooth ? from->slope[axis][i] : 0; }

/* Zero times infinity must not give NaN: sqrt(max(x, 0.0)) is flat where x < 0, and so is a saturated sigmoid. */
INLINE double chain(double factor, double slope, bool steep) {
    return steep && (slope == 0 || factor == 0) ? 0 : factor * slope;
}

#define D_IS(number) (number)
#define D_ADD(x, y) ((x) + (y))
#define D_SUB(x, y) ((x) - (y))
#define D_MUL(x, y) ((x) * (y))
#define D_DIV(x, y) ((x) / (y))
#define D_NEG(x) (-(x))
#define D_POW(x, y) pow(x, y)
#define D_CALL(id, function, x) function(x)
#define D_POSITIVE(x, least) (x)

#define DEFINE_SMOOTH(id, glsl, operands, formula, along_a, along_b, steep)                                            \
    INLINE void fp32_##id(lanes *restrict out, const lanes *x, const lanes *y) {                                       \
        EACH_LANE {                                                                                                    \
            double a = x->fp32[i].f, b = y->fp32[i].f;                                                                 \
            out->fp32[i].f = (float)(formula);                                                                         \
            (void)b;                                                                                                   \
        }                                                                                                              \
    }                                                                                                                  \
    INLINE void exact_##id(lanes *restrict out, const lanes *x, const lanes *y, uint32_t *restrict flags,              \
                           bool x_smooth, bool y_smooth) {                                                             \
        EACH_LANE {                                                                                                    \
            double a = value_of(x, x_smooth, i), b = value_of(y, y_smooth, i), r = (formula), d[2];                    \
            double by_a = x_smooth ? (along_a) : 0, by_b = y_smooth ? (along_b) : 0, fp32 = out->fp32[i].f;            \
            for (int axis = 0; axis < 2; axis++) {                                                                     \
                double from_a = chain(by_a, slope_of(x, x_smooth, axis, i), steep);                                    \
                double from_b = chain(by_b, slope_of(y, y_smooth, axis, i), steep);                                    \
                out->slope[axis][i] = d[axis] = x_smooth && y_smooth ? from_a + from_b : x_smooth ? from_a : from_b;   \
            }                                                                                                          \
            out->value[i] = fabs(d[0]) + fabs(d[1]) == 0 ? fp32 : r;                                                   \
            if (steep)                                                                                                 \
                flags[i] |= fabs(by_a) + fabs(by_b) < 1e30 ? 0 : LANE_NEAR_DISCONTINUITY;                              \
            (void)b;                                                                                                   \
        }                                                                                                              \
    }
SMOOTH_OPS(DEFINE_SMOOTH)

/* Waves need the sine and cosine of one angle, in fp32 and fp64, and two sweeps give all four: the fp64 angle is nearly
 * always within a short series of the fp32 one. Each sweep is a loop of its own, or the compiler would join them into a
 * call that it cannot vectorise. */
INLINE void compute_sin_cos(sin_cos *restrict out, const lanes *angle) {
    int far = 0;
    EACH_LANE out->fp32[0][i] = sin((double)angle->fp32[i].f);
    EACH_LANE out->fp32[1][i] = cos((double)angle->fp32[i].f);
    EACH_LANE {
        double gap = angle->value[i] - angle->fp32[i].f, square = gap * gap;
        double sine = gap * (1 - square * (1.0 / 6)), cosine = 1 - square * (0.5 - square * (1.0 / 24));
        out->exact[0][i] = out->fp32[0][i] * cosine + out->fp32[1][i] * sine;
        out->exact[1][i] = out->fp32[1][i] * cosine - out->fp32[0][i] * sine;
        far |= square < 1e-6 ? 0 : 1;
    }
    if (!far)
        return;
    EACH_LANE out->exact[0][i] = sin(angle->value[i]);
    EACH_LANE out->exact[1][i] = cos(angle->value[i]);
}

INLINE void read_sin_cos(lanes *restrict out, const lanes *angle, const sin_cos *from, bool cosine) {
    EACH_LANE out->fp32[i].f = (float)from->fp32[cosine][i];
    EACH_LANE {
        double rate = cosine ? -from->exact[0][i] : from->exact[1][i], fp32 = out->fp32[i].f,
               exact = from->exact[cosine][i];
        double along_t = out->slope[0][i] = rate * angle->slope[0][i],
               along_b = out->slope[1][i] = rate * angle->slope[1][i];
        out->value[i] = fabs(along_t) + fabs(along_b) == 0 ? fp32 : exact;
    }
}

INLINE void select_exact(lanes *restrict out, const lanes *when, const lanes *x, const lanes *y, bool x_smooth,
                         bool y_smooth) {
    EACH_LANE {
        bool first = when->fp32[i].u;
        double a = value_of(x, x_smooth, i), b = value_of(y, y_smooth, i);
        out->value[i] = first ? a : b;
        for (int axis = 0; axis < 2; axis++) {
            double da = slope_of(x, x_smooth, axis, i), db = slope_of(y, y_smooth, axis, i);
            out->slope[axis][i] = first ? da : db;
        }
    }
}

INLINE void run_select(lanes *restrict out, const lanes *when, const lanes *x, const lanes *y, const bool smooth[3]) {
    EACH_LANE {
        uint32_t a = x->fp32[i].u, b = y->fp32[i].u;
        out->fp32[i].u = when->fp32[i].u ? a : b;
    }
    if (smooth[1] && smooth[2])
        select_exact(out, when, x, y, true, true);
    else if (smooth[1])
        select_exact(out, when, x, y, true, false);
    else if (smooth[2])
        select_exact(out, when, x, y, false, true);
}

INLINE uint32_t tie_flag(double margin, double along_t, double along_b, double reach) {
    return fabs(margin) < reach * (fabs(along_t) + fabs(along_b)) ? LANE_NEAR_DISCONTINUITY : 0;
}

INLINE void flag_comparison(const lanes *x, const lanes *y, bool y_smooth, double reach, uint32_t *restrict flags) {
    EACH_LANE flags[i] |= tie_flag(x->value[i] - value_of(y, y_smooth, i), x->slope[0][i] - slope_of(y, y_smooth, 0, i),
                                   x->slope[1][i] - slope_of(y, y_smooth, 1, i), reach);
}

/* atan(y, x) jumps by a whole turn across the negative x axis, and the fp32 result decides on which side a point lies.
 */
static void follow_branch_cut(lanes *out, const lanes *y, const lanes *x, bool y_smooth, double reach,
                              uint32_t *flags) {
    EACH_LANE {
        out->value[i] += 2 * M_PI * nearbyint(((double)out->fp32[i].f - out->value[i]) / (2 * M_PI));
        if (y_smooth && x->fp32[i].f < 0)
            flags[i] |= tie_flag(y->value[i], y->slope[0][i], y->slope[1][i], reach);
    }
}

INLINE void flag_decision(evaluator *e, const plan_step *step, tape_op op, const lanes *x, const lanes *y,
                          double reach) {
    uint32_t *restrict flags = e->flags;
    const bool *smooth = step->operand_smooth;
    if (op == OP_FLOOR || op == OP_ROUND) {
        double shift = op == OP_ROUND ? 0.5 : 0;
        EACH_LANE flags[i] |=
            tie_flag(x->value[i] + shift - nearbyint(x->value[i] + shift), x->slope[0][i], x->slope[1][i], reach);
    } else if (op == OP_LESS || op == OP_AT_MOST || op == OP_EQUAL) {
        if (smooth[0] && smooth[1])
            flag_comparison(x, y, true, reach, flags);
        else
            flag_comparison(smooth[0] ? x : y, smooth[0] ? y : x, false, reach, flags);
    } else if (op == OP_TO_BITS) {
        EACH_LANE {
            if (fabs(x->slope[0][i]) + fabs(x->slope[1][i]) > 0) {
                flags[i] |= LANE_NO_DERIVATIVE;
                e->no_derivative_line = step->line;
            }
        }
    }
}

static void fetch_texels(lanes *out, const lanes *x, const lanes *y, const lanes *layer, const tape *t,
                         uint32_t detail) {
    EACH_LANE out->fp32[i] = tape_texel(t, detail, x->fp32[i].f, y->fp32[i].f, layer->fp32[i].f);
}

#define SMOOTH_CASE(id, x_smooth, y_smooth)                                                                            \
    case KERNEL(OP_##id, x_smooth, y_smooth):                                                                          \
        if ((OP_##id == OP_SIN || OP_##id == OP_COS) && (x_smooth)) {                                                  \
            if (!step->same_angle)                                                                                     \
                compute_sin_cos(&e->last_sin_cos, x);                                                                  \
            read_sin_cos(out, x, &e->last_sin_cos, OP_##id == OP_COS);                                                 \
            break;                                                                                                     \
        }                                                                                                              \
        fp32_##id(out, x, y);                                                                                          \
        if ((x_smooth) || (y_smooth))                                                                                  \
            exact_##id(out, x, y, e->flags, x_smooth, y_smooth);                                                       \
        if (OP_##id == OP_ATAN2 && ((x_smooth) || (y_smooth)))                                                         \
            follow_branch_cut(out, x, y, x_smooth, reach, e->flags);                                                   \
        break;

#define SMOOTH_CASES_1(id) SMOOTH_CASE(id, false, false) SMOOTH_CASE(id, true, false)
#define SMOOTH_CASES_2(id) SMOOTH_CASES_1(id) SMOOTH_CASE(id, false, true) SMOOTH_CASE(id, true, true)
#define SMOOTH_CASES(id, glsl, operands, ...) SMOOTH_CASES_##operands(id)

#define ANY_KERNEL(op)                                                                                                 \
    KERNEL(op, false, false) : case KERNEL(op, true, false) : case KERNEL(op, false, true) : case KERNEL(op, true, true)

#define STEPPED_CASES(id, glsl, operands, type, member, formula)                                                       \
    case ANY_KERNEL(OP_##id):                                                                                          \
        EACH_LANE {                                                                                                    \
            word a = x->fp32[i], b = y->fp32[i];                                                                       \
            out->fp32[i].member = (formula);                                                                           \
            (void)b;                                                                                                   \
        }                                                                                                              \
        if (step->operand_smooth[0] || step->operand_smooth[1])                                                        \
            flag_decision(e, step, OP_##id, x, y, reach);                                                              \
        break;

/* A step takes little longer than a mispredicted branch, so it gets just one. */
INLINE void run_step(evaluator *e, const plan_step *step, lanes *restrict out, const lanes *x, const lanes *y,
                     double reach) {
    switch (step->kernel) {
        SMOOTH_OPS(SMOOTH_CASES)
        STEPPED_OPS(STEPPED_CASES)
    case KERNEL(OP_CONSTANT, false, false): memcpy(out->fp32, x->fp32, sizeof out->fp32); break;
    case KERNEL(OP_DOT, false, false):
        EACH_LANE out->value[i] = out->fp32[i].f;
        memset(out->slope, 0, sizeof out->slope);
        break;
    case ANY_KERNEL(OP_SELECT): run_select(out, x, y, &e->slots[step->operands[2]], step->operand_smooth); break;
    case ANY_KERNEL(OP_SCREEN_DERIVATIVE):
        EACH_LANE out->fp32[i].f = x->fp32[i | (int)step->detail].f - x->fp32[i & ~(int)step->detail].f;
        break;
    case ANY_KERNEL(OP_TEXEL):
        fetch_texels(out, x, y, &e->slots[step->operands[2]], e->plan->tape, step->detail);
        break;
    default: break;
    }
}

FOR_EACH_CPU static void run_steps(evaluator *e, double reach) {
    const plan *p = e->plan;
    lanes *slots = e->slots, *constant = &slots[p->constant_slot];
    for (const plan_step *step = p->steps.items, *end = step + p->steps.count; step < end; step++) {
        uint32_t bits = step->constant;
        EACH_LANE constant->fp32[i].u = bits;
        run_step(e, step, &slots[step->result], &slots[step->operands[0]], &slots[step->operands[1]], reach);
    }
}

void evaluator_run(evaluator *e, double reach) {
    memset(e->flags, 0, sizeof e->flags);
    if (e->plan->steps.count)
        run_steps(e, reach);
}

evaluator *evaluator_create(const plan *p) {
    size_t bytes = sizeof(evaluator) + p->slot_count * sizeof(lanes);
    evaluator *e = aligned_alloc(_Alignof(evaluator), bytes);
    if (!e)
        _Exit(MEMORY_EXIT_STATUS);
    memset(e, 0, bytes);
    e->plan = p;
    return e;
}

void evaluator_destroy(evaluator *e) { free(e); }
