/* Whether a change to a mesh brings the normals that a viewer lights with nearer the truth. */
#pragma once

#include "assets/audit/lit_normal.h"

typedef struct {
    double before, after; /* the mean angles from the faces, in degrees, where the lighting changed */
    double gain;          /* 1 if all of the change removed error, -1 if all of it added some; NaN if nothing changed */
    double harmed;        /* the share of the changed area that is clearly worse */
} lighting_change;

/* The two have the same triangles, which `after` may have reversed. */
lighting_change lighting_change_measure(const lit_surface *before, const lit_surface *after);

bool lighting_change_is_better(lighting_change change);
bool lighting_change_is_harmless(lighting_change change);
