/* From a draw that failed to the lines at fault, and to a patch that has passed on GL. docs/mending.md has the method.
 */
#pragma once

#include "base/json.h"
#include "mend/exhibit.h"
#include "tape/tape.h"

/* What came of running a draw. */
typedef struct {
    bool passed, failed; /* neither, if it was inconclusive */
    exhibit shown;
    float (*positions)[4]; /* of its vertices, as GL drew them */
} rehearsal;

enum { MOST_VARIANTS = 6 };

typedef struct {
    /* One draw under each variant that a patch must pass, with the same shaders. The first has failed. */
    const draw *draws[MOST_VARIANTS];
    size_t count;

    /* Runs `d` in the place of a variant's draw. The runner owns all that `out` points to, and keeps it and
     * may borrow `d` until `release`.
     * False if it could not be run. */
    bool (*run)(void *context, size_t variant, const draw *d, rehearsal *out);
    void (*release)(void *context);
    void *context;

    const char *search_folder; /* where the text of a captured draw may have come from; otherwise NULL */
    const char *out, *name;    /* the patch is OUT/NAME/fix.patch */
    bool apply;                /* to the user's files too */
} mend_request;

/* Adds `suspects` to the report's result, and `patch`, `diff`, `fixed` and `notes` as they come about. It fails only if
 * a file cannot be written. */
bool mend_result(const mend_request *request, json_t *result, error *err);

/* Suspects alone, for a normal that is no output and so cannot be run again: `t` is a tape of `stage`. */
void mend_suspect_slice(const program *stage, shader_stage which, const tape *t, const ref normal[3],
                        const char *search_folder, json_t *result);

/* Removes the patch of an earlier run. */
void mend_forget(const char *out, const char *name);
