/* Mends one mesh of the model in place: its winding, then its normals, then its tangents. */
#pragma once

#include "repair/mend_map.h"

void mend_mesh(repairing *job, const map_mending *maps, size_t mesh_index);
