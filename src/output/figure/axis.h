/* A plot's axis: its range, its ticks and their labels. */
#pragma once

#include <stdbool.h>

#include "output/figure/readout.h"

typedef struct {
    double low, high; /* the values at its ends */
    double from, to;  /* where those are on the canvas */
    bool log;
    double first_tick, tick_step; /* exponents of ten on a log axis */
    int tick_count;
} axis;

/* The least number from `least` up that is 1, 2 or 5 times a power of ten. */
double axis_round_step(double least);

/* An axis that holds `low` to `high` and ends on round numbers. They must be finite, and positive for `log`. */
axis axis_fit(double low, double high, bool log, double from, double to);

double axis_place(const axis *along, double value);
double axis_tick(const axis *along, int index);

/* "0.25", "1000", and beyond those "10⁻⁵" or "3.2×10⁻⁵". */
readout_number axis_label(double value, int digits);
