/* One or two mistakes together, and how well they give the measured normals. */
#pragma once

#include "diagnose/mistake.h"

typedef struct {
    slip slips[2]; /* in order of phase */
    size_t count;  /* none: the reference itself */
    double residual;
} theory;

/* The mean angle between the measured and the predicted normals of the first `count` witnesses. */
double theory_residual(inquiry *q, const theory *t, size_t count);

/* Sets the parameter of one slip to its best value. False if that lies at an end of its range, or helps little. */
bool theory_fit(inquiry *q, theory *t, slip *free_slip);
