/* The constants that a shader leaves for its pipeline to set: WGSL's `override height = 0.3;`, and Vulkan GLSL's
 * `layout(constant_id = 0) const float height = 0.3;`. Each of `defines` is NAME or NAME=VALUE. */
#pragma once

#include "shader/program/source.h"

/* The code with the values of `defines`, on the same lines. To free(). */
char *pipeline_constants_set_in_wgsl(const char *code, const string_list *defines);

/* The code starts with `defines` as macros. Those that name a constant give it its value instead. */
void pipeline_constants_set_in_glsl(glsl_source *code, const string_list *defines, arena *pool);

/* Adds a define that switches on each constant of the file whose default is false or 0, unless `given` has one. */
void pipeline_constants_list_unset(const char *path, const string_list *given, string_list *defines, arena *pool);
