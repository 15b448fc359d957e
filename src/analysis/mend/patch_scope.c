#include "analysis/mend/patch_scope.h"

#include <string.h>

#include "analysis/mend/own_version.h"
#include "analysis/mend/patch_source.h"

static bool spares_kept_files(const string_list *kept, const source_patch *changes) {
    for (size_t i = 0; kept && i < kept->count; i++)
        for (size_t k = 0; k < changes->changes.count; k++)
            if (!strcmp(kept->items[i], changes->changes.items[k].edit.file))
                return false;
    return true;
}

static bool compiles(const source_patch *changes, const program *own, shader_stage stage, error *why) {
    if (!own)
        return true;
    glsl_source patched = patch_source(changes, &own->source);
    const bool ok = own_version_accepts(&own->source, &patched, stage, why);
    source_free(&patched);
    return ok;
}

bool patch_scope_allows(const patch_scope *scope, const source_patch *changes, const program *vertex,
                        const program *fragment, error *refusal) {
    error later = {0}, *why = refusal->kind ? &later : refusal;
    return spares_kept_files(scope->kept_files, changes) && compiles(changes, vertex, STAGE_VERTEX, why) &&
           compiles(changes, fragment, STAGE_FRAGMENT, why) &&
           !(scope->harms_others && scope->harms_others(scope->context, changes, why));
}

void patch_scope_add_note(const error *refusal, check_result *result) {
    if (refusal->kind)
        messages_add(&result->notes, "There is no patch, since the edit %s.", refusal->reason);
}
