/* Judges vertices that have no one exact normal. On a crease, each side has its own, and any direction in the cone that
 * they span is right. Such a vertex is left out of the figures, and any other is scored against the nearest direction
 * in the cone. On a tear or a pinch, only a normal that is invalid or points inward is scored. */
#include <string.h>

#include "analysis/judge/private.h"
#include "geometry/mesh/normal_cone.h"

typedef struct {
    uint32_t *vertices;
    crease_sides *sides;
    size_t count;
} crease_vertices;

static crease_vertices find_crease_vertices(const judge_opts *opts, arena *pool) {
    const uint8_t *excluded = surface_facts_of(opts->surface)->excluded;
    size_t count = draw_vertex_count(opts->draw);
    crease_vertices found = {0};
    for (size_t i = 0; i < count; i++)
        found.count += excluded[i] == EXCLUDED_CREASE || excluded[i] == EXCLUDED_TEAR;
    found.vertices = ARENA_NEW(pool, uint32_t, found.count);
    found.sides = ARENA_NEW(pool, crease_sides, found.count);
    for (uint32_t i = 0, next = 0; next < found.count; i++)
        if (excluded[i] == EXCLUDED_CREASE || excluded[i] == EXCLUDED_TEAR)
            found.vertices[next++] = i;
    if (found.count)
        surface_find_sides(opts->surface, found.vertices, found.count, found.sides);
    return found;
}

void creases_score(const judge_opts *opts, samples *set, arena *pool) {
    size_t left_out = 0;
    for (size_t i = 0; i < set->count; i++)
        left_out += set->excluded[i] != EXCLUDED_NOT;
    if (!left_out)
        return;
    uint8_t *excluded = memcpy(ARENA_NEW(pool, uint8_t, set->count), set->excluded, set->count);
    float(*want)[3] = memcpy(arena_new(pool, set->count, sizeof *want), set->want, set->count * sizeof *want);
    const fan_normal *drawn = surface_fans(opts->surface)->at;
    for (size_t i = 0; i < set->count; i++) {
        /* A pinch or a tear may have any normal but none at all, or one that points into the surface. */
        dvec3 got = dvec3_load(set->got[i]), outward = dvec3_load(drawn[i].normal);
        bool inward = dvec3_angle(got, outward) > 90 + drawn[i].spread && !(dvec3_dot(got, dvec3_load(want[i])) > 0);
        if (excluded[i] && excluded[i] != EXCLUDED_MISMATCH && dvec3_is_finite(outward) &&
            (inward || !stats_is_valid(set->got[i]))) {
            excluded[i] = EXCLUDED_NOT;
            dvec3_store(want[i], outward);
        }
    }
    crease_vertices found = find_crease_vertices(opts, pool);
    for (size_t k = 0; k < found.count; k++) {
        uint32_t i = found.vertices[k];
        if (excluded[i] != EXCLUDED_CREASE || !found.sides[k].count)
            continue;
        dvec3 got = dvec3_normalize(dvec3_load(set->got[i])),
              nearest = normal_cone_nearest(found.sides[k].normals, found.sides[k].count, got);
        bool fits_field = set->slack && dvec3_angle(got, dvec3_load(want[i])) <= opts->tolerance + set->slack[i];
        bool fits = fits_field || dvec3_angle(got, nearest) <= opts->tolerance;
        if (!fits_field)
            dvec3_store(want[i], nearest);
        excluded[i] = fits && !too_many_excluded(left_out, set->count - left_out) ? EXCLUDED_CREASE : EXCLUDED_NOT;
    }
    set->excluded = excluded;
    set->want = (const float(*)[3])want;
}

normal_field field_with_creases(const judge_opts *opts, normal_field field, arena *pool) {
    size_t count = draw_vertex_count(opts->draw);
    const uint8_t *excluded = surface_facts_of(opts->surface)->excluded;
    float *slack = ARENA_NEW(pool, float, count);
    for (size_t i = 0; i < count; i++)
        slack[i] = excluded[i] && excluded[i] != EXCLUDED_CREASE ? 90 : field.slack ? field.slack[i] : 0;
    crease_vertices found = find_crease_vertices(opts, pool);
    for (size_t k = 0; k < found.count; k++) {
        uint32_t i = found.vertices[k];
        for (size_t side = 0; side < found.sides[k].count; side++)
            slack[i] = fmaxf(slack[i], (float)dvec3_angle(found.sides[k].normals[side], dvec3_load(field.want[i])));
    }
    return (normal_field){.want = field.want, .slack = slack, .at_rest = field.at_rest};
}
