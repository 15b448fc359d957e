/* Macros can double a shader with every line, and glslang expands them without limit. */
#pragma once

#include "shader/program/source.h"

/* Counts the tokens that the source would expand to, without expanding it, and refuses more than LIMIT_MACRO_TOKENS. */
bool macro_growth_check(const glsl_source *source, error *err);
