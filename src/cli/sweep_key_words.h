/* The keys of a sweep in words, for the axis of its plot and the titles of its figures. */
#pragma once

#include "base/memory.h"

/* "time" for a uniform, "finite-difference step" for variants.forward.normals.step, and "scale of ball along y" for
 * objects.ball.transform.scale.1. Keys that come to the same words are named once. */
const char *sweep_keys_in_words(arena *pool, const string_list *keys);
