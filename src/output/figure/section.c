#include "output/figure/section.h"

#include <stdlib.h>

/* In the canvas's units. */
#define PADDING 8.0
#define LEAST_HEIGHT 70.0
#define GROUND_DEPTH 14.0 /* under the lowest point of a sheet */
#define SHORTEST_ARROW 16.0
#define LONGEST_ARROW 34.0

/* The true normal is the longer and paler arrow, so that both show where they agree. */
#define WANT_LENGTH 1.3

/* In a sweep, the view widens by this factor at a time when the surface outgrows it. */
#define ZOOM_STEP 1.2

/* In a sweep, the height of a sheet's section over its width. */
#define GROUND_ASPECT 0.36

section *section_copy(const section *cut) {
    section *copy = NEW(section, 1);
    copy->arrow_scale = cut->arrow_scale;
    copy->at_rest = cut->at_rest;
    copy->is_ground = cut->is_ground;
    for (const section_curve *curve = cut->curves.items; curve < cut->curves.items + cut->curves.count; curve++) {
        section_curve own = {.is_closed = curve->is_closed, .is_relief = curve->is_relief};
        for (size_t i = 0; i < curve->points.count; i++)
            LIST_ADD(own.points, curve->points.items[i]);
        LIST_ADD(copy->curves, own);
    }
    for (size_t i = 0; i < cut->arrows.count; i++)
        LIST_ADD(copy->arrows, cut->arrows.items[i]);
    return copy;
}

void section_destroy(section *cut) {
    if (!cut)
        return;
    for (size_t i = 0; i < cut->curves.count; i++)
        free(cut->curves.items[i].points.items);
    free(cut->curves.items);
    free(cut->arrows.items);
    free(cut);
}

section_box section_box_add(section_box box, dvec2 point) {
    return (section_box){{fmin(box.low.x, point.x), fmin(box.low.y, point.y)},
                         {fmax(box.high.x, point.x), fmax(box.high.y, point.y)}};
}

static dvec2 step_from(dvec2 start, dvec2 direction, double length) {
    return (dvec2){start.x + length * direction.x, start.y + length * direction.y};
}

/* Round all that is drawn, were arrows this long in the world. fmin and fmax pass over the NaN of a missing arrow. */
static section_box bounds_of(const section *const *cuts, size_t count, double arrow_length) {
    section_box box = SECTION_BOX_EMPTY;
    for (size_t index = 0; index < count; index++) {
        const section *cut = cuts[index];
        for (const section_curve *curve = cut->curves.items; curve < cut->curves.items + cut->curves.count; curve++)
            for (size_t i = 0; i < curve->points.count; i++)
                box = section_box_add(box, curve->points.items[i]);
        for (const section_arrow *each = cut->arrows.items; each < cut->arrows.items + cut->arrows.count; each++) {
            box = section_box_add(box, step_from(each->foot, each->got, arrow_length));
            box = section_box_add(box, step_from(each->foot, each->want, WANT_LENGTH * arrow_length));
        }
    }
    return box;
}

static dvec2 middle_of(section_box box) { return (dvec2){(box.low.x + box.high.x) / 2, (box.low.y + box.high.y) / 2}; }

/* The greatest zoom at which `box` stays within a room of this size round `center`. */
static double zoom_to_hold(section_box box, dvec2 center, double width, double height) {
    double across = 2 * fmax(box.high.x - center.x, center.x - box.low.x);
    double down = 2 * fmax(box.high.y - center.y, center.y - box.low.y);
    return fmin(width / across, height / down);
}

/* Arrows about as long as the step between them seldom cross. A loop is some 2.5 times as long as its cell is wide. */
static double arrow_length_for(const section *const *cuts, size_t count, double width) {
    double length = LONGEST_ARROW;
    for (size_t i = 0; i < count; i++) {
        if (!cuts[i]->arrows.count)
            continue;
        const double along = cuts[i]->curves.items[0].is_closed ? 2.5 * width : width;
        length = fmin(length, 1.1 * along / (double)cuts[i]->arrows.count);
    }
    return fmax(length, SHORTEST_ARROW);
}

static void fit_steadily(section_view *view, const section *const *cuts, size_t count) {
    section_box at_rest = SECTION_BOX_EMPTY;
    for (size_t i = 0; i < count; i++)
        if (cuts[i]->curves.count)
            at_rest = section_box_add(section_box_add(at_rest, cuts[i]->at_rest.low), cuts[i]->at_rest.high);
    const double reach = WANT_LENGTH * view->arrow_length, room = view->width - 2 * PADDING;
    view->center = middle_of(at_rest);
    const double headroom = view->height - 2 * PADDING - reach;
    /* A sheet's arrows point upwards, so they need little room at its sides and none below it. */
    const double spare = cuts[0]->is_ground ? 0 : reach;
    view->zoom = zoom_to_hold(at_rest, view->center, room - reach - spare, fmax(headroom - spare, PADDING));
    const double needed = zoom_to_hold(bounds_of(cuts, count, 0), view->center, room, headroom);
    if (!isfinite(view->zoom))
        view->zoom = needed;
    else if (needed < view->zoom)
        view->zoom /= pow(ZOOM_STEP, ceil(log(view->zoom / needed) / log(ZOOM_STEP)));
    if (cuts[0]->is_ground)
        view->center.y += reach / 2 / view->zoom;
}

/* The arrows' length in the world depends on the zoom, and the zoom on them. A few rounds settle both. */
static void fit_tightly(section_view *view, const section *const *cuts, size_t count, bool keeps_height) {
    enum { ROUNDS = 6 };
    const double room = view->width - 2 * PADDING;
    section_box box = SECTION_BOX_EMPTY;
    view->zoom = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        box = bounds_of(cuts, count, view->arrow_length / view->zoom);
        if (cuts[0]->is_ground)
            box.low.y -= GROUND_DEPTH / view->zoom;
        view->zoom = zoom_to_hold(box, middle_of(box), room, keeps_height ? view->height - 2 * PADDING : room);
    }
    view->center = middle_of(box);
    if (!keeps_height)
        view->height = fmax((box.high.y - box.low.y) * view->zoom + 2 * PADDING, LEAST_HEIGHT);
}

section_view section_fit(const section *const *cuts, size_t count, double width, double height, bool is_steady) {
    section_view view = {.zoom = 1, .width = width, .height = fmax(height, LEAST_HEIGHT)};
    if (is_steady && cuts[0]->is_ground)
        view.height = GROUND_ASPECT * width;
    view.arrow_length = cuts[0]->arrow_scale * arrow_length_for(cuts, count, width);
    section_box curves = bounds_of(cuts, count, 0);
    if (!(curves.high.x > curves.low.x || curves.high.y > curves.low.y))
        return view;
    if (is_steady)
        fit_steadily(&view, cuts, count);
    else
        fit_tightly(&view, cuts, count, height > 0);
    return view;
}

static dvec2 on_canvas(caption_place at, const section_view *view, dvec2 point) {
    return (dvec2){at.x + view->width / 2 + (point.x - view->center.x) * view->zoom,
                   at.y + view->height / 2 - (point.y - view->center.y) * view->zoom};
}

static void trace_curve(caption_place at, const section_view *view, const section_curve *curve) {
    cairo_new_sub_path(at.cr);
    for (size_t i = 0; i < curve->points.count; i++) {
        dvec2 point = on_canvas(at, view, curve->points.items[i]);
        cairo_line_to(at.cr, point.x, point.y);
    }
    if (curve->is_closed)
        cairo_close_path(at.cr);
}

/* The inside of closed curves, in one path so that a hole stays empty, and the ground under a sheet. */
static void fill_inside(caption_place at, const section *cut, const section_view *view) {
    for (const section_curve *curve = cut->curves.items; curve < cut->curves.items + cut->curves.count; curve++) {
        if (curve->is_relief || (!curve->is_closed && !cut->is_ground))
            continue;
        trace_curve(at, view, curve);
        if (curve->is_closed)
            continue;
        double floor = at.y + view->height - PADDING;
        cairo_line_to(at.cr, on_canvas(at, view, curve->points.items[curve->points.count - 1]).x, floor);
        cairo_line_to(at.cr, on_canvas(at, view, curve->points.items[0]).x, floor);
    }
    canvas_set_color(at.cr, at.theme->solid);
    cairo_fill(at.cr);
}

static void stroke_curve(caption_place at, bool is_relief) {
    cairo_set_dash(at.cr, (const double[]){3, 2.5}, is_relief ? 2 : 0, 0);
    cairo_set_line_width(at.cr, is_relief ? 1.1 : 1.8);
    canvas_set_color(at.cr, at.theme->ink);
    cairo_stroke(at.cr);
    cairo_set_dash(at.cr, NULL, 0, 0);
}

/* `direction` has y upwards, as a section's has. One that is too short to have a head is not drawn. */
static void draw_arrow(cairo_t *cr, dvec2 foot, dvec2 direction, double full_length, canvas_color color) {
    const double length = full_length * hypot(direction.x, direction.y), head = fmin(6.5, 0.45 * length);
    if (!(length > 1))
        return;
    cairo_save(cr);
    cairo_translate(cr, foot.x, foot.y);
    cairo_rotate(cr, atan2(-direction.y, direction.x));
    canvas_line(cr, 0, 0, length - 0.8 * head, 0, 1.5, color);
    cairo_move_to(cr, length, 0);
    cairo_line_to(cr, length - head, 0.4 * head);
    cairo_line_to(cr, length - head, -0.4 * head);
    cairo_fill(cr);
    cairo_restore(cr);
}

static void draw_arrows(caption_place at, const section *cut, const section_view *view) {
    const section_arrow *end = cut->arrows.items + cut->arrows.count;
    for (const section_arrow *each = cut->arrows.items; each < end; each++)
        draw_arrow(at.cr, on_canvas(at, view, each->foot), each->want, WANT_LENGTH * view->arrow_length,
                   at.theme->faint);
    for (const section_arrow *each = cut->arrows.items; each < end; each++) {
        dvec2 foot = on_canvas(at, view, each->foot);
        draw_arrow(at.cr, foot, each->got, view->arrow_length, at.theme->accent);
        canvas_set_color(at.cr, at.theme->accent);
        cairo_arc(at.cr, foot.x, foot.y, 2, 0, 2 * M_PI);
        cairo_fill(at.cr);
    }
}

void section_draw(caption_place at, const section *cut, const section_view *view) {
    if (!cut->curves.count) {
        canvas_text(at.cr, "The plane misses the surface.", at.x + view->width / 2, at.y + view->height / 2 + 4,
                    (canvas_style){.size = 12, .color = at.theme->muted, .align = ALIGN_CENTER});
        return;
    }
    cairo_save(at.cr);
    cairo_rectangle(at.cr, at.x, at.y, view->width, view->height);
    cairo_clip(at.cr);
    cairo_set_line_join(at.cr, CAIRO_LINE_JOIN_ROUND);
    fill_inside(at, cut, view);
    for (const section_curve *curve = cut->curves.items; curve < cut->curves.items + cut->curves.count; curve++) {
        trace_curve(at, view, curve);
        stroke_curve(at, curve->is_relief);
    }
    draw_arrows(at, cut, view);
    cairo_restore(at.cr);
}

static bool has_relief(const section *const *cuts, size_t count) {
    for (size_t index = 0; index < count; index++)
        for (size_t i = 0; i < cuts[index]->curves.count; i++)
            if (cuts[index]->curves.items[i].is_relief)
                return true;
    return false;
}

double section_draw_key(caption_place at, const section *const *cuts, size_t count) {
    static const char *const labels[] = {"Normal used for lighting", "True normal", "Relief"};
    const canvas_style style = {.size = 12, .color = at.theme->ink};
    const double height = 16, sample = 22, indent = sample + 7, gap = 20, middle = at.y + 7;
    const size_t label_count = has_relief(cuts, count) ? 3 : 2;
    if (!at.cr)
        return height;
    double width = -gap;
    for (size_t i = 0; i < label_count; i++)
        width += indent + canvas_text_width(labels[i], style) + gap;
    double x = caption_align(at, width);
    for (size_t i = 0; i < label_count; i++) {
        if (i < 2) {
            draw_arrow(at.cr, (dvec2){x, middle}, (dvec2){1, 0}, sample, i ? at.theme->faint : at.theme->accent);
        } else {
            cairo_move_to(at.cr, x, middle);
            cairo_rel_line_to(at.cr, sample, 0);
            stroke_curve(at, true);
        }
        canvas_text(at.cr, labels[i], x + indent, at.y + 11, style);
        x += indent + canvas_text_width(labels[i], style) + gap;
    }
    return height;
}

typedef struct {
    const section *cut;
    section_view view;
    const canvas_theme *theme;
} lone_section;

static void draw_lone_section(cairo_t *cr, const void *context) {
    const lone_section *lone = context;
    section_draw((caption_place){.cr = cr, .theme = lone->theme}, lone->cut, &lone->view);
}

bool section_write(const section *cut, const char *path, error *err) {
    const lone_section lone = {cut, section_fit(&cut, 1, 460, 0, false), canvas_theme_for(FIGURE_TRANSPARENT)};
    return canvas_write(&(canvas_page){lone.view.width, lone.view.height, 2, lone.theme}, draw_lone_section, &lone,
                        path, err);
}
