/* From a draw that failed to the lines at fault, and to a patch that has passed on GL. docs/mending.md has the method.
 */
#pragma once

#include "analysis/mend/patch_scope.h"
#include "analysis/mend/rerun_analysis.h"

enum { MOST_VARIANTS = 6 };

typedef struct {
    /* One draw under each variant that a patch must pass, with the same shaders. The first has failed. */
    judged_draw variants[MOST_VARIANTS];
    size_t count;
    gl_context *gl;
    judging_standard standard;
    bool shape_is_guessed;     /* so a patch may not count on it */
    bool suits_any_shape;      /* nothing in the displacement speaks for the guessed shape */
    const char *object_matrix; /* of a captured draw: the uniform that its positions meet first; otherwise NULL */

    patch_scope scope;
    const char *out; /* the patch is OUT/RESULT/fix.patch */
    bool apply;      /* --fix was given, so a note says if there is no patch */
} mend_request;

/* Gives the result its suspects, its patch if one is proved, and sharper words for its causes. It fails only if a file
 * cannot be written. */
bool mend_result(const mend_request *request, check_result *result, error *err);
