/* Inputs whose recorded values do nothing, so that a normal which ignores them is right in this frame alone. */
#pragma once

#include "draw/roles/roles.h"

/* Why a candidate that fits its surface has shown nothing, as a sentence in `pool`; otherwise NULL. */
const char *idle_inputs_doubt(const roles *found, const normal_candidate *candidate, arena *pool);
