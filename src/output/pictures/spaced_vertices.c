/* Poisson-disk selection: each vertex in turn is kept unless one that was kept lies too near. A hash of grid cells
 * finds those. Distances are taken before the displacement, so a regular grid gives a regular pattern, and the same
 * vertices at every value of a sweep. */
#include "output/pictures/spaced_vertices.h"

#include <stdlib.h>

/* A vertex that is kept has about this many squares of the least distance to itself. */
#define AREA_PER_VERTEX 1.15

/* Normals with a smaller cosine are on two sides of a hard edge or a thin wall, and neither stands for the other. */
#define SAME_SIDE 0.7

typedef struct {
    dvec3 position, normal;
    size_t next; /* one more than the index of the next in its bucket, or 0 */
} kept_vertex;

typedef struct {
    double distance;
    size_t *buckets, bucket_count;
    LIST(kept_vertex) kept;
} spacing;

static dvec3 rest_position(const draw *d, size_t vertex) {
    return dmat3_apply(d->transform.linear, dvec3_load(d->base->mesh->vertices[vertex].position));
}

static double rest_area(const draw *d) {
    const mesh *geometry = d->base->mesh;
    double area = 0;
    for (const uint32_t *corners = geometry->indices; corners < geometry->indices + 3 * geometry->triangle_count;
         corners += 3) {
        const dvec3 a = rest_position(d, corners[0]), b = rest_position(d, corners[1]),
                    c = rest_position(d, corners[2]);
        area += dvec3_length(dvec3_cross(dvec3_sub(b, a), dvec3_sub(c, a))) / 2;
    }
    return area;
}

/* That of the cell which lies `offset` cells from the position's. */
static size_t *bucket_of(const spacing *s, dvec3 position, dvec3 offset) {
    const dvec3 cell = dvec3_add_scaled(offset, position, 1 / s->distance);
    const double hash = fabs(floor(cell.x) * 7919 + floor(cell.y) * 104729 + floor(cell.z) * 1299709);
    return &s->buckets[isfinite(hash) ? (size_t)fmod(hash, (double)s->bucket_count) : 0];
}

static bool is_crowded(const spacing *s, const kept_vertex *candidate) {
    for (int cell = 0; s->kept.count && cell < 27; cell++) {
        const int x = cell % 3 - 1, y = cell / 3 % 3 - 1, z = cell / 9 - 1;
        for (size_t at = *bucket_of(s, candidate->position, (dvec3){x, y, z}); at; at = s->kept.items[at - 1].next) {
            const kept_vertex *other = &s->kept.items[at - 1];
            if (dvec3_distance(other->position, candidate->position) < s->distance &&
                dvec3_dot(other->normal, candidate->normal) > SAME_SIDE)
                return true;
        }
    }
    return false;
}

vertex_list spaced_vertices(const draw *d, double wanted) {
    spacing s = {.distance = sqrt(rest_area(d) / (AREA_PER_VERTEX * wanted)), .bucket_count = 4 * (size_t)wanted + 1};
    s.buckets = NEW(size_t, s.bucket_count);
    vertex_list chosen = {0};
    const size_t each_instance = draw_instance_vertices(d);
    for (size_t vertex = 0; s.distance > 0 && vertex < each_instance; vertex++) {
        kept_vertex candidate = {rest_position(d, vertex), dvec3_load(d->base->mesh->vertices[vertex].normal), 0};
        if (is_crowded(&s, &candidate))
            continue;
        size_t *bucket = bucket_of(&s, candidate.position, (dvec3){0});
        candidate.next = *bucket;
        LIST_ADD(s.kept, candidate);
        *bucket = s.kept.count;
        for (size_t instance = 0; instance < d->instance_count; instance++)
            LIST_ADD(chosen, instance * each_instance + vertex);
    }
    free(s.kept.items);
    free(s.buckets);
    return chosen;
}
