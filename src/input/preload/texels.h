/* Reading a texture with a compute shader. That gives just what the program's shaders see, whatever the compression,
 * swizzle or legacy format, and in OpenGL ES too, which has no call to read a texture. */
#pragma once

#include "base/digest.h"
#include "input/preload/driver.h"

typedef struct {
    const char *sampler; /* its GLSL type */
    GLuint unit, size[3];
    GLenum type; /* of the components to store */
    GLint level; /* counted from the base level */
    bool border; /* store what a lookup outside the texture gives, in place of its texels */
    bool srgb;   /* encode them again */
} texel_request;

bool texels_can_be_read(void);

/* Of one stored texel. */
size_t texels_bytes_each(const texel_request *request);

/* Stores RGBA texels, and leaves GL as it was. Returns "" if the driver refuses. */
digest texels_store(const texel_request *request);

/* Deletes the current context's compute programs, and forgets those of others. */
void texels_forget(void);
