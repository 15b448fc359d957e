/* What a figure holds: figure.c gathers it, and figure_layout.c draws it. */
#pragma once

#include "output/figure/figure.h"
#include "output/figure/tile.h"

typedef struct {
    json_t *variant;
    image *pictures[VIEW_COUNT]; /* shrunk by `factor` */
    image *crops[VIEW_COUNT];    /* at full size; NULL where there is none */
    tile_box bounds;             /* of the part of the shrunk pictures that must be drawn */
    tile_box crop;               /* in the full picture */
    int factor;
    bool marked, worst_hidden;
    double worst_x, worst_y; /* in the shrunk pictures */
    double greatest_degrees; /* that its pictures or its caption show */
    image *worst_view;
} stored_column;

struct figure {
    figure_opts opts; /* its strings are in `strings` */
    size_t column_count;
    stored_column *columns;
    section **cuts; /* one for each column; NULL without a row of sections */
    arena strings;
};
