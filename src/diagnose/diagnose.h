/* Whether an object's normals have a fault, and which mistake would give them. */
#pragma once

#include "diagnose/cause.h"
#include "diagnose/evidence.h"

/* The causes, and none if there is no fault; to explanation_free. Call it on GL's thread. */
explanation diagnose(const evidence *found);
