/* Textures in GPU formats, decoded by the driver. */
#pragma once

#include "geometry/image/gpu_texture.h"

/* As gpu_texture_decoder says. It has a thread and a context of its own, so it leaves the caller's context alone. Call
 * it in a worker: a process cannot fork once GL has started. */
bool gl_decode_texture(const gpu_texture *texture, image *out, error *err);
