/* A camera, and the fp32 matrices that GL gets from it. */
#pragma once

#include <stddef.h>

#include "base/vec.h"

typedef struct {
    float m[4][4]; /* columns */
} matrix4;

typedef struct {
    dvec3 eye, target, up;
    double fov, height; /* degrees; a height makes it orthographic instead */
    double aspect, near, far;
} camera;

matrix4 matrix4_from_affine(affine from);
matrix4 matrix4_mul(matrix4 a, matrix4 b);

/* World to view space, with exactly the values that GL gets. */
affine camera_view(const camera *cam);
matrix4 camera_projection(const camera *cam);

/* Clip-space positions for points that `to_world` takes to the world. To free(). */
float (*camera_project(const camera *cam, affine to_world, const float (*points)[4], size_t count))[4];
