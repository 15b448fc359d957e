/* The comparison figure: a titled column for each variant, a row for each view. */
#pragma once

#include "base/json.h"
#include "output/figure/section.h"

typedef struct {
    const char *title; /* may be NULL */
    view_kind rows[VIEW_COUNT];
    size_t row_count;
    bool crop; /* adds a magnified view of each column's worst place */
    figure_background background;
    unsigned formats; /* a set of figure_format */
    figure_style style;
    error_scale scale; /* zeroed, it is the standard one */
    crop_place place;  /* adds a magnified view of this place */

    /* The value of a sweep, as in "time = 2", or NULL. With one, the figure's size and layout depend on nothing that is
     * drawn or measured, so that the figures of a sweep can be shown in turn. */
    const char *swept;
} figure_opts;

typedef struct {
    /* 8-bit RGBA, alpha not premultiplied; set for every row in use but the section. The errors may instead be an image
     * of angles (error_scale.h), and must be for any scale but the standard one. */
    const image *pictures[VIEW_COUNT];
    int worst_x, worst_y;    /* the worst pixel, from the top left; -1 when there is none */
    double worst_degrees;    /* the angle there */
    bool worst_hidden;       /* that pixel does not show the worst point, which lies behind it or outside */
    const image *worst_view; /* an image of angles, square, with that point at its centre; may be NULL */
    const section *cut;      /* for the row of sections */
} figure_column;

/* A pixel shows a fault if it has this share of its angle, which tells the two sides of a thin shell apart. */
#define FIGURE_SHOWING_SHARE 0.25

typedef struct figure figure;

figure *figure_create(const figure_opts *opts, size_t column_count);

/* Whether a column would gain by a `worst_view`, when the greatest angle in its picture is `shown_degrees`. */
bool figure_needs_worst_view(const figure *drawing, const figure_column *column, double shown_degrees);

/* Copies what it needs, at the size it will be drawn. Every column is set once, in any order. */
void figure_set_column(figure *drawing, size_t index, const figure_column *column);

/* A column's words come from the report's variant, so that the two agree. Under `render` it has a name and a title but
 * no figures. Every column gets one before the figure is written, which takes it over. */
void figure_set_caption(figure *drawing, size_t index, json_t *variant);

/* Writes STEM.png, STEM.svg and STEM.pdf as the options ask. The same input gives the same bytes. */
bool figure_write(const figure *drawing, const char *stem, error *err);
void figure_destroy(figure *drawing);
