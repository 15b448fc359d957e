/* Whether an object's normals have a fault, and which mistake would give them. */
#pragma once

#include "diagnose/cause.h"
#include "diagnose/evidence.h"

/* Returns the report's `causes` for the object, best first: none without a fault. `notes` is an array that gains
 * sentences. Call it on GL's thread. */
json_t *diagnose(const evidence *found, json_t *notes);
