/* Rounding noise cannot be predicted sample by sample, but it has a signature. */
#pragma once

#include "diagnose/evidence.h"

/* Whether the errors of neighbouring samples have little to do with each other, or with the surface. */
bool scatter_is_noise(const evidence *found);
