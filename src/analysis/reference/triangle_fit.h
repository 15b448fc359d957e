/* Whether normals fit the triangles of a draw, by the rule that `audit` has for a model (geometry/consistency/). */
#pragma once

#include "draw/draw.h"

typedef struct {
    bool is_error, is_opposed;
    bool is_inside_out;  /* a closed piece faces inward, normals and all */
    bool has_bent_cards; /* foliage whose normals are bent on purpose, and are not judged */
    bool *wrong;         /* by vertex, if it is an error */
    bool *is_known;      /* by vertex: some face of it is large enough to have a normal */
    double resolution;   /* in degrees: no twentieth of the mesh is off by more */
    const char *finding; /* a sentence on the error, or on what deserves a warning; otherwise NULL */
    arena pool;
} triangle_fit;

/* Of the mesh's own positions and normals. */
triangle_fit triangle_fit_at_rest(const draw *d);

/* Of `normals`, which are in world space, when the vertices are at `positions` and `to_world` takes those there. Each
 * instance is a mesh of its own. */
triangle_fit triangle_fit_as_drawn(const draw *d, const vec4_array *positions, dmat3 to_world,
                                   const vec4_array *normals);

/* Accepts a zeroed one. */
void triangle_fit_free(triangle_fit *fit);
