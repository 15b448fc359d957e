/* Normals that point to the back of their faces. */
#pragma once

#include "assets/audit/audited_mesh.h"

/* Each reports `normals-inverted`, and returns true, if that holds of nearly all the mesh, or of a part. */
bool inverted_check_whole(const audited_mesh *job);
bool inverted_check_part(const audited_mesh *job);
