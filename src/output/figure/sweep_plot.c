#include "output/figure/sweep_plot.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "output/figure/axis.h"
#include "output/figure/canvas.h"

/* The plotting area, in the canvas's units. The legend stands to its right. */
#define LEFT 84.0
#define RIGHT 660.0
#define TOP 72.0
#define BOTTOM 452.0
#define LEGEND_X 684.0
#define LEGEND_PITCH 54.0
#define PAGE_WIDTH 900.0

/* Exact zeros have no place on a log axis. They are drawn here, with all else that figures print as "<0.0001°". */
#define LEAST_DEGREES 1e-4

/* Okabe and Ito's colours, which colour-blind readers can tell apart. */
static const canvas_color colors[] = {0x0072b2ff, 0xd55e00ff, 0x009e73ff, 0xcc79a7ff,
                                      0xe69f00ff, 0x56b4e9ff, 0x808080ff};

typedef struct {
    double x, mean, max; /* NaN figures where the result has none */
    const json_t *at;
} point;

typedef struct {
    const json_t *variant; /* its first appearance */
    point *points;         /* one for each result, by x */
    const point *notable;  /* the best step or the worst value; NULL when no point stands out */
    bool is_dashed;
} series;

typedef struct {
    const json_t *results;
    const json_t *sweep;
    bool is_plain;
    size_t point_count;
    LIST(series) lines;
    bool numeric, step;
    axis x, y;
    const canvas_theme *theme;
} plot;

static const json_t *value_at(const plot *chart, size_t index) {
    return json_object_get(json_array_get(chart->results, index), "at");
}

static series *series_for(plot *chart, const json_t *variant) {
    for (size_t i = 0; i < chart->lines.count; i++)
        if (strcmp(json_get_text(chart->lines.items[i].variant, "name"), json_get_text(variant, "name")) == 0)
            return &chart->lines.items[i];
    point *points = NEW(point, chart->point_count);
    for (size_t i = 0; i < chart->point_count; i++)
        points[i] =
            (point){chart->numeric ? json_number_value(value_at(chart, i)) : (double)i, NAN, NAN, value_at(chart, i)};
    LIST_ADD(chart->lines, (series){.variant = variant, .points = points});
    return &chart->lines.items[chart->lines.count - 1];
}

static int compare_points(const void *a, const void *b) {
    double left = ((const point *)a)->x, right = ((const point *)b)->x;
    return (left > right) - (left < right);
}

/* The point that the report names, so that the plot and the words beside it never disagree. */
static const point *find_notable(const plot *chart, const series *line) {
    EACH (extreme, chart->sweep, chart->step ? "best" : "worst") {
        if (strcmp(json_get_text(extreme, "variant"), json_get_text(line->variant, "name")) != 0)
            continue;
        for (const point *each = line->points; each < line->points + chart->point_count; each++)
            if (isfinite(each->mean) && json_equal(each->at, json_object_get(extreme, "at")))
                return each;
    }
    return NULL;
}

static void collect_series(plot *chart) {
    for (size_t i = 0; i < chart->point_count; i++) {
        size_t index;
        const json_t *variant;
        json_array_foreach(json_object_get(json_array_get(chart->results, i), "variants"), index, variant) {
            const json_t *figures = json_object_get(variant, readout_level(variant));
            point *sample = &series_for(chart, variant)->points[i];
            if (!strcmp(json_get_text(variant, "status"), "inconclusive"))
                continue;
            sample->mean = json_get_number(figures, "mean");
            sample->max = json_get_number(figures, "max");
        }
    }
    for (size_t i = 0; i < chart->lines.count; i++) {
        series *line = &chart->lines.items[i];
        qsort(line->points, chart->point_count, sizeof(point), compare_points);
        line->notable = find_notable(chart, line);
    }
}

static void fit_axes(plot *chart, error_scale scale) {
    const bool log_axis = json_is_true(json_object_get(chart->sweep, "log"));
    double low = INFINITY, high = -INFINITY, least = INFINITY, most = 0;
    for (size_t i = 0; i < chart->point_count; i++) {
        low = fmin(low, json_number_value(value_at(chart, i)));
        high = fmax(high, json_number_value(value_at(chart, i)));
        for (size_t line = 0; line < chart->lines.count; line++) {
            least = fmin(least, chart->lines.items[line].points[i].mean);
            most = fmax(most, chart->lines.items[line].points[i].max);
        }
    }
    if (chart->numeric)
        chart->x = axis_fit(low, high, log_axis && low > 0, LEFT, RIGHT);
    else
        chart->x = (axis){.low = -0.5, .high = fmax((double)chart->point_count, 1) - 0.5, .from = LEFT, .to = RIGHT};
    chart->y = isfinite(least)
                   ? axis_fit(fmax(least, LEAST_DEGREES), fmax(most, 100 * LEAST_DEGREES), true, BOTTOM, TOP)
                   : axis_fit(0.01, 100, true, BOTTOM, TOP);
    /* Against a log axis of values, only a log axis of angles shows a power law as a straight line. */
    if (scale.is_linear && !chart->x.log)
        chart->y = axis_fit(0, fmax(most, 100 * LEAST_DEGREES), false, BOTTOM, TOP);
    if (chart->y.high > 180) { /* no angle is greater, so the last tick goes */
        chart->y.high = 180;
        chart->y.tick_count--;
    }
}

static double place_y(const plot *chart, double degrees) { return axis_place(&chart->y, fmax(degrees, LEAST_DEGREES)); }

/* To free(). */
static char *value_label(const json_t *at, int digits) {
    if (json_is_number(at))
        return memory_copy_string(axis_label(json_number_value(at), digits).chars);
    char *dumped = json_is_string(at) ? NULL : json_dumps(at, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    return dumped ? dumped : memory_copy_string(json_is_string(at) ? json_string_value(at) : "");
}

static void draw_grid(cairo_t *cr, const plot *chart) {
    canvas_style style = {.size = 12, .color = chart->theme->muted, .align = ALIGN_RIGHT};
    for (int i = 0; i < chart->y.tick_count; i++) {
        double degrees = axis_tick(&chart->y, i), y = axis_place(&chart->y, degrees);
        char *label = string_format("%s%g°", chart->y.log && degrees < 1.5 * LEAST_DEGREES ? "≤" : "", degrees);
        canvas_box(cr, LEFT, y, RIGHT - LEFT, 0.6, chart->theme->rule);
        canvas_text(cr, label, LEFT - 8, y + 4, style);
        free(label);
    }
    style.align = ALIGN_CENTER;
    for (int i = 0; i < chart->x.tick_count; i++) {
        double value = axis_tick(&chart->x, i), x = axis_place(&chart->x, value);
        canvas_box(cr, x, TOP, 0.6, BOTTOM - TOP, chart->theme->rule);
        canvas_text(cr, axis_label(value, 8).chars, x, BOTTOM + 19, style);
    }
    size_t stride = 1 + chart->point_count / 10;
    style.width = (RIGHT - LEFT) * (double)stride / fmax((double)chart->point_count, 1) - 6;
    for (size_t i = 0; !chart->numeric && i < chart->point_count; i += stride) {
        char *label = value_label(value_at(chart, i), 6);
        canvas_text(cr, label, axis_place(&chart->x, (double)i), BOTTOM + 19, style);
        free(label);
    }
    canvas_box(cr, LEFT, BOTTOM, RIGHT - LEFT, 1, chart->theme->muted);
    canvas_text(cr, json_get_text(chart->sweep, "label"), (LEFT + RIGHT) / 2, BOTTOM + 43,
                (canvas_style){.size = 13, .color = chart->theme->ink, .align = ALIGN_CENTER, .width = RIGHT - LEFT});
}

static void draw_dot(cairo_t *cr, double x, double y, double radius) {
    cairo_new_path(cr);
    cairo_arc(cr, x, y, radius, 0, 2 * M_PI);
}

/* The mean as a line, under a band that reaches the max. */
static void draw_series(cairo_t *cr, const plot *chart, const series *line, canvas_color color) {
    const point *points = line->points;
    cairo_set_dash(cr, (const double[]){5, 5}, line->is_dashed ? 2 : 0, 0);
    for (size_t begin = 0, end = 0; begin < chart->point_count; begin = end + 1) {
        for (end = begin; end < chart->point_count && isfinite(points[end].mean);)
            end++;
        for (size_t i = begin; i < end; i++)
            cairo_line_to(cr, axis_place(&chart->x, points[i].x), place_y(chart, points[i].mean));
        canvas_set_color(cr, color);
        cairo_set_line_width(cr, 2);
        cairo_stroke_preserve(cr);
        for (size_t i = end; i > begin; i--)
            cairo_line_to(cr, axis_place(&chart->x, points[i - 1].x), place_y(chart, points[i - 1].max));
        canvas_set_color(cr, (color & ~255u) | 0x22);
        cairo_fill(cr);
    }
    canvas_set_color(cr, color);
    for (const point *each = points; each < points + chart->point_count; each++) {
        if (isfinite(each->mean) && (chart->point_count <= 60 || each == line->notable)) {
            draw_dot(cr, axis_place(&chart->x, each->x), place_y(chart, each->mean), 2.6);
            cairo_fill(cr);
        }
    }
    cairo_set_dash(cr, NULL, 0, 0);
    if (line->notable && !chart->is_plain) {
        draw_dot(cr, axis_place(&chart->x, line->notable->x),
                 place_y(chart, chart->step ? line->notable->mean : line->notable->max), 6.5);
        cairo_set_line_width(cr, 1.5);
        cairo_stroke(cr);
    }
}

/* The start of the stretch of any line whose slope is nearest to `slope`; NULL when nothing rises like that. Among
 * close fits it takes the first, since lines crowd together at large steps. */
static const point *stretch_with_slope(const plot *chart, double slope) {
    const point *nearest = NULL;
    double least = 0.5;
    for (size_t i = 0; i < chart->lines.count; i++) {
        const series *line = &chart->lines.items[i];
        for (const point *from = line->notable; from && from + 1 < line->points + chart->point_count; from++) {
            double miss = fabs(log(from[1].mean / from->mean) / log(from[1].x / from->x) - slope);
            if (miss < least && least > 0.05) {
                least = miss;
                nearest = from;
            }
        }
    }
    return nearest;
}

/* A dashed line of that slope, a little below the stretch that follows it. */
static void draw_guide(cairo_t *cr, const plot *chart, int slope) {
    const point *beside = stretch_with_slope(chart, slope);
    if (!beside)
        return;
    double through = beside->mean / (slope == 1 ? 2.2 : 4.5);
    double from = fmax(fmax(beside->x, chart->x.low), beside->x * pow(chart->y.low * 1.5 / through, 1.0 / slope));
    double to = fmin(from * 20, chart->x.high), middle = sqrt(from * to);
    if (!(to > from))
        return;
    double x0 = axis_place(&chart->x, from), y0 = place_y(chart, through * pow(from / beside->x, slope));
    double x1 = axis_place(&chart->x, to), y1 = place_y(chart, through * pow(to / beside->x, slope));
    cairo_save(cr);
    cairo_rectangle(cr, LEFT, TOP, RIGHT - LEFT, BOTTOM - TOP);
    cairo_clip(cr);
    cairo_set_dash(cr, (const double[]){5, 4}, 2, 0);
    canvas_line(cr, x0, y0, x1, y1, 1.2, chart->theme->ink);
    cairo_translate(cr, axis_place(&chart->x, middle), (y0 + y1) / 2);
    cairo_rotate(cr, atan2(y1 - y0, x1 - x0));
    canvas_text(cr, slope == 1 ? "slope 1" : "slope 2", 0, 14,
                (canvas_style){.size = 11.5, .color = chart->theme->ink, .align = ALIGN_CENTER});
    cairo_restore(cr);
}

static bool has_figures(const plot *chart, const series *line) {
    for (size_t i = 0; i < chart->point_count; i++)
        if (isfinite(line->points[i].mean))
            return true;
    return false;
}

/* Whether an earlier line lies under this one all the way, and would be hidden by it. */
static bool covers_another(const plot *chart, const series *line) {
    for (const series *other = chart->lines.items; other < line; other++) {
        bool is_apart = false;
        for (size_t i = 0; i < chart->point_count; i++)
            is_apart |= fabs(place_y(chart, line->points[i].mean) - place_y(chart, other->points[i].mean)) > 2;
        if (!is_apart)
            return true;
    }
    return false;
}

static void draw_legend_entry(cairo_t *cr, const plot *chart, const series *line, canvas_color color, double y) {
    canvas_style style = {.size = 13, .color = chart->theme->ink, .bold = true, .width = PAGE_WIDTH - LEGEND_X - 40};
    cairo_set_dash(cr, (const double[]){5, 5}, line->is_dashed ? 2 : 0, 0);
    canvas_line(cr, LEGEND_X, y - 4.5, LEGEND_X + 18, y - 4.5, 3, color);
    canvas_text(cr, readout_title(line->variant), LEGEND_X + 26, y, style);
    style.size = 12;
    style.bold = false;
    if (!line->notable) {
        canvas_text(cr, has_figures(chart, line) ? "does not vary" : "no figures", LEGEND_X + 26, y + 16, style);
        return;
    }
    char *value = value_label(line->notable->at, chart->step ? 2 : 4);
    char *where = string_format("%s %s", chart->step ? "best step" : "worst at", value);
    char *figure = string_format("%s %s", chart->step ? "mean" : "max",
                                 readout_degrees(chart->step ? line->notable->mean : line->notable->max).chars);
    canvas_text(cr, where, LEGEND_X + 26, y + 16, style);
    style.color = chart->theme->muted;
    canvas_text(cr, figure, LEGEND_X + 26, y + 31, style);
    free(figure);
    free(where);
    free(value);
}

static void draw(cairo_t *cr, const void *context) {
    const plot *chart = context;
    const char *title = json_get_text(json_array_get(chart->results, 0), "title");
    canvas_style style = {.size = 18, .color = chart->theme->ink, .bold = true, .width = PAGE_WIDTH - LEFT - 20};
    canvas_text(cr, *title ? title : json_get_text(chart->sweep, "label"), LEFT, 34, style);
    canvas_text(cr, "Angle to the true normal: the line is the mean, and the band above it reaches the max", LEFT, 55,
                (canvas_style){.size = 12, .color = chart->theme->muted});
    draw_grid(cr, chart);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    for (size_t i = 0; i < chart->lines.count; i++) {
        canvas_color color = colors[i % COUNT_OF(colors)];
        draw_series(cr, chart, &chart->lines.items[i], color);
        draw_legend_entry(cr, chart, &chart->lines.items[i], color, TOP + 12 + (double)i * LEGEND_PITCH);
    }
    for (int slope = 1; chart->step && chart->x.log && slope <= 2; slope++)
        draw_guide(cr, chart, slope);
}

bool sweep_plot_write(const json_t *report, const figure_spec *look, const char *stem, error *err) {
    plot chart = {.results = json_object_get(report, "results"),
                  .sweep = json_object_get(report, "sweep"),
                  .is_plain = look->style == FIGURE_PLAIN,
                  .theme = canvas_theme_for(look->background)};
    chart.point_count = json_array_size(chart.results);
    chart.step = json_object_get(chart.sweep, "best");
    chart.numeric = chart.point_count > 0;
    for (size_t i = 0; i < chart.point_count; i++)
        chart.numeric &= json_is_number(value_at(&chart, i));
    collect_series(&chart);
    fit_axes(&chart, look->scale);
    for (size_t i = 0; i < chart.lines.count; i++)
        chart.lines.items[i].is_dashed = i >= COUNT_OF(colors) || covers_another(&chart, &chart.lines.items[i]);
    double height = fmax(BOTTOM + 62, TOP + 10 + (double)chart.lines.count * LEGEND_PITCH);
    const canvas_page page = {PAGE_WIDTH, height, 2, chart.theme};
    bool ok = canvas_write_formats(&page, draw, &chart, stem, look->formats, err);
    for (size_t i = 0; i < chart.lines.count; i++)
        free(chart.lines.items[i].points);
    free(chart.lines.items);
    return ok;
}
