/* The ways in which programs make normals, and how near each stored normal comes to one of them. */
#pragma once

#include "geometry/consistency/measured_mesh.h"

/* Angles are in degrees. They are NaN for a vertex that cannot be judged: it has no direction, or its faces are slivers
 * or bent on purpose. */
typedef struct {
    dvec3 usual;       /* the unit normal under the weighting that fits the mesh best; NaN with no faces */
    float off_usual;   /* from that to the stored normal */
    float off_nearest; /* from the nearest recipe; the others are not tried if the usual one matches */
    bool matched;      /* some recipe made it, or it cannot be judged */
} recipe_fit;

/* By vertex, to free(). */
recipe_fit *normal_recipes_fit(const measured_mesh *m);

/* For each point, the furthest that one of its normals is off: from its own recipe, or if it has none from the usual
 * one. NaN if none can be judged. To free(). */
float *normal_recipes_by_point(const measured_mesh *m, const recipe_fit *fits);
