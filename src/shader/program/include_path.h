/* Where web projects keep the GLSL that a shader names. Paths belong to `pool`, and are NULL when nothing is there. */
#pragma once

#include "base/memory.h"

/* Beside `from`, then in `folders`, then as bundlers do: a package in a node_modules above, or /PATH from a folder
 * above. The name may leave out .glsl or /index.glsl. */
const char *include_path_find(const char *from, const char *name, const string_list *folders, arena *pool);

/* The script that holds a chunk of the three.js that is installed above `from`. */
const char *include_path_find_three_chunk(const char *from, const char *name, arena *pool);
