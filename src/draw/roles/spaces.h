/* The spaces that a draw's lighting could be in. Each is made of the draw's own matrices, and none is fitted to its
 * normals: a free matrix, or even a free rotation, can turn a fault into a perfect fit. */
#pragma once

#include "draw/roles/matrix_chain.h"

enum { MOST_SPACES = 24 };

typedef struct {
    dmat3 from_clip;
    coordinate_space kind;
    bool needs_proof; /* it counts only if the lights or the eye are seen to be in it */
    bool is_objects;  /* its axes are those of the position attribute */
} lighting_space;

typedef struct {
    lighting_space items[MOST_SPACES];
    size_t count;
} lighting_spaces;

/* The surest is first. There is none that needs no proof when no matrix is like a camera's. */
lighting_spaces spaces_find(const pipeline *p, const sampling *s, const matrix_chain *chain);
