/* The state of one inference, which the last stages share. */
#pragma once

#include "draw/draw.h"
#include "infer/spelling.h"

typedef struct {
    inference *out;
    const scene_overrides *given;
    const object_spec *spec; /* what the given flags say */
    double tolerance;
    rig rig;
    bool shape_is_given, space_is_given;
    bool is_three_js; /* by its names; there, `vNormal` and `normalMatrix` are in view space */

    /* The likeliest reading, as far as it is known. */
    shape_spec shape;
    int set;
    size_t normal; /* among the rig's outputs, or NO_NORMAL when a fragment shader is judged instead */
    coordinate_space space;
} inquest;

#define NO_NORMAL SIZE_MAX

/* Puts the rig, the shape and `set` in the state of that set of trial values. False if the surface is unfit to judge
 * on. */
bool inquest_try_set(inquest *q, int set);

/* Adds the present state as a reading, unless there are too many or the first says the same. */
void inquest_add_reading(inquest *q);

/* Chooses the set of values to report, and adds it and its rivals in values and shape as readings. */
void inquest_weigh_values(inquest *q);
