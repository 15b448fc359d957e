/* The constants that a WGSL module leaves for its pipeline to set, as in `override height: f32 = 0.3;`. */
#pragma once

#include "base/memory.h"
#include "base/text.h"

/* The code with the values of `defines`, which are NAME or NAME=VALUE, for its overrides. Lines stay. To free(). */
char *wgsl_overrides_set(const char *code, const string_list *defines);

/* Adds NAME=VALUE to switch on each override whose default is false or 0. */
void wgsl_overrides_list_unset(const char *code, string_list *defines, arena *pool);
