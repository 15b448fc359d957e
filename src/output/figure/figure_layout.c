/* Lays a figure out and draws it. The page is measured by drawing it with no cairo context, so the two always agree. */
#include "output/figure/color_bar.h"
#include "output/figure/error_scale.h"
#include "output/figure/figure_contents.h"
#include "output/figure/readout.h"
#include "output/figure/worst_point_marks.h"

/* In the canvas's units. A cell is one picture's panel; a band is one line of columns. */
#define MARGIN 20.0
#define GUTTER 22.0 /* for the rows' names */
#define COLUMN_GAP 12.0
#define PLAIN_COLUMN_GAP 20.0 /* wider, since no panels set the columns apart */
#define ROW_GAP 6.0
#define BAND_GAP 22.0
#define KEY_GAP 13.0
#define PADDING 6.0 /* round a picture, inside its cell */
#define NARROWEST_CELL 250.0
#define TALLEST_PICTURE 420.0

typedef struct {
    const figure *drawing;
    canvas_page page;
    bool is_plain;
    error_scale scale;
    tile_box shown; /* the part of every picture that is drawn: empty margins are left off */
    double zoom;    /* units to the pixel */
    double cell_width, cell_height;
    double gutter;
    section_view sections;
    size_t band_length;
    bool sideways;    /* a lone column's pictures stand side by side */
    double crop_side; /* of the squares under the pictures */
} layout;

static caption_place place_of(cairo_t *cr, const layout *plan, size_t index, double y) {
    const figure_opts *opts = &plan->drawing->opts;
    double pitch =
        plan->cell_width + (plan->is_plain ? PLAIN_COLUMN_GAP : COLUMN_GAP) + (plan->sideways ? plan->gutter : 0);
    double x = MARGIN + plan->gutter + (double)(index % plan->band_length) * pitch;
    return (caption_place){cr, plan->page.theme, opts->style, opts->swept != NULL, x, y, plan->cell_width};
}

/* As wide as all the columns together. */
static caption_place place_across(cairo_t *cr, const layout *plan, double y) {
    caption_place at = place_of(cr, plan, 0, y);
    at.width = plan->page.width - MARGIN - at.x;
    return at;
}

static void draw_row_name(const layout *plan, const char *name, caption_place cell, double height) {
    if (!cell.cr || plan->gutter == 0)
        return;
    cairo_save(cell.cr);
    cairo_translate(cell.cr, cell.x - 8, cell.y + height / 2);
    cairo_rotate(cell.cr, -M_PI / 2);
    canvas_text(cell.cr, name, 0, 0, (canvas_style){.size = 12, .color = cell.theme->muted, .align = ALIGN_CENTER});
    cairo_restore(cell.cr);
}

static void draw_panel(caption_place at, double width, double height) {
    if (at.style == FIGURE_REPORT)
        canvas_box(at.cr, at.x, at.y, width, height, at.theme->panel);
}

/* The errors if they are shown, so that the other pictures stay clean, and otherwise the first picture. */
static view_kind marked_view(const figure *drawing, const stored_column *column) {
    const view_kind *row = drawing->opts.rows;
    while (!column->pictures[*row])
        row++;
    return column->pictures[VIEW_ERROR] ? VIEW_ERROR : *row;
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

/* `box` of the picture as 8-bit RGBA, to destroy. */
static image *colors_of(const layout *plan, const image *picture, tile_box box) {
    image *part = tile_cut(picture, box);
    if (part->type != IMAGE_I32)
        return part;
    image *painted = angle_image_paint(part, plan->scale);
    image_destroy(part);
    return painted;
}

static void draw_picture(caption_place at, const layout *plan, const stored_column *column, view_kind view) {
    double width = plan->shown.width * plan->zoom, height = plan->shown.height * plan->zoom;
    double x = at.x + (plan->cell_width - width) / 2, y = at.y + (plan->cell_height - height) / 2;
    image *shown = colors_of(plan, column->pictures[view], plan->shown);
    /* A report keeps every measured pixel opaque, since a fault may lie on the outline. */
    if (plan->is_plain && view == VIEW_ERROR && column->pictures[VIEW_SHADED]) {
        image *shaded = tile_cut(column->pictures[VIEW_SHADED], plan->shown);
        tile_copy_outline(shown, shaded);
        image_destroy(shaded);
    }
    canvas_image(at.cr, shown, x, y, width, height);
    image_destroy(shown);
    draw_marks(at, plan, column, view, x - plan->shown.x * plan->zoom, y - plan->shown.y * plan->zoom);
}

static double row_height(const layout *plan, view_kind view) {
    return view == VIEW_SECTION ? plan->sections.height : plan->cell_height;
}

static void draw_cell(caption_place at, const layout *plan, size_t index, view_kind view) {
    const figure *drawing = plan->drawing;
    draw_panel(at, plan->cell_width, row_height(plan, view));
    if (view == VIEW_SECTION)
        section_draw(at, drawing->cuts[index], &plan->sections);
    else if (drawing->columns[index].pictures[view])
        draw_picture(at, plan, &drawing->columns[index], view);
}

static void draw_square(caption_place at, const layout *plan, const image *picture) {
    image *colors = colors_of(plan, picture, (tile_box){0, 0, picture->width, picture->height});
    draw_panel(at, plan->crop_side, plan->crop_side);
    canvas_image(at.cr, colors, at.x, at.y, plan->crop_side, plan->crop_side);
    image_destroy(colors);
}

static size_t count_crops(const stored_column *column) {
    size_t count = 0;
    for (int view = 0; view < VIEW_COUNT; view++)
        count += column->crops[view] != NULL;
    return count;
}

static void draw_crops(caption_place at, const layout *plan, const stored_column *column) {
    const double side = plan->crop_side;
    if (plan->is_plain)
        at.x += (plan->cell_width + ROW_GAP - (double)count_crops(column) * (side + ROW_GAP)) / 2;
    unsigned drawn = 0;
    for (size_t row = 0; row < plan->drawing->opts.row_count; row++) {
        const view_kind view = plan->drawing->opts.rows[row];
        if (!column->crops[view] || drawn & 1u << view)
            continue;
        draw_square(at, plan, column->crops[view]);
        drawn |= 1u << view;
        at.x += side + ROW_GAP;
    }
}

static void draw_worst_view(caption_place at, const layout *plan, const stored_column *column) {
    const double side = plan->crop_side;
    draw_square(at, plan, column->worst_view);
    marks_ring(at.cr, at.x + side / 2, at.y + side / 2, false);
    canvas_text(at.cr, "The picture does not show the worst point, so this is turned to it.", at.x + side + ROW_GAP,
                at.y + 12, (canvas_style){.size = 11, .color = at.theme->muted, .width = side, .lines = 6});
}

/* The rows of squares under the pictures of columns `first` to before `end`. Returns the lowest y reached. */
static double draw_magnified(cairo_t *cr, const layout *plan, size_t first, size_t end, double y) {
    const figure *drawing = plan->drawing;
    const bool has_place = drawing->opts.place.side > 0;
    if (has_place && count_crops(&drawing->columns[first])) {
        for (size_t i = first; cr && i < end; i++)
            draw_crops(place_of(cr, plan, i, y), plan, &drawing->columns[i]);
        draw_row_name(plan, "close-up", place_of(cr, plan, 0, y), plan->crop_side);
        y += plan->crop_side + ROW_GAP;
    }
    bool has_worst = drawing->opts.crop && drawing->opts.swept;
    for (size_t i = first; i < end; i++) {
        const stored_column *column = &drawing->columns[i];
        const bool is_cropped = !has_place && count_crops(column);
        has_worst |= column->worst_view || is_cropped;
        if (cr && column->worst_view)
            draw_worst_view(place_of(cr, plan, i, y), plan, column);
        else if (cr && is_cropped)
            draw_crops(place_of(cr, plan, i, y), plan, column);
    }
    if (!has_worst)
        return y;
    draw_row_name(plan, "worst place", place_of(cr, plan, 0, y), plan->crop_side);
    return y + plan->crop_side + ROW_GAP;
}

static double draw_rows(cairo_t *cr, const layout *plan, size_t first, size_t end, double y) {
    const figure_opts *opts = &plan->drawing->opts;
    double bottom = y;
    for (size_t row = 0; row < opts->row_count; row++) {
        const size_t shift = plan->sideways ? row : 0;
        const double top = plan->sideways ? y : bottom, height = row_height(plan, opts->rows[row]);
        for (size_t i = first; cr && i < end; i++)
            draw_cell(place_of(cr, plan, i + shift, top), plan, i, opts->rows[row]);
        draw_row_name(plan, view_names[opts->rows[row]], place_of(cr, plan, shift, top), height);
        bottom = fmax(bottom, top + height + ROW_GAP);
    }
    return bottom;
}

/* Columns `first` to before `end`, from `y` down. Returns the lowest y reached. */
static double draw_band(cairo_t *cr, const layout *plan, size_t first, size_t end, double y) {
    const stored_column *columns = plan->drawing->columns;
    double tallest = 0;
    for (size_t i = first; i < end; i++)
        tallest = fmax(tallest, caption_heading(place_of(cr, plan, i, y), columns[i].variant));
    y = draw_rows(cr, plan, first, end, y + tallest + ROW_GAP);
    y = draw_magnified(cr, plan, first, end, y);
    tallest = 0;
    for (size_t i = first; i < end; i++)
        tallest = fmax(tallest, caption_figures(place_of(cr, plan, i, y + 2), columns[i].variant));
    return y + tallest;
}

static double draw_color_bar(caption_place at, const layout *plan) {
    const figure *drawing = plan->drawing;
    color_bar bar = {.scale = plan->scale, .tolerance = json_get_number(drawing->columns[0].variant, "tolerance")};
    bool is_marked = false;
    for (const stored_column *column = drawing->columns; column < drawing->columns + drawing->column_count; column++) {
        const json_t *figures = json_object_get(column->variant, readout_level(column->variant));
        is_marked |= column->marked;
        bar.has_excluded |= json_get_number(figures, "excluded") > 0;
        bar.is_exceeded |= column->greatest_degrees > plan->scale.most;
        if (plan->is_plain || json_get_number(column->variant, "tolerance") != bar.tolerance)
            bar.tolerance = NAN;
    }
    bar.title = is_marked ? "Angle to the true normal; ○ marks the worst point" : "Angle to the true normal";
    return color_bar_draw(at, &bar);
}

/* The keys to the arrows and to the colours, where there are any. Returns the lowest y reached. */
static double draw_keys(cairo_t *cr, const layout *plan, double y) {
    const figure *drawing = plan->drawing;
    caption_place at = place_across(cr, plan, y);
    if (drawing->cuts) {
        at.y += KEY_GAP;
        at.y += section_draw_key(at, (const section *const *)drawing->cuts, drawing->column_count);
    }
    bool has_errors = false;
    for (size_t i = 0; i < drawing->column_count; i++)
        has_errors |= drawing->columns[i].pictures[VIEW_ERROR] || drawing->columns[i].worst_view;
    if (has_errors) {
        at.y += KEY_GAP;
        at.y += draw_color_bar(at, plan);
    }
    return at.y;
}

/* Returns the y below the title and the value of a sweep. */
static double draw_title(cairo_t *cr, const layout *plan) {
    const figure_opts *opts = &plan->drawing->opts;
    caption_place at = place_across(cr, plan, MARGIN - 2);
    at.has_fixed_height = false; /* the title is the same at every value */
    const canvas_color ink = at.theme->ink;
    caption_add_paragraph(&at, opts->title,
                          (canvas_style){.size = plan->is_plain ? 18 : 20, .color = ink, .bold = true, .lines = 3});
    if (opts->swept)
        caption_add_paragraph(&at, opts->swept, (canvas_style){.size = 15, .color = ink});
    return *opts->title || opts->swept ? at.y + 14 : at.y;
}

/* Returns the page's height. With a NULL `cr` it only measures. */
static double draw_page(cairo_t *cr, const layout *plan) {
    const figure *drawing = plan->drawing;
    double y = draw_title(cr, plan);
    for (size_t first = 0; first < drawing->column_count; first += plan->band_length) {
        size_t end = first + plan->band_length;
        y = draw_band(cr, plan, first, end < drawing->column_count ? end : drawing->column_count,
                      first ? y + BAND_GAP : y);
    }
    return (drawing->column_count ? draw_keys(cr, plan, y) : y) + MARGIN - 4;
}

static void draw(cairo_t *cr, const void *plan) { draw_page(cr, plan); }

/* Up to five columns stand in one band. More are split evenly, so that the text stays legible at a page's width. */
static size_t band_length(size_t column_count) {
    size_t most = column_count <= 20 ? 5 : (size_t)ceil(sqrt(1.5 * (double)column_count));
    size_t bands = (column_count + most - 1) / most;
    return bands ? (column_count + bands - 1) / bands : 1;
}

/* The type is sized to the pictures, rather than the reverse, so that a PNG shows their pixels unblurred. */
static void choose_zoom(layout *plan) {
    size_t across = plan->band_length;
    double cell = across == 1 ? 460 : across == 2 ? 380 : across == 3 ? 290 : NARROWEST_CELL;
    if (!plan->shown.width) /* there are only sections, or the pictures are empty */
        plan->shown = (tile_box){0, 0, (int)(2 * cell), (int)cell};
    double density = fmax(plan->shown.width / (cell - 2 * PADDING), plan->shown.height / TALLEST_PICTURE);
    double lowest = plan->drawing->column_count <= 48 ? 1.25 : 0.8;
    double repeat = fmax(floor(1.3 * lowest / density), 1); /* a tiny picture's pixels become blocks */
    plan->page.density = fmax(density * repeat, lowest);
    plan->zoom = repeat / plan->page.density;
    plan->cell_width = fmax(plan->shown.width * plan->zoom + 2 * PADDING, across == 1 ? 400 : NARROWEST_CELL);
    plan->cell_height = fmax(plan->shown.height * plan->zoom + 2 * PADDING, 64);
}

/* Two squares share a cell's width. A close-up that stands alone may be as tall as the picture above it. */
static double choose_crop_side(const layout *plan) {
    const stored_column *first = plan->drawing->columns;
    if (plan->is_plain && plan->drawing->opts.place.side > 0 && count_crops(first) == 1)
        return fmin(plan->cell_width, plan->cell_height) - 2 * PADDING;
    return fmin((plan->cell_width - ROW_GAP - (plan->is_plain ? 2 * PADDING : 0)) / 2, 220);
}

static layout lay_out(const figure *drawing) {
    const figure_opts *opts = &drawing->opts;
    layout plan = {.drawing = drawing, .is_plain = opts->style == FIGURE_PLAIN};
    plan.sideways = drawing->column_count == 1 && opts->row_count > 1;
    plan.band_length = plan.sideways ? opts->row_count : band_length(drawing->column_count);
    plan.page.theme = canvas_theme_for(opts->background);
    plan.gutter = plan.is_plain && opts->row_count == 1 ? 0 : GUTTER;
    double greatest = 0;
    for (size_t i = 0; i < drawing->column_count; i++) {
        plan.shown = tile_union(plan.shown, drawing->columns[i].bounds);
        greatest = fmax(greatest, drawing->columns[i].greatest_degrees);
    }
    plan.scale = error_scale_fit(opts->scale, greatest);
    choose_zoom(&plan);
    plan.crop_side = choose_crop_side(&plan);
    if (drawing->cuts)
        plan.sections = section_fit((const section *const *)drawing->cuts, drawing->column_count, plan.cell_width,
                                    opts->swept || plan.sideways ? plan.cell_height : 0, opts->swept != NULL);
    plan.page.width = place_of(NULL, &plan, plan.band_length - 1, 0).x + plan.cell_width + MARGIN;
    plan.page.height = draw_page(NULL, &plan);
    return plan;
}

bool figure_write(const figure *drawing, const char *stem, error *err) {
    if (!canvas_load_font(err))
        return false;
    layout plan = lay_out(drawing);
    return canvas_write_formats(&plan.page, draw, &plan, stem, drawing->opts.formats, err);
}
