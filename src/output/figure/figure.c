#include "output/figure/figure.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "output/figure/caption.h"
#include "output/figure/color_ramp.h"
#include "output/figure/tile.h"
#include "output/figure/worst_point_marks.h"

/* In the canvas's units. A cell is one picture's panel; a band is one line of columns. */
#define MARGIN 20.0
#define GUTTER 22.0 /* for the rows' names */
#define COLUMN_GAP 12.0
#define ROW_GAP 6.0
#define BAND_GAP 22.0
#define PADDING 6.0 /* round a picture, inside its cell */
#define NARROWEST_CELL 250.0
#define TALLEST_PICTURE 420.0

typedef struct {
    json_t *variant;
    image *pictures[VIEW_COUNT]; /* shrunk by `factor` */
    image *crops[VIEW_COUNT];    /* at full size; NULL where there is none */
    tile_box bounds;             /* of what the shrunk pictures show */
    tile_box crop;               /* in the full picture */
    int factor;
    bool marked, worst_hidden;
    double worst_x, worst_y; /* in the shrunk pictures */
    image *worst_view;
} stored_column;

struct figure {
    figure_opts opts;
    char *title;
    size_t column_count;
    stored_column *columns;
};

typedef struct {
    const figure *drawing;
    canvas_page page;
    tile_box shown; /* the part of every picture that is drawn: empty margins are left off */
    double zoom;    /* units to the pixel */
    double cell_width, cell_height;
    size_t band_length;
    bool sideways; /* a lone column's pictures stand side by side */
    bool crops;
} layout;

figure *figure_create(const figure_opts *opts, size_t column_count) {
    figure *drawing = NEW(figure, 1);
    *drawing = (figure){*opts, memory_copy_string(opts->title ? opts->title : ""), column_count,
                        NEW(stored_column, column_count)};
    return drawing;
}

void figure_destroy(figure *drawing) {
    if (!drawing)
        return;
    for (size_t i = 0; i < drawing->column_count; i++) {
        json_decref(drawing->columns[i].variant);
        image_destroy(drawing->columns[i].worst_view);
        for (int view = 0; view < VIEW_COUNT; view++) {
            image_destroy(drawing->columns[i].pictures[view]);
            image_destroy(drawing->columns[i].crops[view]);
        }
    }
    free(drawing->columns);
    free(drawing->title);
    free(drawing);
}

/* The longest side that a picture keeps, which bounds the figure's size and memory. */
static int longest_side(size_t column_count) {
    return column_count <= 2 ? 1100 : column_count <= 12 ? 800 : column_count <= 48 ? 400 : 200;
}

/* The crop shows the first row and the errors side by side. */
static bool is_cropped(const figure_opts *opts, size_t row) { return row == 0 || opts->rows[row] == VIEW_ERROR; }

static tile_box box_round_worst(const image *picture, int x, int y) {
    int shorter = picture->width < picture->height ? picture->width : picture->height;
    int side = shorter >= 160 ? shorter / 10 : shorter >= 16 ? 16 : shorter;
    return (tile_box){(int)fmin(fmax(x - side * 0.5 + 1, 0), picture->width - side),
                      (int)fmin(fmax(y - side * 0.5 + 1, 0), picture->height - side), side, side};
}

void figure_set_caption(figure *drawing, size_t index, json_t *variant) { drawing->columns[index].variant = variant; }

void figure_set_column(figure *drawing, size_t index, const figure_column *column) {
    const figure_opts *opts = &drawing->opts;
    stored_column *stored = &drawing->columns[index];
    for (size_t row = 0; row < opts->row_count; row++) {
        view_kind view = opts->rows[row];
        const image *picture = column->pictures[view];
        if (!picture || stored->pictures[view])
            continue;
        int longer = picture->width > picture->height ? picture->width : picture->height;
        stored->factor = 1 + (longer - 1) / longest_side(drawing->column_count);
        stored->pictures[view] = tile_shrink(picture, stored->factor, view == VIEW_ERROR);
        stored->bounds = tile_union(stored->bounds, tile_bounds(stored->pictures[view]));
        if (opts->crop && column->worst_x >= 0 && !column->worst_hidden && is_cropped(opts, row)) {
            stored->crop = box_round_worst(picture, column->worst_x, column->worst_y);
            stored->crops[view] = tile_cut(picture, stored->crop);
        }
    }
    /* Below the scale's end, the worst point is only rounding. */
    stored->marked = column->worst_x >= 0 && column->worst_degrees > RAMP_LEAST_DEGREES;
    stored->worst_hidden = column->worst_hidden;
    stored->worst_x = (column->worst_x + 0.5) / stored->factor;
    stored->worst_y = (column->worst_y + 0.5) / stored->factor;
    stored->worst_view = column->worst_view ? tile_shrink(column->worst_view, 1, true) : NULL;
}

static void draw_row_name(const char *name, caption_place cell, double height) {
    cairo_save(cell.cr);
    cairo_translate(cell.cr, cell.x - 8, cell.y + height / 2);
    cairo_rotate(cell.cr, -M_PI / 2);
    canvas_text(cell.cr, name, 0, 0, (canvas_style){.size = 11.5, .color = cell.theme->muted, .align = ALIGN_CENTER});
    cairo_restore(cell.cr);
}

/* The errors if they are shown, so that the other pictures stay clean. */
static view_kind marked_view(const figure *drawing, const stored_column *column) {
    return column->pictures[VIEW_ERROR] ? VIEW_ERROR : drawing->opts.rows[0];
}

/* (x, y) is where the corner of the whole picture would be. */
static void draw_marks(caption_place at, const layout *plan, const stored_column *column, view_kind view, double x,
                       double y) {
    cairo_save(at.cr);
    cairo_rectangle(at.cr, at.x, at.y, plan->cell_width, plan->cell_height);
    cairo_clip(at.cr);
    double scale = plan->zoom / column->factor;
    if (column->crops[view])
        marks_square(at.cr, x + column->crop.x * scale, y + column->crop.y * scale, column->crop.width * scale);
    if (column->marked && view == marked_view(plan->drawing, column))
        marks_ring(at.cr, x + column->worst_x * plan->zoom, y + column->worst_y * plan->zoom, column->worst_hidden);
    cairo_restore(at.cr);
}

static void draw_cell(caption_place at, const layout *plan, const stored_column *column, view_kind view) {
    canvas_box(at.cr, at.x, at.y, plan->cell_width, plan->cell_height, at.theme->panel);
    if (!column->pictures[view])
        return;
    double width = plan->shown.width * plan->zoom, height = plan->shown.height * plan->zoom;
    double x = at.x + (plan->cell_width - width) / 2, y = at.y + (plan->cell_height - height) / 2;
    image *shown = tile_cut(column->pictures[view], plan->shown);
    canvas_image(at.cr, shown, x, y, width, height);
    image_destroy(shown);
    draw_marks(at, plan, column, view, x - plan->shown.x * plan->zoom, y - plan->shown.y * plan->zoom);
}

static double crop_side(const layout *plan) { return fmin((plan->cell_width - ROW_GAP) / 2, 220); }

static void draw_crops(caption_place at, const layout *plan, const stored_column *column) {
    double side = crop_side(plan);
    if (column->worst_view) {
        canvas_box(at.cr, at.x, at.y, side, side, at.theme->panel);
        canvas_image(at.cr, column->worst_view, at.x, at.y, side, side);
        marks_ring(at.cr, at.x + side / 2, at.y + side / 2, false);
        canvas_text(at.cr, "The picture does not show the worst point, so this is turned to it.", at.x + side + ROW_GAP,
                    at.y + 12, (canvas_style){.size = 11, .color = at.theme->muted, .width = side, .lines = 6});
    }
    for (size_t row = 0; row < plan->drawing->opts.row_count; row++) {
        const image *crop = column->crops[plan->drawing->opts.rows[row]];
        if (!crop)
            continue;
        canvas_box(at.cr, at.x, at.y, side, side, at.theme->panel);
        canvas_image(at.cr, crop, at.x, at.y, side, side);
        at.x += side + ROW_GAP;
    }
}

static caption_place place_of(cairo_t *cr, const layout *plan, size_t index, double y) {
    double pitch = plan->cell_width + (plan->sideways ? GUTTER + COLUMN_GAP : COLUMN_GAP);
    double x = MARGIN + GUTTER + (double)(index % plan->band_length) * pitch;
    return (caption_place){cr, plan->page.theme, x, y, plan->cell_width};
}

/* Columns `first` to before `end`, from `y` down. Returns the lowest y reached. */
static double draw_band(cairo_t *cr, const layout *plan, size_t first, size_t end, double y) {
    const figure *drawing = plan->drawing;
    double tallest = 0;
    for (size_t i = first; i < end; i++)
        tallest = fmax(tallest, caption_heading(place_of(cr, plan, i, y), drawing->columns[i].variant));
    y += tallest + ROW_GAP;
    for (size_t row = 0; row < drawing->opts.row_count; row++) {
        size_t shift = plan->sideways ? row : 0;
        for (size_t i = first; cr && i < end; i++)
            draw_cell(place_of(cr, plan, i + shift, y), plan, &drawing->columns[i], drawing->opts.rows[row]);
        if (cr)
            draw_row_name(view_names[drawing->opts.rows[row]], place_of(cr, plan, shift, y), plan->cell_height);
        if (!plan->sideways || row + 1 == drawing->opts.row_count)
            y += plan->cell_height + ROW_GAP;
    }
    if (plan->crops) {
        for (size_t i = first; cr && i < end; i++)
            draw_crops(place_of(cr, plan, i, y), plan, &drawing->columns[i]);
        if (cr)
            draw_row_name("worst place", place_of(cr, plan, 0, y), crop_side(plan));
        y += crop_side(plan) + ROW_GAP;
    }
    tallest = 0;
    for (size_t i = first; i < end; i++)
        tallest = fmax(tallest, caption_figures(place_of(cr, plan, i, y + 2), drawing->columns[i].variant));
    return y + tallest;
}

static double draw_color_bar(cairo_t *cr, const layout *plan, double y) {
    const figure *drawing = plan->drawing;
    double tolerance = json_get_number(drawing->columns[0].variant, "tolerance");
    bool shown = false, excluded = false, marked = false;
    for (size_t i = 0; i < drawing->column_count; i++) {
        const json_t *variant = drawing->columns[i].variant;
        shown |= drawing->columns[i].pictures[VIEW_ERROR] != NULL;
        marked |= drawing->columns[i].marked;
        excluded |= json_get_number(json_object_get(variant, "pixel"), "excluded") > 0;
        if (json_get_number(variant, "tolerance") != tolerance)
            tolerance = NAN;
    }
    if (!shown)
        return y;
    caption_place at = place_of(cr, plan, 0, y + 14);
    at.width = plan->page.width - MARGIN - at.x;
    return at.y + caption_color_bar(at, tolerance, excluded, marked);
}

/* Returns the page's height. With a NULL `cr` it only measures. */
static double draw_page(cairo_t *cr, const layout *plan) {
    const figure *drawing = plan->drawing;
    canvas_style title = {.size = 20, .color = plan->page.theme->ink, .bold = true, .lines = 3};
    title.width = plan->page.width - 2 * MARGIN - GUTTER;
    int lines = canvas_text(cr, drawing->title, MARGIN + GUTTER, MARGIN + 18, title);
    double y = MARGIN + (lines ? lines * title.size * CANVAS_LEADING + 12 : 0);
    for (size_t first = 0; first < drawing->column_count; first += plan->band_length) {
        size_t end = first + plan->band_length;
        y = draw_band(cr, plan, first, end < drawing->column_count ? end : drawing->column_count,
                      first ? y + BAND_GAP : y);
    }
    return (drawing->column_count ? draw_color_bar(cr, plan, y) : y) + MARGIN - 4;
}

static void draw(cairo_t *cr, const void *plan) { draw_page(cr, plan); }

/* Up to five columns stand in one band. More are split evenly, so that the text stays legible at a page's width. */
static size_t band_length(size_t column_count) {
    size_t most = column_count <= 20 ? 5 : (size_t)ceil(sqrt(1.5 * (double)column_count));
    size_t bands = (column_count + most - 1) / most;
    return bands ? (column_count + bands - 1) / bands : 1;
}

/* The type is sized to the pictures, rather than the reverse, so that a PNG shows their pixels unblurred. */
static void choose_scale(layout *plan) {
    size_t across = plan->band_length;
    double cell = across == 1 ? 460 : across == 2 ? 380 : across == 3 ? 290 : NARROWEST_CELL;
    double density = fmax(plan->shown.width / (cell - 2 * PADDING), plan->shown.height / TALLEST_PICTURE);
    double lowest = plan->drawing->column_count <= 48 ? 1.25 : 0.8;
    double repeat = fmax(floor(1.3 * lowest / density), 1); /* a tiny picture's pixels become blocks */
    plan->page.density = fmax(density * repeat, lowest);
    plan->zoom = repeat / plan->page.density;
    plan->cell_width = fmax(plan->shown.width * plan->zoom + 2 * PADDING, across == 1 ? 400 : NARROWEST_CELL);
    plan->cell_height = fmax(plan->shown.height * plan->zoom + 2 * PADDING, 64);
}

static layout lay_out(const figure *drawing) {
    layout plan = {.drawing = drawing, .sideways = drawing->column_count == 1 && drawing->opts.row_count > 1};
    plan.band_length = plan.sideways ? drawing->opts.row_count : band_length(drawing->column_count);
    plan.page.theme = canvas_theme_for(drawing->opts.background);
    for (size_t i = 0; i < drawing->column_count; i++) {
        plan.shown = tile_union(plan.shown, drawing->columns[i].bounds);
        plan.crops |= drawing->columns[i].crop.width > 0 || drawing->columns[i].worst_view;
    }
    if (!plan.shown.width)
        plan.shown = (tile_box){0, 0, 256, 128};
    choose_scale(&plan);
    plan.page.width = place_of(NULL, &plan, plan.band_length - 1, 0).x + plan.cell_width + MARGIN;
    plan.page.height = draw_page(NULL, &plan);
    return plan;
}

bool figure_write(const figure *drawing, const char *stem, error *err) {
    static const struct {
        figure_format format;
        const char *extension;
    } files[] = {{FIGURE_PNG, "png"}, {FIGURE_SVG, "svg"}, {FIGURE_PDF, "pdf"}};
    if (!canvas_load_font(err))
        return false;
    layout plan = lay_out(drawing);
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(files); i++) {
        if (!(drawing->opts.formats & files[i].format))
            continue;
        char *path = string_format("%s.%s", stem, files[i].extension);
        ok = canvas_write(&plan.page, draw, &plan, path, err);
        free(path);
    }
    return ok;
}
