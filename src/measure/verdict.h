/* From a variant's figures and causes to its status. */
#pragma once

#include "scene/scene.h"

/* Adds `checks` and `status` to the report's variant, and a `message` when it is inconclusive. `doubt` is a reason to
 * distrust the reference that the figures do not show, or NULL. */
void verdict_judge(json_t *variant, const expectation *expectations, size_t count, const char *doubt);

/* The worst status among an array of variants. */
const char *verdict_of_all(const json_t *variants);
