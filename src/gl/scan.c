#include "gl/scan.h"

#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "base/vectorize.h"

enum {
    SUBPIXEL_BITS = 8,
    SUBPIXELS = 1 << SUBPIXEL_BITS,
    CLIP_PLANES = 6,
    MOST_CORNERS = 2 * (3 + CLIP_PLANES), /* rounding can leave a polygon not quite convex */
    NARROW = 8,                           /* up to this many pixels, trying each costs less than dividing */
    VERTEX_GRAIN = 16384,
};

typedef struct {
    float x, y, depth, inverse_w;
    int32_t snapped_x, snapped_y; /* in subpixels, from the first pixel's centre */
    uint32_t outside;             /* a bit for each clip plane */
} window_point;

typedef struct {
    const window_point *at;
    float second, third; /* the weights of the unclipped triangle's corners */
} scan_corner;

/* Some rows of the target, and the triangle that is being drawn there. */
typedef struct {
    const scan_target *target;
    int first_row, last_row;
    uint32_t part, triangle;
} band;

static float distance_inside(const float clip[4], int plane) {
    bool negated = plane < 4 ? plane % 2 == 0 : plane == 5;
    return (negated ? -clip[plane / 2] : clip[plane / 2]) + clip[3];
}

static int32_t snap(float place) {
    const float far_outside = 1 << 20;
    return fabsf(place) < far_outside ? (int32_t)rintf((place - 0.5f) * SUBPIXELS) : 0;
}

static window_point to_window(const float clip[4], const scan_target *target) {
    float inverse_w = 1 / clip[3], half_width = (float)target->width / 2, half_height = (float)target->height / 2;
    window_point point = {fmaf(clip[0] * inverse_w, half_width, half_width),
                          fmaf(clip[1] * inverse_w, half_height, half_height), clip[2] * inverse_w * 0.5f + 0.5f,
                          .inverse_w = inverse_w};
    point.snapped_x = snap(point.x);
    point.snapped_y = snap(point.y);
#pragma GCC unroll 6
    for (int plane = 0; plane < CLIP_PLANES; plane++)
        point.outside |= (uint32_t) !(distance_inside(clip, plane) >= 0) << plane;
    return point;
}

/* A value that is linear on the screen. */
typedef struct {
    float at_origin, per_x, per_y;
} screen_plane;

typedef struct {
    screen_plane depth, inverse_w, second, third; /* the weights are divided by w */
} interpolants;

static screen_plane plane_through(const window_point *a, const float slopes[4], float at_a, float at_b, float at_c) {
    float ab = at_a - at_b, ca = at_c - at_a;
    float per_x = ab * slopes[0] - ca * slopes[1], per_y = ca * slopes[2] - ab * slopes[3];
    return (screen_plane){at_a - (per_x * (a->x - 0.5f) + per_y * (a->y - 0.5f)), per_x, per_y};
}

static float plane_at(screen_plane plane, int x, int y) {
    return fmaf(plane.per_y, (float)y, fmaf(plane.per_x, (float)x, plane.at_origin));
}

static interpolants interpolate(scan_corner a, scan_corner b, scan_corner c) {
    float ab_x = a.at->x - b.at->x, ab_y = a.at->y - b.at->y, ca_x = c.at->x - a.at->x, ca_y = c.at->y - a.at->y;
    float per_area = 1 / (ab_x * ca_y - ab_y * ca_x), wa = a.at->inverse_w, wb = b.at->inverse_w, wc = c.at->inverse_w;
    const float slopes[4] = {ca_y * per_area, ab_y * per_area, ab_x * per_area, ca_x * per_area};
    return (interpolants){plane_through(a.at, slopes, a.at->depth, b.at->depth, c.at->depth),
                          plane_through(a.at, slopes, wa, wb, wc),
                          plane_through(a.at, slopes, a.second * wa, b.second * wb, c.second * wc),
                          plane_through(a.at, slopes, a.third * wa, b.third * wb, c.third * wc)};
}

static void write_pixel(const band *rows, const interpolants *values, int x, int y) {
    const scan_target *target = rows->target;
    float depth = plane_at(values->depth, x, y),
          *nearest = &target->depths[(size_t)y * (size_t)target->width + (size_t)x];
    depth = depth < 0 ? 0 : depth;
    if (!(depth < *nearest))
        return;
    *nearest = depth;
    if (!target->seen)
        return;
    float w = 1 / plane_at(values->inverse_w, x, y);
    target->seen[(size_t)(target->height - 1 - y) * (size_t)target->width + (size_t)x] = (mesh_sample){
        rows->part, rows->triangle, plane_at(values->second, x, y) * w, plane_at(values->third, x, y) * w};
}

/* Not negative at the pixels inside. A centre on the edge belongs to just one of the two triangles that share it. */
typedef struct {
    int64_t at_origin, per_x, per_y;
} edge_function;

static edge_function edge_between(const window_point *from, const window_point *to) {
    int64_t per_x = to->snapped_y - from->snapped_y, per_y = from->snapped_x - to->snapped_x;
    bool owns_centres = per_x > 0 || (per_x == 0 && per_y > 0);
    return (edge_function){-per_x * from->snapped_x - per_y * from->snapped_y - !owns_centres, per_x * SUBPIXELS,
                           per_y * SUBPIXELS};
}

typedef struct {
    int first, last;
} pixel_range;

static pixel_range centres_between(int32_t a, int32_t b, int32_t c, pixel_range within) {
    int32_t least = a < b ? a : b, most = a < b ? b : a;
    int first = ((c < least ? c : least) + SUBPIXELS - 1) >> SUBPIXEL_BITS,
        last = (c > most ? c : most) >> SUBPIXEL_BITS;
    return (pixel_range){first > within.first ? first : within.first, last < within.last ? last : within.last};
}

/* Leaves a pixel to spare at each end. */
static pixel_range narrow_to_edges(pixel_range columns, const edge_function edges[3], int y) {
    for (const edge_function *edge = edges; edge < edges + 3; edge++) {
        int64_t crossing = edge->per_x ? -(edge->at_origin + edge->per_y * y) / edge->per_x : 0;
        if (edge->per_x > 0 && crossing > columns.first)
            columns.first = crossing > columns.last ? columns.last + 1 : (int)crossing;
        if (edge->per_x < 0 && crossing < columns.last)
            columns.last = crossing < columns.first ? columns.first - 1 : (int)crossing;
    }
    return columns;
}

static void fill_triangle(const band *rows, scan_corner a, scan_corner b, scan_corner c) {
    pixel_range down = centres_between(a.at->snapped_y, b.at->snapped_y, c.at->snapped_y,
                                       (pixel_range){rows->first_row, rows->last_row});
    if (down.first > down.last)
        return;
    pixel_range across =
        centres_between(a.at->snapped_x, b.at->snapped_x, c.at->snapped_x, (pixel_range){0, rows->target->width - 1});
    int64_t area = (int64_t)(a.at->snapped_x - b.at->snapped_x) * (c.at->snapped_y - a.at->snapped_y) -
                   (int64_t)(c.at->snapped_x - a.at->snapped_x) * (a.at->snapped_y - b.at->snapped_y);
    if (across.first > across.last || !area)
        return;
    scan_corner first = area > 0 ? a : b, second = area > 0 ? b : a;
    const edge_function edges[3] = {edge_between(first.at, second.at), edge_between(second.at, c.at),
                                    edge_between(c.at, first.at)};
    const interpolants values = interpolate(first, second, c);
    for (int y = down.first; y <= down.last; y++) {
        pixel_range columns = across.last - across.first < NARROW ? across : narrow_to_edges(across, edges, y);
        for (int x = columns.first; x <= columns.last; x++) {
            int64_t signs = 0;
#pragma GCC unroll 3
            for (int k = 0; k < 3; k++)
                signs |= edges[k].at_origin + edges[k].per_x * x + edges[k].per_y * y;
            if (signs >= 0)
                write_pixel(rows, &values, x, y);
        }
    }
}

typedef struct {
    float values[MOST_CORNERS][6]; /* gl_Position, then the second and third weights */
    int count;
} polygon;

/* From the end that is nearer the plane, so that both triangles at an edge find the same point. */
static void add_crossing(polygon *cut, const float *from, float from_inside, const float *to, float to_inside) {
    bool backwards = from_inside >= 0 ? -to_inside < from_inside : -from_inside >= to_inside;
    const float *near = backwards ? to : from, *far = backwards ? from : to;
    float along = (backwards ? to_inside : -from_inside) / (to_inside - from_inside);
    for (size_t k = 0; k < COUNT_OF(*cut->values); k++)
        cut->values[cut->count][k] = near[k] + along * (far[k] - near[k]);
    cut->count++;
}

static polygon cut_by_plane(const polygon *whole, int plane) {
    polygon cut = {0};
    for (int i = 0; i < whole->count && cut.count + 2 <= MOST_CORNERS; i++) {
        const float *from = whole->values[i], *to = whole->values[(i + 1) % whole->count];
        float from_inside = distance_inside(from, plane), to_inside = distance_inside(to, plane);
        if (!isfinite(to_inside))
            return (polygon){0};
        if (from_inside >= 0)
            memcpy(cut.values[cut.count++], from, sizeof *cut.values);
        if ((from_inside >= 0) != (to_inside >= 0))
            add_crossing(&cut, from, from_inside, to, to_inside);
    }
    return cut;
}

static void fill_clipped(const band *rows, const raster_mesh *drawn, const uint32_t index[3], uint32_t planes) {
    polygon shown = {.values[1][4] = 1, .values[2][5] = 1, .count = 3};
    for (int k = 0; k < 3; k++)
        memcpy(shown.values[k], drawn->clip[index[k]], sizeof *drawn->clip);
    for (int plane = 0; plane < CLIP_PLANES; plane++)
        if (planes >> plane & 1)
            shown = cut_by_plane(&shown, plane);
    window_point points[MOST_CORNERS];
    scan_corner corners[MOST_CORNERS];
    for (int i = 0; i < shown.count; i++) {
        points[i] = to_window(shown.values[i], rows->target);
        corners[i] = (scan_corner){&points[i], shown.values[i][4], shown.values[i][5]};
        if (i >= 2)
            fill_triangle(rows, corners[i - 1], corners[i], corners[0]);
    }
}

typedef struct {
    const scan_target *target;
    const raster_mesh *drawn;
    window_point *points;
    uint32_t parts_before;
} mesh_scan;

FOR_EACH_CPU static void place_vertices(void *context, size_t begin, size_t end) {
    const mesh_scan *job = context;
    for (size_t i = begin; i < end; i++)
        job->points[i] = to_window(job->drawn->clip[i], job->target);
}

/* Each band takes all the triangles in order, so the first of equally near ones wins on any number of threads. */
FOR_EACH_CPU static void fill_band(void *context, size_t begin, size_t end) {
    const mesh_scan *job = context;
    const mesh *geometry = job->drawn->mesh;
    band rows = {job->target, (int)begin, (int)end - 1, .part = job->parts_before};
    for (const mesh_part *part = geometry->parts; part < geometry->parts + geometry->part_count; part++) {
        rows.part++;
        for (size_t triangle = part->first_triangle; triangle < part->first_triangle + part->triangle_count;
             triangle++) {
            const uint32_t *index = &geometry->indices[3 * triangle];
            const window_point *a = &job->points[index[0]], *b = &job->points[index[1]], *c = &job->points[index[2]];
            uint32_t crossed = a->outside | b->outside | c->outside;
            rows.triangle = (uint32_t)triangle;
            if (!crossed)
                fill_triangle(&rows, (scan_corner){a, 0, 0}, (scan_corner){b, 1, 0}, (scan_corner){c, 0, 1});
            else if (!(a->outside & b->outside & c->outside))
                fill_clipped(&rows, job->drawn, index, crossed);
        }
    }
}

void scan_meshes(const raster_mesh *meshes, size_t count, const scan_target *target) {
    size_t height = (size_t)target->height, cores = (size_t)parallel_cores();
    for (size_t i = 0; i < (size_t)target->width * height; i++)
        target->depths[i] = 1;
    mesh_scan job = {.target = target};
    for (job.drawn = meshes; job.drawn < meshes + count; job.drawn++) {
        const mesh *geometry = job.drawn->mesh;
        job.points = memory_resize(job.points, geometry->vertex_count, sizeof *job.points);
        parallel_for(geometry->vertex_count, VERTEX_GRAIN, place_vertices, &job);
        parallel_for(height, (height + cores - 1) / cores, fill_band, &job);
        job.parts_before += (uint32_t)geometry->part_count;
    }
    free(job.points);
}
