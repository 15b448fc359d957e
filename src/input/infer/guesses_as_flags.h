/* Writes what was chosen for a shader's inputs as command-line flags. */
#pragma once

#include "input/infer/infer.h"
#include "input/infer/open_shader.h"

/* The guesses that the shader does not hold. Each is NULL where the user has decided. */
typedef struct {
    const shape_spec *shape;
    const char *normal, *space, *poses;
    bool shape_is_default, normal_is_default, space_is_default;
    result_set needed; /* inputs that feed none of these are left out */
    int set;           /* of values */
    bool has_model;    /* a model file supplies the other attributes, and the joints */
} guesses;

candidate_flags flags_for_guesses(const open_shader *shader, const guesses *made, const scene_overrides *given,
                                  arena *pool);

/* The flags of `a` that `b` does not have, as they would be typed. */
const char *flags_difference(const scene_overrides *a, const scene_overrides *b, arena *pool);

/* `norma check PATH` with these flags, quoted for a POSIX shell. */
const char *flags_command(const char *path, const scene_overrides *flags, bool strict, arena *pool);

/* Each is NAME=VALUE, and takes the place of what the flags give that name. */
void flags_add_uniforms(scene_overrides *flags, const string_list *assignments, arena *pool);
