/* From the normal that lights a draw to the ways in which it can be right. */
#pragma once

#include "draw/roles/roles.h"

/* Fills in the candidates, `doubt` and what goes with them, or else `skipped`. */
void candidates_list(roles *found, const lit_normal *lit);

/* For a normal that the shader goes on to turn to the eye. */
void candidates_allow_either_side(roles *found);
