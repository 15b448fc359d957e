/* A watched tape run on its test case's samples, keeping every value, so that an edit costs only what follows from it.
 */
#pragma once

#include "analysis/mend/edit.h"
#include "analysis/mend/watched_tape.h"

typedef struct {
    watched_tape recorded;
    const test_case *test;
    formula_cache *formulas;
    dmat3 to_world;
    size_t lanes_each; /* 4 if the shader takes differences across the screen, otherwise 1 */
    word *values, *scratch;
    word positions[3][4][4 * TEST_SAMPLES]; /* as the shader stands */
    bool *needed;
    int32_t *visit_ending; /* at each node */

    LIST(ref) stale; /* the nodes that the last fix could change */
    uint32_t stale_sites[MOST_EDITS];
    size_t stale_site_count;
    size_t work; /* blocks of lanes computed so far */
} replay;

/* NULL if the shaders cannot be followed. It borrows all three. */
replay *replay_create(const instrumented *s, const test_case *test, formula_cache *formulas);
void replay_destroy(replay *r);

typedef struct {
    double mean;  /* degrees from `want` */
    size_t wrong; /* samples that are further than they are allowed */
    bool moved;   /* it changed a position, and so does not count */
    dvec3 normals[TEST_SAMPLES];
} replay_result;

/* On the first `count` samples: SCREENING_SAMPLES or TEST_SAMPLES. */
void replay_try(replay *r, const candidate_fix *fix, size_t count, replay_result *out);

static inline word *replay_lanes(const replay *r, ref node) {
    return r->values + (size_t)node * TEST_SAMPLES * r->lanes_each;
}

/* What a formula's letters would stand for at a visit. */
void replay_operands(const replay *r, const visit *at, const edit *made, tape_value slots[SLOT_COUNT]);
