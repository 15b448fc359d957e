/* The search for an edit that gives the test cases their true normals and moves nothing. */
#pragma once

#include "analysis/mend/edit_catalogue.h"

enum { MOST_TEST_CASES = 11 };

typedef struct {
    candidate_fix fix;
    double error; /* the mean that it leaves, in degrees, on the test cases that the user asked for */
    double rank;  /* lower is likelier */
    bool mends;   /* those test cases */
    bool holds;   /* on the perturbed ones too */
} ranked_fix;

typedef struct {
    const instrumented *instrumented;
    replay *replays[MOST_TEST_CASES];
    size_t replay_count;
    const float *site_costs; /* added to every edit there; INFINITY rules the site out */
    double error;            /* as the shader stands */
    LIST(ranked_fix) found;  /* best first: all that mend, and each site's best of the rest */
    bool cut_short;
} edit_search;

/* Small edits, then two or three together if none will do alone. */
void edit_search_small(edit_search *s);

/* Adds edits that use the exact normal; `exact` is an OPERAND_EXACT constant. */
void edit_search_exact(edit_search *s, int16_t exact);

/* Whether it leaves no more than rounding or a map's resolution would. */
bool edit_search_is_settled(const edit_search *s);
