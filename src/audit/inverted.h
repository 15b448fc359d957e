/* Normals that point to the back of their faces. */
#pragma once

#include "audit/inspection.h"

/* Each reports `normals-inverted`, and returns true, if that holds of nearly all the mesh, or of a part. */
bool inverted_inspect_whole(const inspection *job);
bool inverted_inspect_part(const inspection *job);
