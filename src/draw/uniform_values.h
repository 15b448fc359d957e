/* The values that a draw's shaders get, under a camera. */
#pragma once

#include "draw/draw.h"

/* Everything that the shaders may ask for while they draw a part, with `projection` as the projection matrix. */
uniforms draw_uniforms_under(const draw *d, const camera *cam, matrix4 projection, size_t part);

/* With the camera's own. */
uniforms draw_uniforms(const draw *d, const camera *cam, size_t part);

/* With one that keeps the point in view space: taking a real projection out again would cost two digits. */
uniforms draw_unprojected_uniforms(const draw *d, const camera *cam);

/* NULL if norma does not supply that uniform. */
const supplied_uniform *draw_supplied(const draw *d, const char *name);

/* What to say of a variable that is used and has no value, to free(). */
char *draw_missing_message(const draw *d, const shader_variable *variable);

/* The name under which one element of a sampler, or of an array of them, has its image. To free(). */
char *draw_sampler_name(const shader_variable *variable, size_t element);
