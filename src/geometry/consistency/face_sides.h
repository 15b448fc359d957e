/* Which faces are wound against their surface, and which surfaces face inward. */
#pragma once

#include "geometry/consistency/measured_mesh.h"

typedef enum {
    SIDE_KNOWN = 1 << 0,   /* its piece has two sides */
    SIDE_TURNED = 1 << 1,  /* wound against the rest of that */
    SIDE_CLEARLY = 1 << 2, /* and not at a fold, where two sheets only touch, or inside a solid */
    SIDE_CLOSED = 1 << 3,
    SIDE_INWARD = 1 << 4, /* the piece is closed, faces inward, and is no other's hollow */
    SIDE_TIED = 1 << 5,   /* the piece is open, and nothing shows which of its two parts faces the right way */
} face_side;

/* A set of face_side for each triangle, to free(). */
uint8_t *face_sides_classify(const measured_mesh *m);

/* The same, but pieces whose borders nearly meet count as one. */
uint8_t *face_sides_classify_unwelded(const measured_mesh *m);

/* And the same for meshes that lie in one space, as if they were one: all of the first one's triangles, then the
 * next's. */
uint8_t *face_sides_classify_together(const model_mesh *parts, size_t count);
