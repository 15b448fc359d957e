/* One or two mistakes together, and how well they give the measured normals. */
#pragma once

#include "analysis/diagnose/mistake.h"

typedef struct {
    mistake_instance mistakes[2]; /* in order of phase */
    size_t count;                 /* none: the reference itself */
    double residual;
} hypothesis;

/* The mean angle between the measured and the predicted normals of the first `count` samples. */
double hypothesis_residual(picked_samples *picked, const hypothesis *t, size_t count);

/* Sets the parameter of one mistake to its best value. False if that lies at an end of its range, or helps little. */
bool hypothesis_fit(picked_samples *picked, hypothesis *t, mistake_instance *fitted);
