/* Sheets whose parts were never welded: their borders run side by side, with a small gap. */
#pragma once

#include "geometry/consistency/measured_mesh.h"

/* The mesh's positions with such gaps between its pieces closed, to free(); NULL if it has none. */
void *open_seams_close(const measured_mesh *m);
