#include "audit/fans.h"

#include <stdlib.h>

#include "mesh/distinct.h"

static size_t number_fans(const model_mesh *part, bool by_normal, uint32_t *ids) {
    size_t width = by_normal ? 6 : 3;
    float *keys = memory_new(part->vertex_count, width * sizeof(float));
    for (size_t i = 0; i < part->vertex_count; i++)
        for (size_t c = 0; c < width; c++) /* adding zero turns -0 into 0 */
            keys[i * width + c] = (c < 3 ? part->positions[i][c] : part->normals[i][c - 3]) + 0.0f;
    size_t count = distinct_rows(keys, part->vertex_count, width * sizeof(float), ids);
    free(keys);
    return count;
}

static void sum_faces(const inspection *job, const fan_set *set) {
    /* In a closed fan each neighbour starts one edge and ends another, so their scrambled numbers cancel. */
    uint32_t *unmatched = NEW(uint32_t, set->count);
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        const inspected_face *face = &job->faces[t];
        uint32_t ids[3], scrambled[3];
        dvec3 p[3];
        inspection_corners(job, t, p);
        for (size_t c = 0; c < 3; c++) {
            ids[c] = set->of_vertex[job->part->indices[3 * t + c]];
            uint32_t mixed = (ids[c] + 1) * 0x9e3779b1u;
            scrambled[c] = (mixed ^ mixed >> 15) * 0x85ebca6bu;
        }
        for (size_t c = 0; c < 3; c++) {
            size_t next = (c + 1) % 3, last = (c + 2) % 3;
            unmatched[ids[c]] += scrambled[next] - scrambled[last];
            if (!(face->area > 0))
                continue;
            fan *round = &set->fans[ids[c]];
            float angle = atan2f(2 * face->area, (float)dvec3_dot(dvec3_sub(p[next], p[c]), dvec3_sub(p[last], p[c])));
            dvec3_store(round->axis, dvec3_add_scaled(dvec3_load(round->axis), dvec3_load(face->normal), angle));
            round->has_sound |= face->sound;
        }
    }
    for (size_t i = 0; i < set->count; i++) {
        dvec3_store(set->fans[i].axis, dvec3_normalize(dvec3_load(set->fans[i].axis)));
        set->fans[i].open = unmatched[i] != 0;
    }
    free(unmatched);
}

static void measure_radii(const inspection *job, const fan_set *set) {
    const uint32_t *indices = job->part->indices;
    size_t corner_count = 3 * job->part->triangle_count;
    /* The longest chord first, and its angle once. */
    for (size_t corner = 0; corner < corner_count; corner++) {
        fan *round = &set->fans[set->of_vertex[indices[corner]]];
        const inspected_face *face = &job->faces[corner / 3];
        float chord = (float)dvec3_distance(dvec3_load(round->axis), dvec3_load(face->normal));
        if (face->area > 0 && !(chord <= round->radius))
            round->radius = chord < 2 ? chord : 2;
    }
    for (size_t i = 0; i < set->count; i++)
        set->fans[i].radius = (float)(2 * DEGREES_PER_RADIAN) * asinf(set->fans[i].radius / 2);
    for (size_t corner = 0; corner < corner_count; corner++) {
        fan *round = &set->fans[set->of_vertex[indices[corner]]];
        for (size_t other = corner - corner % 3, end = other + 3; other < end; other++) {
            float radius = set->fans[set->of_vertex[indices[other]]].radius;
            round->nearby = radius > round->nearby ? radius : round->nearby;
        }
    }
}

fan_set fans_gather(const inspection *job, bool by_normal) {
    fan_set set = {.of_vertex = NEW(uint32_t, job->part->vertex_count)};
    set.count = number_fans(job->part, by_normal, set.of_vertex);
    set.fans = NEW(fan, set.count);
    sum_faces(job, &set);
    measure_radii(job, &set);
    return set;
}

void fans_free(fan_set *set) {
    free(set->of_vertex);
    free(set->fans);
}
