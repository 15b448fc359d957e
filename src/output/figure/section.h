/* A cut through a variant's surface, in the two dimensions of its plane, and its drawing as vectors. */
#pragma once

#include "base/memory.h"
#include "output/figure/caption.h"

/* Coordinates are in the world's units, from the point that the plane goes through, with y upwards. */
typedef struct {
    LIST(dvec2) points;
    bool is_closed;
    bool is_relief; /* the detail that a normal map stands for, and no part of the mesh */
} section_curve;

/* Unit normals, projected into the plane, so one that leaves it is shorter. NaN where there is no such normal. */
typedef struct {
    dvec2 foot, got, want;
} section_arrow;

/* Empty while `low` is above `high`. */
typedef struct {
    dvec2 low, high;
} section_box;

#define SECTION_BOX_EMPTY ((section_box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

typedef struct {
    LIST(section_curve) curves;
    LIST(section_arrow) arrows;
    double arrow_scale;  /* as the scene gives it */
    section_box at_rest; /* round the cut points before their displacement, which the values of a sweep leave alone */
    bool is_ground;      /* it is of one sheet that faces upwards, so all below it is inside */
} section;

section *section_copy(const section *cut);
void section_destroy(section *cut);

section_box section_box_add(section_box box, dvec2 point);

/* How sections lie in their cells. All columns of a figure share one, and so one scale. */
typedef struct {
    dvec2 center;
    double zoom;         /* the canvas's units for each of the world's */
    double arrow_length; /* in the canvas's units, as are the next two */
    double width, height;
} section_view;

/* For cells of this size; a `height` of 0 becomes what the sections need. A view that `is_steady` must be given a
 * height, and changes as seldom as it can from one value of a sweep to the next. */
section_view section_fit(const section *const *cuts, size_t count, double width, double height, bool is_steady);

/* In the cell whose top left corner is at `at`. */
void section_draw(caption_place at, const section *cut, const section_view *view);

/* Says which arrow is which, on one line, and returns its height. With a NULL `cr` it only measures. */
double section_draw_key(caption_place at, const section *const *cuts, size_t count);

/* One section by itself, on a transparent page. The extension of `path` chooses the format. */
bool section_write(const section *cut, const char *path, error *err);
