/* Foliage and hair are drawn on small open sheets, whose normals are bent on purpose: upward, so that grass is lit like
 * the ground, or outward, so that a crown is lit like a ball. */
#pragma once

#include "geometry/consistency/measured_mesh.h"

/* Sets `bent` on the faces of such cards. */
void foliage_cards_find(const measured_mesh *m);

/* Whether most of their normals point upward, or most of them outward. */
bool foliage_cards_lean_as_usual(const measured_mesh *m, dvec3 up);
