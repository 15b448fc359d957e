/* Which way the green of an object's normal maps points, by the test that `audit` uses. */
#pragma once

#include "input/assemble/private.h"

/* Where the scene does not say, a map whose texels are plainly DirectX's is taken for that. Any other disagreement
 * between the texels and the scene gets a warning. */
void map_convention_find(assembly *a, messages *warnings);
