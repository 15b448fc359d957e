/* The attributes and uniforms that norma supplies to a user's own shader, under three.js's names. */
#pragma once

#include "shader/program/program.h"

/* X(id, name, type) */
#define BUILTINS(X)                                                                                                    \
    X(POSITION, "position", "vec3")                                                                                    \
    X(NORMAL, "normal", "vec3")                                                                                        \
    X(UV, "uv", "vec2")                                                                                                \
    X(TANGENT, "tangent", "vec4")                                                                                      \
    X(BITANGENT, "bitangent", "vec3")                                                                                  \
    X(MODEL, "modelMatrix", "mat4")                                                                                    \
    X(VIEW, "viewMatrix", "mat4")                                                                                      \
    X(MODEL_VIEW, "modelViewMatrix", "mat4")                                                                           \
    X(PROJECTION, "projectionMatrix", "mat4")                                                                          \
    X(MODEL_VIEW_PROJECTION, "modelViewProjectionMatrix", "mat4")                                                      \
    X(NORMAL_MATRIX, "normalMatrix", "mat3")                                                                           \
    X(WORLD_NORMAL_MATRIX, "worldNormalMatrix", "mat3")                                                                \
    X(CAMERA_POSITION, "cameraPosition", "vec3")                                                                       \
    X(NORMAL_MAP, "normalMap", "sampler2D")                                                                            \
    X(VIEW_PROJECTION, "viewProjectionMatrix", "mat4")

#define BUILTIN_CONSTANT(id, name, type) BUILTIN_##id,
typedef enum { BUILTINS(BUILTIN_CONSTANT) BUILTIN_NONE } builtin;
#undef BUILTIN_CONSTANT

extern const char *const builtin_names[BUILTIN_NONE], *const builtin_types[BUILTIN_NONE];

static inline bool builtin_is_attribute(builtin which) { return which <= BUILTIN_BITANGENT; }

/* Whether a value of the user's takes its place. These two are no part of three.js's prefix, so a shader may well
 * declare them for values of its own. The others must agree with the scene's shape, transform and camera. */
static inline bool builtin_accepts_user_value(builtin which) {
    return which == BUILTIN_NORMAL_MAP || which == BUILTIN_VIEW_PROJECTION;
}

/* What a name stands for, through `binds`. */
builtin builtin_named(named_texts binds, const char *name);

/* A bind may ask for transpose(X), inverse(X) or transpose(inverse(X)) of a matrix. */
typedef struct {
    bool inverse, transpose;
} matrix_form;

matrix_form builtin_form(named_texts binds, const char *name);

/* A member of a block may be bound as "Matrices.view" or as "view". */
bool builtin_is_bound_as(const char *name, const char *bound);
