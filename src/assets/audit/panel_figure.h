/* A figure of small pictures in rows, each with a heading and a caption: that of an audit, or of a repair. */
#pragma once

#include "base/memory.h"
#include "base/vec.h"
#include "output/figure/canvas.h"

enum { PANEL_PICTURE_SIDE = 450 };

typedef struct {
    const char *heading, *where, *caption;
    canvas_color color; /* of the heading; 0 for the usual ink */
    image *picture;
    dvec2 box_centre; /* a square on the picture, in its pixels, that shows where a close-up lies */
    double box_side;  /* 0 for none */
    bool follows;     /* it belongs with the one before, and stays in its row */
} panel;

typedef LIST(panel) panel_list;

/* Writes a PNG, and frees the list with its pictures. */
bool panel_figure_write(const char *title, panel_list panels, const char *path, error *err);
