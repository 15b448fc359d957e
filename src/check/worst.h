/* Where a variant's worst point is in its pictures. */
#pragma once

#include "check/trial.h"
#include "figure/figure.h"

/* A column with that place, and no pictures yet. `variant` is the report's, and `worst_seen` its worst pixel or NULL.
 */
figure_column worst_locate(const trial *t, const json_t *variant, const mesh_sample *worst_seen);
