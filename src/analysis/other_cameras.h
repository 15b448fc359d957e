/* A fragment shader is judged at the pixels that a camera shows, so other cameras look at the rest of the surface. */
#pragma once

#include "analysis/frame/frame.h"

/* Sets `*found` to a frame of the same draws and size, drawn and to destroy, in which the variant's fragment shader has
 * a fault. It is NULL if no other side shows one. */
bool other_cameras_find_fault(const evaluated_frame *front, const variant_spec *variant, bool strict, bool antialiased,
                              evaluated_frame **found, error *err);
