/* A trial's angles, figures and verdict. */
#pragma once

#include "check/trial.h"
#include "judge/verdict.h"

typedef struct {
    verdict status;
    const mesh_sample *worst; /* the pixel with the greatest angle, or NULL */
} score;

/* Fills the trial's angles. Unless `variant` is NULL, it judges them too, and writes that into the report's variant. */
score score_trial(trial *t, bool strict, json_t *variant);
