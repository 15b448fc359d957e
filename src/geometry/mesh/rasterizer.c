/* A triangle is moved by whole pixels until its bounds start at the origin, so that one far out in a repeating texture
 * fits the integers of coverage.h. Its corners are then snapped, far more finely than GL does, and the covered centres
 * are visited. The weights come from the corners as they were given.
 *
 * A projected triangle is clipped first, and what is left is drawn as a fan. Weights that are linear on the screen
 * become the surface's own when each is divided by its corner's w, and all by their sum. */
#include "geometry/mesh/rasterizer.h"

#include "geometry/mesh/clipping.h"

/* With RASTERIZER_LONGEST_SIDE, this fills the 30 bits that a snapped_point has. */
enum { SUBPIXEL_BITS = 14 };

typedef struct {
    dvec2 low, high;
} plane_bounds;

/* False if the triangle has no area, or is not finite. */
static bool find_bounds(const dvec2 corners[3], plane_bounds *bounds) {
    dvec2 a = corners[0], b = corners[1], c = corners[2];
    double area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    *bounds = (plane_bounds){a, a};
    for (int k = 1; k < 3; k++) {
        dvec2 low = bounds->low, high = bounds->high, at = corners[k];
        *bounds = (plane_bounds){{at.x < low.x ? at.x : low.x, at.y < low.y ? at.y : low.y},
                                 {at.x > high.x ? at.x : high.x, at.y > high.y ? at.y : high.y}};
    }
    return area != 0 && isfinite(area);
}

/* The ends are whole numbers, of any size. */
static pixel_range range_within(double first, double last, pixel_range within) {
    if (first > within.last || last < within.first)
        return (pixel_range){0, -1};
    return (pixel_range){first > within.first ? (int)first : within.first,
                         last < within.last ? (int)last : within.last};
}

static double count_centres(double low, double high, pixel_range within) {
    pixel_range centres = range_within(ceil(low - 0.5), floor(high - 0.5), within);
    return (double)centres.last - centres.first + 1;
}

double rasterize_cost(const dvec2 corners[3], pixel_box within) {
    plane_bounds bounds;
    if (!find_bounds(corners, &bounds))
        return 0;
    return count_centres(bounds.low.x, bounds.high.x, within.columns) *
           count_centres(bounds.low.y, bounds.high.y, within.rows);
}

static void visit_pixel(const dvec2 corners[3], int x, int y, pixel_visitor *visit, void *context) {
    visit(context, x, y, barycentric_weights(corners, (dvec2){x + 0.5, y + 0.5}));
}

/* Rounded before it is moved, so that every triangle at a corner puts it in the same place. */
static int32_t snap(double place, double origin) {
    const double subpixels = 1 << SUBPIXEL_BITS;
    return (int32_t)(rint((place - 0.5) * subpixels) - origin * subpixels);
}

bool rasterize_triangle(const dvec2 corners[3], pixel_box within, pixel_visitor *visit, void *context) {
    plane_bounds bounds;
    if (!find_bounds(corners, &bounds))
        return true;
    if (bounds.high.x - bounds.low.x > RASTERIZER_LONGEST_SIDE ||
        bounds.high.y - bounds.low.y > RASTERIZER_LONGEST_SIDE)
        return false;
    dvec2 origin = {floor(bounds.low.x), floor(bounds.low.y)};
    pixel_range columns = range_within(origin.x, floor(bounds.high.x), within.columns);
    pixel_range rows = range_within(origin.y, floor(bounds.high.y), within.rows);
    if (columns.first > columns.last || rows.first > rows.last)
        return true;
    int left = (int)origin.x, top = (int)origin.y;
    const pixel_box moved = {{columns.first - left, columns.last - left}, {rows.first - top, rows.last - top}};
    snapped_point snapped[3];
    for (int k = 0; k < 3; k++)
        snapped[k] = (snapped_point){snap(corners[k].x, origin.x), snap(corners[k].y, origin.y)};
    triangle_coverage covered;
    if (!coverage_set_up(&covered, snapped[0], snapped[1], snapped[2], SUBPIXEL_BITS, moved))
        return true;
    for (int y = covered.bounds.rows.first; y <= covered.bounds.rows.last; y++) {
        pixel_range tested = coverage_columns(&covered, y);
        for (int x = tested.first; x <= tested.last; x++)
            if (coverage_holds(&covered, x, y))
                visit_pixel(corners, left + x, top + y, visit, context);
    }
    return true;
}

void rasterize_bounds(const dvec2 corners[3], int margin, pixel_box within, pixel_visitor *visit, void *context) {
    plane_bounds bounds;
    if (!find_bounds(corners, &bounds))
        return;
    pixel_range columns = range_within(floor(bounds.low.x) - margin, floor(bounds.high.x) + margin, within.columns);
    pixel_range rows = range_within(floor(bounds.low.y) - margin, floor(bounds.high.y) + margin, within.rows);
    for (int y = rows.first; y <= rows.last; y++)
        for (int x = columns.first; x <= columns.last; x++)
            visit_pixel(corners, x, y, visit, context);
}

typedef struct {
    dmat3 weights_over_w; /* a column for each corner on the screen: the whole triangle's weights there, over its w */
    pixel_visitor *visit;
    void *context;
} perspective_correction;

static void visit_in_perspective(void *context, int x, int y, dvec3 on_screen) {
    const perspective_correction *correction = context;
    dvec3 weights = dmat3_apply(correction->weights_over_w, on_screen);
    correction->visit(correction->context, x, y, dvec3_scale(weights, 1 / (weights.x + weights.y + weights.z)));
}

void rasterize_projected(const float *const corners[3], int width, int height, pixel_visitor *visit, void *context) {
    uint32_t crossed =
        clip_planes_outside(corners[0]) | clip_planes_outside(corners[1]) | clip_planes_outside(corners[2]);
    const clipped_polygon shown = clip_triangle(corners, crossed & CLIP_SIDES);
    dvec2 on_screen[CLIP_MOST_CORNERS];
    dvec3 weights[CLIP_MOST_CORNERS];
    for (int i = 0; i < shown.count; i++) {
        const clipped_corner *corner = &shown.corners[i];
        double w = corner->clip[3];
        on_screen[i] = (dvec2){(corner->clip[0] / w + 1) * width / 2, (corner->clip[1] / w + 1) * height / 2};
        weights[i] = dvec3_scale((dvec3){1.0 - corner->second - corner->third, corner->second, corner->third}, 1 / w);
        if (i < 2)
            continue;
        perspective_correction correction = {{weights[0], weights[i - 1], weights[i]}, visit, context};
        rasterize_triangle((const dvec2[]){on_screen[0], on_screen[i - 1], on_screen[i]},
                           pixel_box_of_size(width, height), visit_in_perspective, &correction);
    }
}
