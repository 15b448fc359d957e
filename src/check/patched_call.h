/* Proves a patch on a captured call, by judging the call again with its shaders patched. */
#pragma once

#include "analysis/mend/patch.h"
#include "check/check_call.h"

/* Whether the patched call passes with every vertex where it was. `wrong` may be NULL, and otherwise its normals must
 * have come to the right ones, so that an edit which merely silences the map proves nothing. */
bool patched_call_is_mended(const call_check_request *request, const source_patch *changes, const map_judgement *wrong);

/* For another call, which may not have the patched lines at all: whether the patch would worsen its verdict. */
bool patched_call_is_harmed(const call_check_request *request, const source_patch *changes);
