/* A trial's angles, figures and verdict. */
#pragma once

#include "check/trial.h"
#include "judge/verdict.h"

typedef struct {
    bool strict;
    bool values_fixed; /* the uniforms are a sweep's, which may well pass through a surface at rest */
} score_opts;

typedef struct {
    verdict status;
    const mesh_sample *worst; /* the pixel with the greatest angle, or NULL */
} score;

/* Fills the trial's angles. Unless `variant` is NULL, it judges them too, and writes that into the report's variant. */
score score_trial(trial *t, score_opts standard, json_t *variant);

/* Whether a user's fragment shader gives wrong directions. It only measures, and names no cause. */
bool score_finds_fault_at_pixels(trial *t, score_opts standard);
