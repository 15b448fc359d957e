/* Signs that a draw is meant to be lit, though none of its vectors can be judged as a normal. */
#pragma once

#include "draw/roles/roles.h"

/* Fails if there is one, so that the draw is not skipped as unlit. */
bool lost_normal_check(const roles *found, error *err);
