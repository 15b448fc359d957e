/* Repairs one mesh of the model in place: its winding, then its normals, then its tangents. */
#pragma once

#include "assets/repair/repair_map.h"

void repair_mesh(repair_pass *job, size_t mesh_index);
