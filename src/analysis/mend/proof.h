/* The runs that a patch must pass: the variants that the user asked for, and perturbed copies of the first. */
#pragma once

#include "analysis/mend/altered_draw.h"
#include "analysis/mend/macro_switches.h"
#include "analysis/mend/mend.h"

enum { MOST_RUNS = MOST_VARIANTS + 5 };

typedef struct {
    size_t variant;
    const char *how; /* a perturbed run differs, in words; NULL for a variant as it was asked for */
    run_outcome before;
} proof_run;

/* A macro with which, switched the other way, the unpatched shader compiles. */
typedef struct {
    text_span name;
    edit_kinds demanded_of; /* these must pass there, and the others only compile */
} proof_switch;

typedef struct {
    const mend_request *request;
    const instrumented *instrumented;
    reruns reruns;
    proof_run runs[MOST_RUNS];
    size_t count;
    proof_switch switches[MOST_SWITCHES];
    size_t switch_count;
    const char *doubt;         /* why the first patch that left a variant inconclusive did so, or NULL */
    LIST(altered_draw *) made; /* the reruns borrow them until the end */
} proof;

/* Runs the variants as they stand. False if one cannot be run. `out` is there to free even so. */
bool proof_open(proof *out, const mend_request *request);
void proof_add_perturbed_runs(proof *p, const instrumented *s, line_origin_cache *known);

/* Whether the patched shaders pass every run that is demanded of such edits, with every vertex where it was, and do no
 * worse with any macro switched. If so, `said` gains a sentence on where they ran. */
bool proof_try(proof *p, const source_patch *changes, edit_kinds kinds, text *said);

/* Whether the true normals of the first run are other than those of its shape. */
bool proof_surface_is_bent(const proof *p);

void proof_free(proof *p);
