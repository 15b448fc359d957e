/* How some draws are looked at: the camera, the picture and the lights. */
#pragma once

#include <stddef.h>

#include "base/vec.h"

typedef struct {
    bool placed; /* false: frame the scene */
    dvec3 eye, target, up;
    bool has_target;
    double fov, height; /* a height makes it orthographic */
    double aspect;      /* width over height; a frame with no picture must have it */
} camera_spec;

typedef struct {
    bool point;
    dvec3 vector; /* the direction to the light, or its position */
    dvec3 color;  /* linear, times the intensity */
    double radius;
} light_spec;

typedef struct {
    int width, height; /* in pixels. With 0 nothing is rasterised, and only vertices and triangles are sampled */
    int antialias;
    int line_count;
    double line_length; /* 0: in proportion to the scene */
    camera_spec camera;
    dvec3 ambient;
    const light_spec *lights;
    size_t light_count;
} frame_spec;
