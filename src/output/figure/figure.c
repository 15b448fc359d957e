#include <stdlib.h>

#include "output/figure/color_ramp.h"
#include "output/figure/error_scale.h"
#include "output/figure/figure_contents.h"

/* A picture that has this share of the worst angle somewhere shows the fault well enough without a second view. */
#define SHOWN_ENOUGH 0.5

/* The side of the crop round a worst point, as a share of the picture's shorter side. */
#define WORST_CROP_SIDE 0.1

figure *figure_create(const figure_opts *opts, size_t column_count) {
    figure *drawing = NEW(figure, 1);
    *drawing = (figure){.opts = *opts, .column_count = column_count, .columns = NEW(stored_column, column_count)};
    drawing->opts.title = arena_format(&drawing->strings, "%s", opts->title ? opts->title : "");
    if (opts->swept)
        drawing->opts.swept = arena_format(&drawing->strings, "%s", opts->swept);
    if (opts->scale.most == 0)
        drawing->opts.scale = ERROR_SCALE_STANDARD;
    for (size_t row = 0; row < opts->row_count; row++)
        if (opts->rows[row] == VIEW_SECTION && !drawing->cuts)
            drawing->cuts = NEW(section *, column_count);
    return drawing;
}

void figure_destroy(figure *drawing) {
    if (!drawing)
        return;
    for (size_t i = 0; i < drawing->column_count; i++) {
        json_decref(drawing->columns[i].variant);
        image_destroy(drawing->columns[i].worst_view);
        section_destroy(drawing->cuts ? drawing->cuts[i] : NULL);
        for (int view = 0; view < VIEW_COUNT; view++) {
            image_destroy(drawing->columns[i].pictures[view]);
            image_destroy(drawing->columns[i].crops[view]);
        }
    }
    free(drawing->columns);
    free((void *)drawing->cuts);
    arena_free(&drawing->strings);
    free(drawing);
}

bool figure_needs_worst_view(const figure *drawing, const figure_column *column, double shown_degrees) {
    return drawing->opts.style == FIGURE_REPORT && !drawing->opts.swept && column->worst_hidden &&
           shown_degrees < SHOWN_ENOUGH * column->worst_degrees;
}

/* The longest side that a picture keeps, which bounds the figure's size and memory. */
static int longest_side(size_t column_count) {
    return column_count <= 2 ? 1100 : column_count <= 12 ? 800 : column_count <= 48 ? 400 : 200;
}

/* Moved, if need be, to lie inside the picture. */
static tile_box square_round(const image *picture, double x, double y, double share) {
    enum { LEAST_SIDE = 16 };
    const double shorter = fmin(picture->width, picture->height);
    const int side = (int)fmin(fmax(share * shorter, LEAST_SIDE), shorter);
    return (tile_box){(int)fmin(fmax(round(x - side * 0.5), 0), picture->width - side),
                      (int)fmin(fmax(round(y - side * 0.5), 0), picture->height - side), side, side};
}

/* Empty if the column has none. */
static tile_box choose_crop(const figure_opts *opts, const figure_column *column, const image *picture) {
    if (opts->place.side > 0)
        return square_round(picture, opts->place.x * picture->width, opts->place.y * picture->height, opts->place.side);
    if (opts->crop && column->worst_x >= 0 && !column->worst_hidden)
        return square_round(picture, column->worst_x + 0.5, column->worst_y + 0.5, WORST_CROP_SIDE);
    return (tile_box){0};
}

static void store_pictures(const figure *drawing, stored_column *stored, const figure_column *column) {
    const figure_opts *opts = &drawing->opts;
    for (size_t row = 0; row < opts->row_count; row++) {
        view_kind view = opts->rows[row];
        const image *picture = column->pictures[view];
        if (!picture || stored->pictures[view])
            continue;
        const bool is_first = !stored->factor;
        int longer = picture->width > picture->height ? picture->width : picture->height;
        stored->factor = 1 + (longer - 1) / longest_side(drawing->column_count);
        image *small = stored->pictures[view] = tile_shrink(picture, stored->factor, view == VIEW_ERROR);
        const tile_box whole = {0, 0, small->width, small->height};
        stored->bounds = tile_union(stored->bounds, opts->swept ? whole : tile_bounds(small));
        stored->crop = choose_crop(opts, column, picture);
        if (stored->crop.width && (is_first || view == VIEW_ERROR))
            stored->crops[view] = tile_cut(picture, stored->crop);
    }
}

void figure_set_caption(figure *drawing, size_t index, json_t *variant) { drawing->columns[index].variant = variant; }

void figure_set_column(figure *drawing, size_t index, const figure_column *column) {
    stored_column *stored = &drawing->columns[index];
    store_pictures(drawing, stored, column);
    if (drawing->cuts)
        drawing->cuts[index] = section_copy(column->cut);
    stored->worst_view = column->worst_view ? tile_shrink(column->worst_view, 1, true) : NULL;
    stored->greatest_degrees = column->worst_degrees;
    const image *errors = stored->pictures[VIEW_ERROR];
    if (errors && errors->type == IMAGE_I32)
        stored->greatest_degrees = fmax(stored->greatest_degrees, angle_image_greatest(errors));
    /* Below the standard scale's end, the worst point is only rounding. */
    stored->marked = drawing->opts.style == FIGURE_REPORT && stored->factor && column->worst_x >= 0 &&
                     column->worst_degrees > RAMP_LEAST_DEGREES;
    if (!stored->marked)
        return;
    stored->worst_hidden = column->worst_hidden;
    stored->worst_x = (column->worst_x + 0.5) / stored->factor;
    stored->worst_y = (column->worst_y + 0.5) / stored->factor;
}
