#include "analysis/maps/map_sites.h"

#include <stdlib.h>

#include "base/thresholds/maps.h"
#include "base/thresholds/roles.h"
#include "draw/roles/facing.h"

/* In the lit normal's space, to free(). A model matrix may make a wall of a box, whose edges then count for little. */
static dvec3 *drawn_positions(const roles *found) {
    const pipeline *p = &found->pipeline;
    const size_t count = p->draw->vertex_count;
    vertex_query *queries = NEW(vertex_query, count);
    for (uint32_t i = 0; i < count; i++)
        queries[i] = (vertex_query){.at = {0, i}};
    float *clip = pipeline_at_vertices(p, p->clip, 4, queries, count);
    dvec3 *positions = NEW(dvec3, count);
    for (size_t i = 0; i < count; i++)
        positions[i] = dmat3_apply(found->spaces.items[found->lit.space].from_clip,
                                   clip_coordinates(clip + 4 * i, found->sampling.perspective));
    free(clip);
    free(queries);
    return positions;
}

/* For each triangle, the area of it and all before it, to free(). Instances may each be stretched in a way of their
 * own, so theirs is taken before the shader moves them. */
static double *sum_areas(const roles *found) {
    const gpu_draw *d = found->pipeline.draw;
    const stream *position = found->sampling.position;
    dvec3 *drawn = d->instance_count == 1 ? drawn_positions(found) : NULL;
    double *sums = NEW(double, d->triangle_count), total = 0;
    for (size_t i = 0; i < d->triangle_count; i++) {
        dvec3 corners[3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
        for (size_t k = 0; (drawn || position) && k < 3; k++) {
            const uint32_t vertex = d->indices[3 * i + k];
            corners[k] = drawn ? drawn[vertex] : stream_vector(position, (instance_vertex){0, vertex});
        }
        const double area =
            dvec3_length(dvec3_cross(dvec3_sub(corners[1], corners[0]), dvec3_sub(corners[2], corners[0])));
        sums[i] = total += isfinite(area) ? area : 0;
    }
    free(drawn);
    return sums;
}

/* The multiples of these fall evenly in four dimensions, and in step with no grid. */
static double spread(size_t n, size_t axis) {
    static const double steps[4] = {0.8566748838545029, 0.7338918566271260, 0.6287067210378087, 0.5385972572236101};
    return fmod(0.5 + (double)n * steps[axis], 1);
}

/* Triangles that follow each other mostly touch. One of quite another size would upset the spread by area. */
static size_t neighbour_of(const double *sums, size_t count, size_t triangle) {
    const size_t other = (triangle ^ 1) < count ? triangle ^ 1 : triangle;
    const double ratio =
        (sums[other] - (other ? sums[other - 1] : 0)) / (sums[triangle] - (triangle ? sums[triangle - 1] : 0));
    return ratio < MOST_NEIGHBOUR_RATIO && ratio > 1 / MOST_NEIGHBOUR_RATIO ? other : triangle;
}

map_site *map_sites_choose(const roles *found, size_t count) {
    const gpu_draw *d = found->pipeline.draw;
    double *sums = sum_areas(found);
    map_site *sites = NEW(map_site, count);
    for (size_t i = 0, triangle = 0; i < count; i++) {
        const size_t pair = i / 2;
        const double wanted = 2 * ((double)pair + spread(pair, 3)) / (double)count * sums[d->triangle_count - 1];
        while (triangle + 1 < d->triangle_count && sums[triangle] < wanted)
            triangle++;
        const uint32_t *corners = d->indices + 3 * (i % 2 ? neighbour_of(sums, d->triangle_count, triangle) : triangle);
        const uint32_t instance = (uint32_t)(spread(pair, 0) * (double)d->instance_count);
        const double second = spread(i, 1), third = spread(i, 2);
        sites[i] = (map_site){{instance, {corners[0], corners[1], corners[2]}},
                              second + third > 1 ? (dvec2){1 - second, 1 - third} : (dvec2){second, third}};
    }
    free(sums);
    return sites;
}

bool map_sites_are_seen_from_front(const roles *found) {
    const gpu_draw *d = found->pipeline.draw;
    return d->cull != CULL_NONE ? d->cull == CULL_BACK : 2 * facing_share_of_backs(found) - 1 < ONE_SIDE_SHARE;
}
