/* A fan's normal and spread take two passes over the triangles, and no lists: the first adds each face to the sums at
 * its three points, and the second measures each face against the means. Whether a fan closes is found in the first
 * pass too. Going round an inner point, every neighbour is left once and reached once, so the hashes of the neighbours
 * left, less those of the neighbours reached, come to zero. */
#include "geometry/mesh/fans.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "geometry/mesh/face_normals.h"

/* A triangle with less than this share of its fan's area is left out of the spread. Above it real small faces are
 * missed; below it normals that are mostly rounding widen the fan. */
#define SLIVER 1e-4

/* A counting sort. The counts are kept two places on, so that filling each list moves its start into place. */
fan_corners fans_list_corners(const uint32_t *indices, size_t triangle_count, const uint32_t *welds,
                              size_t point_count) {
    fan_corners lists = {NEW(uint32_t, point_count + 2), NEW(uint32_t, 3 * triangle_count)};
    for (size_t triangle = 0; triangle < triangle_count; triangle++)
        if (!fans_leave_out(indices, triangle, welds))
            for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
                lists.first[welds[indices[corner]] + 2]++;
    for (size_t point = 0; point < point_count; point++)
        lists.first[point + 2] += lists.first[point + 1];
    for (size_t triangle = 0; triangle < triangle_count; triangle++)
        if (!fans_leave_out(indices, triangle, welds))
            for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
                lists.corners[lists.first[welds[indices[corner]] + 1]++] = (uint32_t)corner;
    return lists;
}

typedef struct {
    dvec3 sum;
    double area, least_cosine;
    uint64_t balance; /* of the neighbours' hashes */
} face_sums;

static uint64_t hash_of(uint64_t weld_number) { return (weld_number + 1) * (weld_number + 1) * (weld_number + 1); }

fans fans_find(const indexed_triangles *triangles, dmat3 transform, uint32_t *welds) {
    fans found = {.at = NEW(fan_normal, triangles->vertex_count), .welds = welds};
    face_sums *sums = NEW(face_sums, triangles->vertex_count);
    for (size_t triangle = 0; triangle < triangles->triangle_count; triangle++) {
        const uint32_t *corners = triangles->indices + 3 * triangle;
        dvec3 face = face_area_vector(face_edges_of(triangles, triangle, &transform));
        double area = dvec3_length(face);
        for (size_t k = 0; k < 3 && isfinite(area); k++) {
            face_sums *own = &sums[welds[corners[k]]];
            own->sum = dvec3_add(own->sum, face);
            own->area += area;
            own->balance += hash_of(welds[corners[(k + 1) % 3]]) - hash_of(welds[corners[(k + 2) % 3]]);
        }
    }
    for (size_t i = 0; i < triangles->vertex_count; i++) {
        sums[i].sum = dvec3_normalize(sums[i].sum);
        sums[i].least_cosine = 1;
    }
    for (size_t triangle = 0; triangle < triangles->triangle_count; triangle++) {
        const uint32_t *corners = triangles->indices + 3 * triangle;
        dvec3 face = face_area_vector(face_edges_of(triangles, triangle, &transform));
        double area = dvec3_length(face);
        for (size_t k = 0; k < 3; k++) {
            face_sums *own = &sums[welds[corners[k]]];
            if (area > SLIVER * own->area)
                own->least_cosine = fmin(own->least_cosine, dvec3_dot(face, own->sum) / area);
        }
    }
    for (size_t i = 0; i < triangles->vertex_count; i++) {
        const face_sums *own = &sums[welds[i]];
        found.at[i] = (fan_normal){.spread = (float)(DEGREES_PER_RADIAN * acos(fmax(own->least_cosine, -1))),
                                   .border = own->balance};
        dvec3_store(found.at[i].normal, own->sum);
        found.any_closed |= !found.at[i].border && own->area > 0;
    }
    free(sums);
    return found;
}

void fans_free(fans *found) {
    free(found->at);
    free(found->welds);
    *found = (fans){0};
}

float *fans_bend(const mesh *geometry, const uint32_t *welds, const float *normals, size_t stride) {
    double *chords = NEW(double, geometry->vertex_count); /* squared */
    for (size_t corner = 0; corner < 3 * geometry->triangle_count; corner++) {
        uint32_t from = geometry->indices[corner], to = geometry->indices[corner_next(corner)];
        dvec3 turn = dvec3_sub(dvec3_load(normals + from * stride), dvec3_load(normals + to * stride));
        double chord = dvec3_dot(turn, turn);
        if (chord > chords[welds[from]])
            chords[welds[from]] = chord;
        if (chord > chords[welds[to]])
            chords[welds[to]] = chord;
    }
    float *bend = NEW(float, geometry->vertex_count);
    for (size_t i = 0; i < geometry->vertex_count; i++)
        bend[i] = (float)(2 * DEGREES_PER_RADIAN * asin(fmin(sqrt(chords[welds[i]]) / 2, 1)));
    free(chords);
    return bend;
}

void fans_grow(const mesh *geometry, const uint32_t *welds, float *values) {
    float *reached = NEW(float, geometry->vertex_count);
    for (const uint32_t *corners = geometry->indices; corners < geometry->indices + 3 * geometry->triangle_count;
         corners += 3) {
        float greatest = fmaxf(values[corners[0]], fmaxf(values[corners[1]], values[corners[2]]));
        for (size_t k = 0; k < 3; k++)
            reached[welds[corners[k]]] = fmaxf(reached[welds[corners[k]]], greatest);
    }
    for (size_t i = 0; i < geometry->vertex_count; i++)
        values[i] = fmaxf(values[i], reached[welds[i]]);
    free(reached);
}

void fans_average(const mesh *geometry, const uint32_t *welds, int passes, float (*vectors)[3]) {
    struct {
        dvec3 sum;
        double count;
    } *points = memory_new(geometry->vertex_count, sizeof *points);
    for (int pass = 0; pass < passes; pass++) {
        memset(points, 0, geometry->vertex_count * sizeof *points);
        for (const uint32_t *corners = geometry->indices; corners < geometry->indices + 3 * geometry->triangle_count;
             corners += 3) {
            dvec3 sum = {0};
            for (size_t k = 0; k < 3; k++)
                sum = dvec3_add(sum, dvec3_load(vectors[corners[k]]));
            for (size_t k = 0; k < 3; k++) {
                points[welds[corners[k]]].sum = dvec3_add(points[welds[corners[k]]].sum, sum);
                points[welds[corners[k]]].count += 3;
            }
        }
        for (size_t i = 0; i < geometry->vertex_count; i++)
            if (points[welds[i]].count > 0)
                dvec3_store(vectors[i], dvec3_scale(points[welds[i]].sum, 1 / points[welds[i]].count));
    }
    free(points);
}
