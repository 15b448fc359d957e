#include "analysis/maps/map_sites.h"

#include <stdlib.h>

#include "base/thresholds/roles.h"

/* For each triangle, the area of it and all before it, as they are before the shader moves them. To free(). */
static double *sum_areas(const gpu_draw *d, const stream *position) {
    double *sums = NEW(double, d->triangle_count), total = 0;
    for (size_t i = 0; i < d->triangle_count; i++) {
        dvec3 corners[3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
        for (size_t k = 0; position && k < 3; k++)
            corners[k] = stream_vector(position, (instance_vertex){0, d->indices[3 * i + k]});
        const double area = dvec3_length(dvec3_cross(dvec3_sub(corners[1], corners[0]), dvec3_sub(corners[2], corners[0])));
        sums[i] = total += isfinite(area) ? area : 0;
    }
    return sums;
}

/* The multiples of these fall evenly in the unit cube, and in step with no grid. */
static double spread(size_t n, size_t axis) {
    static const double steps[3] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    return fmod(0.5 + (double)n * steps[axis], 1);
}

map_site *map_sites_choose(const roles *found, size_t count) {
    const gpu_draw *d = found->pipeline.draw;
    double *sums = sum_areas(d, found->sampling.position);
    map_site *sites = NEW(map_site, count);
    for (size_t i = 0, triangle = 0; i < count; i++) {
        const double wanted = ((double)i + 0.5) / (double)count * sums[d->triangle_count - 1];
        while (triangle + 1 < d->triangle_count && sums[triangle] < wanted)
            triangle++;
        const uint32_t *corners = d->indices + 3 * triangle;
        const uint32_t instance = (uint32_t)(spread(i, 0) * (double)d->instance_count);
        const double second = spread(i, 1), third = spread(i, 2);
        sites[i] = (map_site){{instance, {corners[0], corners[1], corners[2]}},
                              second + third > 1 ? (dvec2){1 - second, 1 - third} : (dvec2){second, third}};
    }
    free(sums);
    return sites;
}

bool map_sites_are_seen_from_front(const roles *found) {
    const gpu_draw *d = found->pipeline.draw;
    const sampling *s = &found->sampling;
    if (d->cull != CULL_NONE)
        return d->cull == CULL_BACK;
    double backs = 0;
    for (size_t i = 0; i < s->count; i++) {
        const dvec3 away = s->perspective ? s->corners[i][0] : (dvec3){0, 0, 1};
        backs += (dvec3_dot(sampling_face(s, i, DMAT3_IDENTITY), away) > 0) == d->clockwise ? 1 : -1;
    }
    return backs < ONE_SIDE_SHARE * (double)s->count;
}
