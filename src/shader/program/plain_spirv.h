/* Takes out of SPIR-V what has no bearing on its results, and what GL might not be able to express. */
#pragma once

#include "shader/program/compile.h"

/* Changes a valid module in place: every block gets the layout std140, and loops and branches lose their hints. */
void plain_spirv_make(spirv compiled);
