/* A shader may write its normal only when its program defines a macro. */
#pragma once

#include "shader/program/source.h"

/* The macro of the innermost #ifdef or #if round the first line that gives a normal a value, or NULL. */
const char *hidden_normal_macro(const glsl_source *source, arena *pool);
