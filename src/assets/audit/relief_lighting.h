/* A mesh's normal map and bitangents together: whether they light the relief the right way up. */
#pragma once

#include "assets/audit/audited_mesh.h"

/* `ways` holds a bitangent_way for each triangle, or is NULL when the viewer generates the tangents, and so points the
 * bitangents up. Only the triangles whose way is `prevailing` are judged. */
void relief_lighting_check(const audited_mesh *job, const uint8_t *ways, bitangent_way prevailing);
