/* assimp aborts on some PLY files that end early, and makes up the rest of others. */
#pragma once

#include "base/error.h"

/* Fails if the file holds less than its header promises. Other faults are left to the importer. */
bool ply_check_length(const char *path, location at, error *err);
