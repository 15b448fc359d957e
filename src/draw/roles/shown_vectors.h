/* The vectors that may be the normal of a draw in which none meets a light, as in a G-buffer or under a sky's tint. */
#pragma once

#include "draw/roles/shader_vectors.h"

/* Adds those that a colour stores, those that read a matcap, and those that the vertex shader makes by a matrix and
 * reads only in part. */
void shown_vectors_add(shader_vectors *found, const pipeline *p);

/* Whether the vertex shader turns what rests on these inputs alone by a matrix. */
bool shown_vectors_are_turned(const pipeline *p, dependencies inputs);
