#include "analysis/maps/map_pixels.h"

#include <stdlib.h>

#include "analysis/maps/right_normals.h"
#include "base/parallel.h"

/* Bounds the memory that the corners' outputs take, and keeps it in cache. */
enum { BATCH = 1024 };

/* Added to both colours, so that the ratio of two that are nearly black is nearly 1. */
#define DARK 0.01

typedef struct {
    const map_use *use;
    const seen_points *points;
    map_pixels out;
} pixel_job;

static map_site site_of(const gpu_draw *d, const seen_points *points, const mesh_sample *seen) {
    const size_t own = seen->triangle - points->first_triangle;
    const uint32_t *corners = d->indices + 3 * (own % d->triangle_count),
                   *in_mesh = points->geometry->indices + 3 * (size_t)seen->triangle;
    const double weights[3] = {1.0 - seen->second - seen->third, seen->second, seen->third};
    map_site site = {.triangle = {(uint32_t)(own / d->triangle_count), {corners[0], corners[1], corners[2]}}};
    for (size_t k = 0; k < 3; k++) {
        site.at.x += in_mesh[k] % d->vertex_count == corners[1] ? weights[k] : 0;
        site.at.y += in_mesh[k] % d->vertex_count == corners[2] ? weights[k] : 0;
    }
    return site;
}

/* The lookups must have the values that mend them. */
static void compare_colours(map_response *response, const dvec3 *right, float (*brightening)[3]) {
    const bool replaces = map_use_needs_other_normal(response->use);
    float *mended = map_response_colours(response, replaces ? right : NULL);
    for (size_t k = 0; k < response->use->lookups.count; k++)
        map_response_restore(response, k);
    float *drawn = map_response_colours(response, replaces ? response->drawn : NULL);
    for (size_t i = 0; i < 3 * response->count; i++)
        brightening[i / 3][i % 3] = (float)((fmax(mended[i], 0) + DARK) / (fmax(drawn[i], 0) + DARK));
    free(mended);
    free(drawn);
}

static void evaluate_batch(const pixel_job *job, size_t first, size_t count) {
    const map_pixels out = job->out;
    map_site sites[BATCH] = {0};
    for (size_t i = 0; i < count; i++)
        sites[i] = site_of(job->use->found->pipeline.draw, job->points, &job->points->seen[first + i]);
    map_response response = map_response_create(job->use, sites, count);
    for (size_t i = 0; out.normals && i < count; i++) {
        dvec3_store(out.normals[first + i], response.drawn[i]);
        out.normals[first + i][3] = 1;
    }
    dvec3 *right = out.angles || out.brightening ? right_normals_of(&response) : NULL;
    for (size_t i = 0; out.angles && i < count; i++)
        out.angles[first + i] = (float)dvec3_angle(response.drawn[i], right[i]);
    if (out.brightening)
        compare_colours(&response, right, out.brightening + first);
    free(right);
    map_response_free(&response);
}

static void evaluate_range(void *context, size_t begin, size_t end) {
    for (size_t first = begin; first < end; first += BATCH)
        evaluate_batch(context, first, end - first < BATCH ? end - first : BATCH);
}

void map_pixels_evaluate(const map_use *use, const seen_points *points, map_pixels out) {
    parallel_for(points->count, BATCH, evaluate_range, &(pixel_job){use, points, out});
}
