/* A deferred pass lights the normals that earlier draws left in a texture, and has none of its own. */
#pragma once

#include "draw/roles/roles.h"

/* Whether the normal is looked up at the pixel's own place on the screen. */
bool deferred_reads_normal(const roles *found, const lit_normal *lit);
