/* Values for the uniforms of a fragment shader that nobody gave: lights, colours and textures, on which the normal
 * seldom rests. */
#pragma once

#include "draw/roles/roles.h"

/* Adds their names to the list, which borrows them from the shader. */
void stand_ins_add(gpu_draw *call, string_list *names);

/* Of the named uniforms, of either stage, one on whose value the lit normal rests; or NULL. */
const char *stand_ins_find_decisive(const roles *found, const string_list *names);
