/* Finding the mistakes that explain an inquiry's witnesses. */
#pragma once

#include "diagnose/theory.h"

/* Adds the causes of the best theory to the array, and those of any that fits as well. False, and nothing added, if
 * none fits far better than the reference does. */
bool search_causes(inquiry *q, theory *best, json_t *causes);
