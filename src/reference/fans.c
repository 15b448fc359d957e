#include "reference/fans.h"

#include <stdlib.h>

#include "base/memory.h"
#include "mesh/distinct.h"

/* A triangle with less than this share of its fan's area has a normal that is mostly rounding. */
#define SLIVER 1e-4

typedef struct {
    int32_t place[3], normal[3];
    uint32_t instance;
} fan_key;

static uint32_t *weld(const shape *base, const float *positions, size_t stride, bool across_edges) {
    const double off_round_numbers = 0.3183;
    size_t count = base->mesh->vertex_count;
    float reach = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < 3; k++)
            reach = fabsf(positions[i * stride + k]) > reach && isfinite(positions[i * stride + k])
                        ? fabsf(positions[i * stride + k])
                        : reach;
    double cells = reach > 0 ? 2e5 / reach : 0; /* each some forty roundings wide */
    fan_key *keys = NEW(fan_key, count);
    for (size_t i = 0; i < count; i++) {
        keys[i].instance = (uint32_t)(i / base->instance_vertices);
        for (size_t k = 0; k < 3; k++) {
            float place = positions[i * stride + k];
            keys[i].place[k] = isfinite(place) ? (int32_t)((place + reach) * cells + off_round_numbers) : -1;
            keys[i].normal[k] =
                across_edges ? 0 : (int32_t)((base->mesh->vertices[i].normal[k] + 1) * 100 + off_round_numbers);
        }
    }
    uint32_t *welds = NEW(uint32_t, count);
    distinct_rows(keys, count, sizeof *keys, welds);
    free(keys);
    return welds;
}

typedef struct {
    dvec3 sum;
    double area, least_cosine;
    uint64_t balance; /* round an inner vertex every neighbour is left once and reached once, so their hashes cancel */
} face_sums;

static uint64_t hash_of(uint64_t weld_number) { return (weld_number + 1) * (weld_number + 1) * (weld_number + 1); }

static dvec3 area_vector(const uint32_t *corners, const float *positions, size_t stride, dmat3 linear) {
    dvec3 first = dvec3_load(positions + corners[0] * stride);
    return dvec3_cross(dmat3_apply(linear, dvec3_sub(dvec3_load(positions + corners[1] * stride), first)),
                       dmat3_apply(linear, dvec3_sub(dvec3_load(positions + corners[2] * stride), first)));
}

fans fans_find(const shape *base, const float *positions, size_t stride, affine transform, bool across_edges) {
    const mesh *geometry = base->mesh;
    const uint32_t *end = geometry->indices + 3 * geometry->triangle_count;
    fans found = {NEW(drawn_fan, geometry->vertex_count), weld(base, positions, stride, across_edges)};
    face_sums *sums = NEW(face_sums, geometry->vertex_count);
    for (const uint32_t *corners = geometry->indices; corners < end; corners += 3) {
        dvec3 face = area_vector(corners, positions, stride, transform.linear);
        double area = dvec3_length(face);
        for (size_t k = 0; k < 3 && isfinite(area); k++) {
            face_sums *own = &sums[found.welds[corners[k]]];
            own->sum = dvec3_add(own->sum, face);
            own->area += area;
            own->balance += hash_of(found.welds[corners[(k + 1) % 3]]) - hash_of(found.welds[corners[(k + 2) % 3]]);
        }
    }
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        sums[i].sum = dvec3_normalize(sums[i].sum);
        sums[i].least_cosine = 1;
    }
    for (const uint32_t *corners = geometry->indices; corners < end; corners += 3) {
        dvec3 face = area_vector(corners, positions, stride, transform.linear);
        double area = dvec3_length(face);
        for (size_t k = 0; k < 3; k++) {
            face_sums *own = &sums[found.welds[corners[k]]];
            if (area > SLIVER * own->area)
                own->least_cosine = fmin(own->least_cosine, dvec3_dot(face, own->sum) / area);
        }
    }
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        const face_sums *own = &sums[found.welds[i]];
        found.at[i] = (drawn_fan){.spread = (float)(DEGREES_PER_RADIAN * acos(fmax(own->least_cosine, -1))),
                                  .border = own->balance};
        dvec3_store(found.at[i].normal, own->sum);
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
        uint32_t from = geometry->indices[corner], to = geometry->indices[corner % 3 == 2 ? corner - 2 : corner + 1];
        dvec3 turn = dvec3_sub(dvec3_load(normals + from * stride), dvec3_load(normals + to * stride));
        double chord = dvec3_dot(turn, turn);
        chords[welds[from]] = chord > chords[welds[from]] ? chord : chords[welds[from]];
        chords[welds[to]] = chord > chords[welds[to]] ? chord : chords[welds[to]];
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
