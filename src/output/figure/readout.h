/* What figures, plots and reports all read from a variant, and how figures print its numbers. */
#pragma once

#include "base/json.h"

typedef struct {
    char chars[32];
} readout_number;

/* Three significant digits and a degree sign, never an exponent: "14.9°", "0.0824°", "<0.0001°". NaN is a dash. */
readout_number readout_degrees(double degrees);

/* "vertex" when every object was judged at its vertices, and otherwise "pixel". */
const char *readout_level(const json_t *variant);

/* The statistics that hold its worst point: those of that level, unless an object that is judged at its vertices has a
 * greater error there. NULL if it has none. */
const json_t *readout_worst(const json_t *variant);

/* Whether its scene expects a cause by name, or an error above some bound. */
bool readout_expects_fault(const json_t *variant);

/* Why it passes without being right: "expected", "allowed", "accepted" or "not judged". Otherwise "". */
const char *readout_pass_qualifier(const json_t *variant);

/* Whether its only causes are approximations, which fail under --strict alone. */
bool readout_only_approximates(const json_t *variant);

/* Whether a cause is an alternative to one before it: only one of the two can be true. */
bool readout_is_alternative(const json_t *causes, size_t index);

/* The variant's title, or its name. */
const char *readout_title(const json_t *variant);
