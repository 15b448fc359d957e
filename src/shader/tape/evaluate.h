/* Runs a tape on many points at once, for values and their derivatives along the surface.
 *
 * Plain fp64 would describe another surface than the GPU draws, because floors, branches and hashes amplify
 * rounding. So every operation is also done in fp32, and that result makes all decisions and supplies every value
 * whose derivative is zero. The rest carries an fp64 value and its two derivatives. */
#pragma once

#include "shader/tape/tape.h"

enum { LANES = 128 };

typedef struct {
    _Alignas(64) word fp32[LANES];
    double value[LANES];
    double slope[2][LANES];
} lanes;

enum {
    LANE_NEAR_DISCONTINUITY = 1, /* a decision was a near tie, or a slope was infinite */
    LANE_NO_DERIVATIVE = 2       /* the bits of a varying float were read, which has no derivative */
};

/* An operation, and which of its first two operands have derivatives. */
#define KERNEL(op, first_smooth, second_smooth) (4 * (op) + (first_smooth) + 2 * (second_smooth))

typedef struct {
    uint16_t kernel;
    bool operand_smooth[3];
    bool same_angle;   /* as the last sine or cosine */
    uint32_t constant; /* the bits that the plan's `constant_slot` holds during this step */
    uint32_t result, operands[3], detail, line;
} plan_step;

/* A tape made ready to run: its live part, with its values assigned to as few slots as will do.
 * Slot i starts as input i. */
typedef struct {
    const tape *tape;
    LIST(plan_step) steps;
    uint32_t *outputs;
    bool *input_used;
    size_t slot_count, output_count, constant_slot;
} plan;

/* No output may be unknown. The plan borrows the tape. */
plan *plan_create(const tape *t, const ref *outputs, size_t count);

/* The same without derivatives or fp64, which is several times faster. */
plan *plan_create_plain(const tape *t, const ref *outputs, size_t count);
void plan_destroy(plan *p);

/* The sine, then the cosine. */
typedef struct {
    _Alignas(64) double fp32[2][LANES], exact[2][LANES];
} sin_cos;

/* One thread's working space. */
typedef struct {
    const plan *plan;
    uint32_t no_derivative_line;
    _Alignas(64) uint32_t flags[LANES];
    sin_cos last_sin_cos;
    lanes slots[];
} evaluator;

evaluator *evaluator_create(const plan *p);
void evaluator_destroy(evaluator *e);

/* Fill in the inputs that the plan uses, run, then read the outputs and `flags`. A decision is a near tie when a move
 * of `reach` along the surface could change it. */
static inline lanes *evaluator_input(evaluator *e, size_t index) { return &e->slots[index]; }
void evaluator_run(evaluator *e, double reach);
static inline const lanes *evaluator_output(const evaluator *e, size_t index) {
    return &e->slots[e->plan->outputs[index]];
}
