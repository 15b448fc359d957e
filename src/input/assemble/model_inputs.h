/* What a model gives a user's own shader: its further attributes, its joints, morph weights and instances. */
#pragma once

#include "geometry/model/import.h"
#include "input/assemble/private.h"

/* Whether a shader's input may be bound to this name. */
bool model_inputs_include(const char *name);

/* Asks that the model leave to the shader the skinning, morphing and instancing that it does itself. */
void model_inputs_request(const assembly *a, mesh_request *request);

/* Adds their streams and uniforms, where the user has given no value. Call it after assembly_supply_builtins. */
bool model_inputs_supply(assembly *a, error *err);
