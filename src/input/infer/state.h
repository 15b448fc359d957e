/* The state of one inference, which the last stages share. */
#pragma once

#include "draw/draw.h"
#include "input/infer/guesses_as_flags.h"
#include "input/infer/neighbours.h"

#define DEFAULT_NORMAL "vNormal"

typedef struct {
    const char *path;
    const scene_overrides *given;
    const neighbours *beside;
    bool normal_is_carried; /* the fragment shader takes it to another space */
} inference_request;

/* One round of guessing, which takes no account of how the normal is lit. It adds to `out`'s pool. */
bool infer_from_file(inference *out, const inference_request *request, error *err);
program *infer_load(const char *path, const scene_overrides *given, arena *pool, error *err);

typedef struct {
    inference *out;
    const scene_overrides *given;
    const object_spec *spec; /* what the given flags say */
    double tolerance;
    open_shader shader;
    bool shape_is_given, space_is_given;
    bool shape_is_stated; /* by the script, and so no guess, though it still needs a flag */
    shape_spec stated_shape;
    bool is_on_other_solid; /* the script draws it on one that norma cannot make */
    double solid_radius;    /* of that other solid, if it is round; NaN or 0 if it is not stated */
    const char *poses;      /* NULL for the usual ones */
    bool normal_is_carried;
    bool has_fragment; /* one lies beside it */
    bool is_three_js;  /* by its names; there, `vNormal` and `normalMatrix` are in view space */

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

/* The shape that is known, or else the one that suits the shader at its present values. */
shape_spec state_shape_for_values(inference_state *state);

/* A sway along X by the height bends only a plane that faces X, but is written for grass and trees. */
static inline bool state_plane_is_unlikely(const inference_state *state) {
    return state->shape.kind == SHAPE_PLANE && (state->shape.facing == FACING_X || state->is_on_other_solid);
}

/* Adds the present state as a candidate, unless there are too many or the first says the same. */
void state_add_candidate(inference_state *state);

/* The same for one that can only doubt a pass. If there are too many, that is a doubt itself. */
void state_add_doubting_candidate(inference_state *state);

/* Chooses the set of values to report, and adds it and the alternatives in values and shape as candidates. */
void alternatives_add(inference_state *state);

/* For a normal whose error cannot be estimated: adds the other shapes that the shader bends. */
void alternatives_add_shapes(inference_state *state);

/* One value for all vertices cannot show how an attribute that moves them tilts the surface. */
void alternatives_doubt_held_attributes(inference_state *state);

/* Names the poses that a sheet of water or terrain may never take. */
void alternatives_doubt_poses(inference_state *state);

/* For a normal that is no output: a matrix with no role is left as the identity, and may be the one that turns it. */
void alternatives_doubt_matrices(inference_state *state);
