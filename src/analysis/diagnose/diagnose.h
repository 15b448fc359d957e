/* Whether an object's normals have a fault, and which mistake would give them. */
#pragma once

#include "analysis/diagnose/cause.h"
#include "analysis/diagnose/diagnose_input.h"

/* The causes, and none if there is no fault; to explanation_free. Call it on GL's thread. */
explanation diagnose(const diagnose_input *input);
