/* `norma derive`, for a displace() or a whole vertex shader. */
#pragma once

#include "input/scene/overrides.h"

/* The exact normal's function as text, to free(). Needs no GL. */
char *derive_file(const char *path, const scene_overrides *overrides, error *err);
