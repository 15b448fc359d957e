/* Looks for one linear map that takes a mesh's normals to those of its faces: the trace of a scale, a rotation or a
 * change of axes that reached the positions only. */
#pragma once

#include "assets/audit/audited_mesh.h"

/* Reports `normals-deviate`, and returns true, if there is one. */
bool lost_transform_check(const audited_mesh *job);
