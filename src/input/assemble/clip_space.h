/* What a user's shader does to gl_Position after projecting: a flip, an aspect, a jitter, another depth. */
#pragma once

#include "draw/draw.h"

/* The position output that undoes it. A change that is not affine in x, y and w is left for draw_run to refuse. */
position_binding clip_space_undo(const draw *d);
