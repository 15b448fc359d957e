/* Values for the uniforms of a fragment shader that nobody gave: lights, colours and textures, on which the normal
 * seldom rests. */
#pragma once

#include "draw/roles/roles.h"

/* Adds their names to the list, which borrows them from the shader. */
void stand_ins_add(gpu_draw *call, string_list *names);

/* Of the named uniforms, of either stage, one on whose value the lit normal rests; or NULL. */
const char *stand_ins_find_decisive(const roles *found, const string_list *names);

/* A doubt, if the lit normal rests on a fragment shader's lookup that the tape cannot make, as in a cube map. Otherwise
 * NULL. */
const char *stand_ins_doubt_lookup(const roles *found);

/* For a draw that is skipped: one of them at whose value 0 it would not be; or NULL. */
const char *stand_ins_find_hiding(const gpu_draw *d, const string_list *names);

/* Whether the lit normal goes through one of them that is a matrix. */
bool stand_ins_carry_normal(const roles *found, const string_list *names);
