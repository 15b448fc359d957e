/* The state of one inference, which the last stages share. */
#pragma once

#include "draw/draw.h"
#include "input/infer/guesses_as_flags.h"

typedef struct {
    inference *out;
    const scene_overrides *given;
    const object_spec *spec; /* what the given flags say */
    double tolerance;
    open_shader shader;
    bool shape_is_given, space_is_given;
    bool is_three_js; /* by its names; there, `vNormal` and `normalMatrix` are in view space */

    /* The likeliest candidate, as far as it is known. */
    shape_spec shape;
    int set;
    size_t normal; /* among the shader's outputs, or NO_NORMAL when a fragment shader is judged instead */
    coordinate_space space;
} inference_state;

#define NO_NORMAL SIZE_MAX

/* Puts the shader, the shape and `set` in the state of that set of values. False if the surface is unfit to judge
 * on. */
bool state_use_value_set(inference_state *state, int set);

/* Adds the present state as a candidate, unless there are too many or the first says the same. */
void state_add_candidate(inference_state *state);

/* Chooses the set of values to report, and adds it and the alternatives in values and shape as candidates. */
void alternatives_add(inference_state *state);
