/* The rotation that best takes one set of directions to another. */
#pragma once

#include <stddef.h>

#include "base/vec.h"

typedef struct {
    dmat3 matrix;
    dvec3 axis;
    double degrees; /* 0 to 180, anticlockwise about the axis */
} rotation;

/* Least squares, for vectors of any length. Where several fit alike, the smallest. */
rotation rotation_fit(const dvec3 *from, const dvec3 *to, size_t count);
