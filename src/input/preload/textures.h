/* Textures, as a shader reads them. */
#pragma once

#include "base/text.h"
#include "input/preload/driver.h"

/* Whether a uniform of this type is a sampler that a capture lists. */
bool textures_know(GLenum sampler_type);

/* Adds the JSON object for what such a sampler sees on a texture unit. */
void textures_record(text *out, const char *sampler, GLenum sampler_type, GLuint unit, bool for_vertices);

/* Call it at the end of each frame. */
void textures_forget(void);
