/* Sharp edges that the normals smooth over, so that the flat faces beside them are lit as if they were round. */
#pragma once

#include "geometry/consistency/measured_mesh.h"

/* If the triangle lies beside such an edge, the angle of its worst normal from it; otherwise 0. */
double smoothed_edge_degrees(const measured_mesh *m, size_t triangle);
