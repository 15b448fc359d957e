/* The draws of a frame whose fragment shaders light with a normal, and do not write it out. */
#pragma once

#include "draw/roles/roles.h"

/* One part of such a draw. A captured call has only one. */
typedef struct {
    size_t draw, part; /* their places in the frame and in the mesh */
    const roles *found;
    const normal_candidate *bound; /* the one that the draw's bindings are of */
    dmat3 to_world;                /* for a normal in the space that it lights in */
} lit_part;

typedef struct {
    const lit_part *items;
    size_t count;
} lit_parts;

/* NULL if that part is not among them. */
static inline const lit_part *lit_parts_find(lit_parts all, size_t draw_index, size_t part) {
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].draw == draw_index && all.items[i].part == part)
            return &all.items[i];
    return NULL;
}
