/* Which attribute is the position, the normal, the uv and the tangent. */
#pragma once

#include "infer/rig.h"

/* Gives a role to each that fits one. Returns another attribute that could as well be the normal, or NULL. */
const rig_input *attributes_assign(rig *r);
