/* A fragment shader is judged at the pixels that a camera shows, so other cameras look at the rest of the surface. */
#pragma once

#include "check/score.h"

/* A stage of the same draws. It must not move while it has one. */
typedef struct {
    setting setting;
    stage *stage;
} other_side;

/* Leaves `found->stage` NULL if the variant shows no fault from any other side. Otherwise it is drawn as stage_draw
 * would, and is there to destroy. */
bool sides_find_fault(const stage *front, const variant_spec *spec, score_opts standard, bool antialiased,
                      other_side *found, error *err);
