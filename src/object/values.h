/* The user's values for uniforms and attributes, matched with what their shaders declare. */
#pragma once

#include "object/object.h"

/* Fills `o->values`. A value that nothing declares adds to `warnings`, or is an error if it looks like a slip. */
bool values_resolve(object *o, json_t *warnings, error *err);

/* What to say of a variable that is used and has no value, to free(). */
char *values_missing_message(const object *o, const shader_variable *variable);

/* The name under which one element of a sampler, or of an array of them, has its image. To free(). */
char *values_sampler_name(const shader_variable *variable, size_t element);

/* Reads an image that the object will own. */
image *values_read_image(object *o, const char *path, location at, error *err);
