/* Pictures that are shown in turn, as a WebP file that loops. */
#pragma once

#include "base/memory.h"

/* `frames` are the paths of at least one 8-bit picture. Those that are smaller than the largest stand at its top left,
 * on the colour of their corner. It replaces `path` whole or not at all. */
bool animation_write(const string_list *frames, double frames_per_second, const char *path, error *err);
