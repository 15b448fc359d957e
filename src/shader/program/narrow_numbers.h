/* GL has no numbers of 8 or 16 bits, so a shader gets those of 32 in their place. */
#pragma once

#include "shader/program/token_editor.h"

/* `glsl` is as SPIRV-Cross writes it. Returns whether it had floats of 16 bits. */
bool narrow_numbers_widen(token_editor *glsl);
