/* The attributes and uniforms that norma supplies to a user's own shader, under three.js's names. */
#pragma once

#include "object/object.h"
#include "program/builtin.h"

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
