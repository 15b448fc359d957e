/* Takes out of SPIR-V what has no bearing on its results, and what GL might not be able to express. */
#pragma once

#include "shader/program/compile.h"

/* Changes a valid module in place: every block gets the layout std140, loops and branches lose their hints, and arrays
 * of textures need nothing that only Vulkan has.
 *
 * WGSL's `discard` is a demotion, which SPIRV-Cross writes only for Vulkan. OpKill would have to end its block, so it
 * becomes a call of PLAIN_DISCARD, which no fragment shader has otherwise, for translate.c to replace. */
#define PLAIN_DISCARD "EmitVertex"
void plain_spirv_make(spirv compiled);
