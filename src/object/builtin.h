/* The attributes and uniforms that norma supplies to a user's own shader, under three.js's names. */
#pragma once

#include "object/object.h"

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
    X(NORMAL_MAP, "normalMap", "sampler2D")

#define BUILTIN_CONSTANT(id, name, type) BUILTIN_##id,
typedef enum { BUILTINS(BUILTIN_CONSTANT) BUILTIN_NONE } builtin;
#undef BUILTIN_CONSTANT

extern const char *const builtin_names[BUILTIN_NONE], *const builtin_types[BUILTIN_NONE];

static inline bool builtin_is_attribute(builtin which) { return which <= BUILTIN_BITANGENT; }

/* What a name stands for in the object's shaders, through its `bind`. */
builtin builtin_named(const object *o, const char *name);

/* The same for a variable, which must also be an attribute or a uniform as the built-in is. */
builtin builtin_of(const object *o, const shader_variable *variable);

/* Where an attribute lies in a mesh_vertex, in floats. The bitangent follows it. */
typedef struct {
    size_t first, count;
} builtin_span;

builtin_span builtin_span_of(builtin attribute);

/* Every `bind` leads from a name in the shader to a built-in, and every built-in has a type that norma can fill. */
bool builtin_check(const object *o, error *err);

void builtin_add_uniforms(const object *o, const camera *lens, bool project, size_t part, uniforms *set);
