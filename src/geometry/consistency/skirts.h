/* A tile of terrain has a skirt: a strip that hangs from its border to hide the cracks between tiles. It is not meant
 * to be seen, and has the normals of the border. */
#pragma once

#include "geometry/consistency/measured_mesh.h"

/* Clears `reliable` on the faces of skirts. */
void skirts_find(const measured_mesh *m);
