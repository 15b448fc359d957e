/* From a call that misreads a map to the lines at fault, and to a patch. */
#pragma once

#include "analysis/mend/map_edits.h"
#include "analysis/mend/patch_scope.h"
#include "analysis/result/result.h"
#include "draw/roles/roles.h"

typedef struct {
    const roles *found;
    const ref *normal; /* the three nodes of the one that is wrong */
    shader_stage stage;
    map_fault fault;

    /* Whether the patch mends the call. With NULL there are only suspects. */
    bool (*proves)(void *context, const source_patch *changes);
    void *context;

    patch_scope scope;
    const char *out;
    bool apply; /* --fix was given, so a note says if there is no patch */
} map_mend_request;

/* It fails only if a file cannot be written. */
bool mend_map(const map_mend_request *request, check_result *result, error *err);
