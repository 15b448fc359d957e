/* Turns a tape into the steps that the evaluator runs, by linear-scan register allocation. One pass finds the last
 * reader of each live node. A second emits a step for each, takes a free slot for its result, and frees the slots of
 * the operands that it is the last to read. A tape of many thousands of nodes thus needs few slots, which stay in
 * cache. */
#include <assert.h>
#include <stdlib.h>

#include "shader/tape/evaluate.h"

typedef struct {
    plan *plan;
    uint32_t *slot_of, *last_reader;
    LIST(uint32_t) free_slots;
    bool plain;
    ref last_angle;
} planner;

static uint32_t take_slot(planner *pl) {
    return pl->free_slots.count ? pl->free_slots.items[--pl->free_slots.count] : (uint32_t)pl->plan->slot_count++;
}

static bool is_alias(const tape *t, ref r) { return tape_is(t, r, OP_DOT) || tape_is(t, r, OP_WATCH); }

static ref without_aliases(const tape *t, ref r) {
    while (is_alias(t, r))
        r = tape_at(t, r)->operands[0];
    return r;
}

/* A constant is cheap to make, so it gets a slot just for each step that reads it. A step makes its first itself. */
static uint32_t slot_for(planner *pl, ref r) {
    const tape_node *node = tape_at(pl->plan->tape, r);
    if (node->op != OP_CONSTANT)
        return pl->slot_of[r];
    uint32_t slot = take_slot(pl);
    LIST_ADD(pl->plan->steps, (plan_step){KERNEL(OP_CONSTANT, false, false), .constant = node->detail, .result = slot,
                                          .operands = {(uint32_t)pl->plan->constant_slot}});
    return slot;
}

static void add_step(planner *pl, ref r) {
    const tape *t = pl->plan->tape;
    const tape_node *node = tape_at(t, r);
    plan_step step = {.detail = node->detail, .line = node->line};
    int count = op_table[node->op].operands, carried = -1;
    ref operands[3] = {0};
    for (int k = 0; k < count; k++) {
        operands[k] = without_aliases(t, node->operands[k]);
        if (carried < 0 && tape_is(t, operands[k], OP_CONSTANT)) {
            carried = k;
            step.constant = tape_at(t, operands[k])->detail;
        }
        step.operands[k] = k == carried ? (uint32_t)pl->plan->constant_slot : slot_for(pl, operands[k]);
        step.operand_smooth[k] = !pl->plain && tape_at(t, operands[k])->smooth;
    }
    for (int k = count; k < 3; k++)
        step.operands[k] = step.operands[0];
    step.kernel = (uint16_t)KERNEL(node->op, step.operand_smooth[0], step.operand_smooth[1]);
    if ((node->op == OP_SIN || node->op == OP_COS) && step.operand_smooth[0]) {
        step.same_angle = operands[0] == pl->last_angle;
        pl->last_angle = operands[0];
    }
    step.result = pl->slot_of[r] = take_slot(pl);
    LIST_ADD(pl->plan->steps, step);
    for (int k = 0; k < count; k++) {
        if (k != carried && (tape_is(t, operands[k], OP_CONSTANT) || pl->last_reader[operands[k]] == r))
            LIST_ADD(pl->free_slots, step.operands[k]);
        if (pl->last_reader[operands[k]] == r)
            pl->last_reader[operands[k]] = 0;
    }
}

static plan *make_plan(const tape *t, const ref *outputs, size_t count, bool plain) {
    assert(tape_is_valid(t));
    plan *p = NEW(plan, 1);
    *p = (plan){.tape = t,
                .outputs = NEW(uint32_t, count),
                .input_used = NEW(bool, t->inputs.count),
                .slot_count = t->inputs.count + 1,
                .constant_slot = t->inputs.count,
                .output_count = count};
    planner pl = {.plan = p,
                  .plain = plain,
                  .last_angle = UINT32_MAX,
                  .slot_of = NEW(uint32_t, t->nodes.count),
                  .last_reader = NEW(uint32_t, t->nodes.count)};
    bool *live = tape_find_live(t, outputs, count);
    for (ref r = 0; r < t->nodes.count; r++) {
        for (int k = 0; live[r] && !is_alias(t, r) && k < op_table[tape_at(t, r)->op].operands; k++) {
            ref operand = without_aliases(t, tape_at(t, r)->operands[k]);
            pl.last_reader[operand] = tape_is(t, operand, OP_INPUT) ? 0 : r;
        }
    }
    for (size_t i = 0; i < count; i++)
        pl.last_reader[without_aliases(t, outputs[i])] = 0;
    for (ref r = 0; r < t->nodes.count; r++) {
        const tape_node *node = tape_at(t, r);
        if (live[r] && node->op == OP_INPUT) {
            pl.slot_of[r] = node->detail;
            p->input_used[node->detail] = true;
        } else if (live[r] && node->op != OP_CONSTANT && !is_alias(t, r)) {
            add_step(&pl, r);
        }
    }
    for (size_t i = 0; i < count; i++) {
        ref r = without_aliases(t, outputs[i]);
        assert(!tape_is(t, r, OP_UNKNOWN));
        p->outputs[i] = slot_for(&pl, r);
        if (plain || !tape_at(t, r)->smooth) /* gives it an fp64 value and zero slopes, like the others */
            LIST_ADD(p->steps, (plan_step){KERNEL(OP_DOT, false, false), .result = p->outputs[i]});
    }
    free(live);
    free(pl.slot_of);
    free(pl.last_reader);
    free(pl.free_slots.items);
    return p;
}

plan *plan_create(const tape *t, const ref *outputs, size_t count) { return make_plan(t, outputs, count, false); }
plan *plan_create_plain(const tape *t, const ref *outputs, size_t count) { return make_plan(t, outputs, count, true); }

void plan_destroy(plan *p) {
    if (!p)
        return;
    free(p->steps.items);
    free(p->outputs);
    free(p->input_used);
    free(p);
}
