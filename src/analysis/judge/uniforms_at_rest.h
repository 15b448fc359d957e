/* A uniform is at rest when it is all zeros. A shader may then bend nothing, and stale normals would pass. */
#pragma once

#include "draw/draw.h"

/* The names of uniforms that are moved from rest together. */
typedef struct {
    const char **names;
    size_t count;
} at_rest_group;

typedef LIST(at_rest_group) at_rest_groups;

/* All of the vertex shader's own floats that are at rest. */
at_rest_group at_rest_all(const draw *d, arena *pool);

/* A copy of the draw in which the group has ordinary values. Its `values` are to be freed. */
draw at_rest_move(const draw *d, at_rest_group group);

typedef bool bend_test(const void *context, const draw *moved);

/* Each uniform that bends the surface by itself. Then, if the others bend it only together, as few of those as will do.
 * The list's items are to be freed. */
at_rest_groups at_rest_find_bending(const draw *d, bend_test *bends, const void *context, arena *pool);

/* Such as "`a` is 0", or "`a` and `b` are 0". */
const char *at_rest_describe(at_rest_group group, arena *pool);
