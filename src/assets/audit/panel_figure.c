#include "assets/audit/panel_figure.h"

#include <stdlib.h>

enum { MOST_ACROSS = 4 };

/* In the canvas's units. */
#define MARGIN 20.0
#define GAP 14.0
#define PANEL_SIDE 300.0
#define HEADING_HEIGHT 22.0
#define LEAST_BOX_SIDE 14.0

typedef struct {
    const char *title;
    panel_list panels;
    canvas_page page;
} figure_layout;

static void draw_picture(cairo_t *cr, const canvas_theme *theme, const panel *shown, double x, double y) {
    const double scale = PANEL_SIDE / PANEL_PICTURE_SIDE;
    const double width = shown->picture->width * scale, height = shown->picture->height * scale;
    canvas_box(cr, x, y, PANEL_SIDE, PANEL_SIDE, theme->panel);
    canvas_image(cr, shown->picture, x + (PANEL_SIDE - width) / 2, y + (PANEL_SIDE - height) / 2, width, height);
    if (shown->box_side == 0)
        return;
    const double half = fmax(shown->box_side * scale, LEAST_BOX_SIDE) / 2;
    const dvec2 centre = {shown->box_centre.x * scale, shown->box_centre.y * scale};
    const double left = x + fmax(centre.x - half, 0), right = x + fmin(centre.x + half, PANEL_SIDE - 1);
    const double top = y + fmax(centre.y - half, 0), bottom = y + fmin(centre.y + half, PANEL_SIDE - 1);
    canvas_box(cr, left, top, right - left, 1, theme->ink);
    canvas_box(cr, left, bottom, right - left + 1, 1, theme->ink);
    canvas_box(cr, left, top, 1, bottom - top, theme->ink);
    canvas_box(cr, right, top, 1, bottom - top, theme->ink);
}

/* Returns the lowest y reached. With a NULL `cr` it only measures. */
static double draw_panel(cairo_t *cr, const canvas_theme *theme, const panel *shown, double x, double y) {
    canvas_text(
        cr, shown->heading, x, y + 14,
        (canvas_style){
            .size = 14.5, .color = shown->color ? shown->color : theme->ink, .bold = true, .width = PANEL_SIDE});
    y += HEADING_HEIGHT;
    if (cr)
        draw_picture(cr, theme, shown, x, y);
    y += PANEL_SIDE + 6;
    canvas_style style = {.size = 12, .color = theme->ink, .width = PANEL_SIDE, .lines = 10};
    y += canvas_text(cr, shown->caption, x, y + style.size, style) * style.size * CANVAS_LEADING + 2;
    style = (canvas_style){.size = 11, .color = theme->muted, .width = PANEL_SIDE, .lines = 12};
    return y + canvas_text(cr, shown->where, x, y + style.size, style) * style.size * CANVAS_LEADING;
}

/* How many panels from `first` on go in one row. */
static size_t count_row(const panel_list *panels, size_t first) {
    size_t count = panels->count - first < MOST_ACROSS ? panels->count - first : MOST_ACROSS;
    while (count > 1 && first + count < panels->count && panels->items[first + count].follows)
        count--;
    return count;
}

static double draw_page(cairo_t *cr, const figure_layout *plan) {
    const canvas_theme *theme = plan->page.theme;
    const canvas_style style = {
        .size = 17, .color = theme->ink, .bold = true, .width = plan->page.width - 2 * MARGIN, .lines = 12};
    double bottom =
        MARGIN + canvas_text(cr, plan->title, MARGIN, MARGIN + style.size, style) * style.size * CANVAS_LEADING;
    for (size_t first = 0; first < plan->panels.count; first += count_row(&plan->panels, first)) {
        const double top = bottom + GAP;
        for (size_t column = 0; column < count_row(&plan->panels, first); column++) {
            const double x = MARGIN + (double)column * (PANEL_SIDE + GAP);
            bottom = fmax(bottom, draw_panel(cr, theme, &plan->panels.items[first + column], x, top));
        }
    }
    return bottom + MARGIN;
}

static void draw(cairo_t *cr, const void *plan) { draw_page(cr, plan); }

static bool write_page(figure_layout *plan, const char *path, error *err) {
    for (size_t first = 0; first < plan->panels.count; first += count_row(&plan->panels, first))
        plan->page.width =
            fmax(plan->page.width, 2 * MARGIN + (double)count_row(&plan->panels, first) * (PANEL_SIDE + GAP) - GAP);
    plan->page.height = draw_page(NULL, plan);
    return canvas_write(&plan->page, draw, plan, path, err);
}

bool panel_figure_write(const char *title, panel_list panels, const char *path, error *err) {
    figure_layout plan = {
        title, panels, {.density = PANEL_PICTURE_SIDE / PANEL_SIDE, .theme = canvas_theme_for(FIGURE_LIGHT)}};
    const bool ok = canvas_load_font(err) && write_page(&plan, path, err);
    for (size_t i = 0; i < panels.count; i++)
        image_destroy(panels.items[i].picture);
    free(panels.items);
    return ok;
}
