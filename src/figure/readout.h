/* What figures and plots read from a report's variant, and how they print its numbers. */
#pragma once

#include "base/json.h"

typedef struct {
    char chars[32];
} readout_number;

/* Three significant digits and a degree sign, never an exponent: "14.9°", "0.0824°", "<0.0001°". NaN is a dash. */
readout_number readout_degrees(double degrees);

/* "vertex" when every object was judged at its vertices, and otherwise "pixel". */
const char *readout_level(const json_t *variant);

/* The variant's title, or its name. */
const char *readout_title(const json_t *variant);
