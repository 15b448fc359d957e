/* Whether a patch does harm where the code lives: in its own version of GLSL, and in other draws that share it. */
#pragma once

#include "analysis/mend/patch.h"
#include "shader/program/program.h"

typedef struct {
    capture_sources *captured;     /* where the text of a captured draw may have come from; otherwise NULL */
    const string_list *kept_files; /* those that no patch may change; may be NULL */

    /* Whether a patch would harm some other draw, and if so how. It may be NULL. */
    bool (*harms_others)(void *context, const source_patch *changes, error *why);
    void *context;
} patch_scope;

/* Whether the patch may be offered for a draw with these shaders, of which `fragment` may be NULL. If not, `refusal`
 * says why, unless it has a reason already. */
bool patch_scope_allows(const patch_scope *scope, const source_patch *changes, const program *vertex,
                        const program *fragment, error *refusal);

/* For a result that has no patch. */
void patch_scope_add_note(const error *refusal, check_result *result);
