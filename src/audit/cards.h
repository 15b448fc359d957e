/* Foliage and hair are drawn on small open sheets, whose normals are bent on purpose: upward, so that grass is lit like
 * the ground, or outward, so that a crown is lit like a ball. */
#pragma once

#include "audit/inspection.h"

/* Sets `bent` on the faces of such cards. */
void cards_find(const inspection *job);
