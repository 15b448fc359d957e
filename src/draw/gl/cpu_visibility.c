/* A depth buffer over the rasteriser of mesh/coverage.h. Every vertex is first taken to the window. Then the rows are
 * split into a band for each core, and each band draws all the triangles, clipping the few that need it. A pixel keeps
 * the nearest triangle, and the weights of its corners there. The order of each fp32 operation is llvmpipe's. */
#include "draw/gl/cpu_visibility.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "base/vectorize.h"
#include "geometry/mesh/clipping.h"
#include "geometry/mesh/coverage.h"

enum { SUBPIXEL_BITS = 8, SUBPIXELS = 1 << SUBPIXEL_BITS, VERTEX_GRAIN = 16384 };

typedef struct {
    float x, y, depth, inverse_w;
    snapped_point snapped;
    uint32_t outside; /* a set of clip planes */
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

static int32_t snap(float place) {
    const float far_outside = 1 << 20;
    return fabsf(place) < far_outside ? (int32_t)rintf((place - 0.5f) * SUBPIXELS) : 0;
}

static window_point to_window(const float clip[4], const scan_target *target) {
    float inverse_w = 1 / clip[3], half_width = (float)target->width / 2, half_height = (float)target->height / 2;
    window_point point = {fmaf(clip[0] * inverse_w, half_width, half_width),
                          fmaf(clip[1] * inverse_w, half_height, half_height), clip[2] * inverse_w * 0.5f + 0.5f,
                          .inverse_w = inverse_w};
    point.snapped = (snapped_point){snap(point.x), snap(point.y)};
    point.outside = clip_planes_outside(clip);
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
    if (depth < 0)
        depth = 0;
    if (!(depth < *nearest))
        return;
    *nearest = depth;
    if (!target->seen)
        return;
    float w = 1 / plane_at(values->inverse_w, x, y);
    target->seen[(size_t)(target->height - 1 - y) * (size_t)target->width + (size_t)x] = (mesh_sample){
        rows->part, rows->triangle, plane_at(values->second, x, y) * w, plane_at(values->third, x, y) * w};
}

static void fill_triangle(const band *rows, scan_corner a, scan_corner b, scan_corner c) {
    const pixel_box within = {{0, rows->target->width - 1}, {rows->first_row, rows->last_row}};
    triangle_coverage covered;
    if (!coverage_set_up(&covered, a.at->snapped, b.at->snapped, c.at->snapped, SUBPIXEL_BITS, within))
        return;
    const interpolants values = interpolate(covered.swapped ? b : a, covered.swapped ? a : b, c);
    for (int y = covered.bounds.rows.first; y <= covered.bounds.rows.last; y++) {
        pixel_range columns = coverage_columns(&covered, y);
        for (int x = columns.first; x <= columns.last; x++)
            if (coverage_holds(&covered, x, y))
                write_pixel(rows, &values, x, y);
    }
}

static void fill_clipped(const band *rows, const raster_mesh *drawn, const uint32_t index[3], uint32_t planes) {
    const float *const whole[3] = {drawn->clip[index[0]], drawn->clip[index[1]], drawn->clip[index[2]]};
    const clipped_polygon shown = clip_triangle(whole, planes);
    window_point points[CLIP_MOST_CORNERS];
    scan_corner corners[CLIP_MOST_CORNERS];
    for (int i = 0; i < shown.count; i++) {
        points[i] = to_window(shown.corners[i].clip, rows->target);
        corners[i] = (scan_corner){&points[i], shown.corners[i].second, shown.corners[i].third};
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
