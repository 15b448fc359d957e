#include "check/exhibits.h"

#include <stdlib.h>

#include "draw/values.h"

static size_t part_of(const judged_samples *from, size_t sample) {
    const mesh *geometry = from->actor->draw->base->mesh;
    size_t part = 0;
    while (from->seen && part + 1 < geometry->part_count &&
           geometry->parts[part + 1].first_triangle <= from->seen[sample].triangle)
        part++;
    return part;
}

/* The corners' weights at the sample's pixel, and at those to its right and above it. */
static void weigh_quad(const judged_samples *from, const mesh_sample *seen, specimen *out) {
    dvec3 corners[3], own = {1.0 - seen->second - seen->third, seen->second, seen->third};
    for (size_t k = 0; k < 3; k++) {
        const float *clip = from->actor->clip[out->corners[k]];
        corners[k] = (dvec3){clip[0], clip[1], clip[3]};
    }
    const dmat3 to_screen = {corners[0], corners[1], corners[2]}, back = dmat3_inverse_transpose(to_screen);
    dvec3 at = dmat3_apply(to_screen, own);
    for (int i = 0; i < 4; i++) {
        dvec3 ray = {at.x / at.z + (i & 1 ? from->pixel : 0), at.y / at.z + (i & 2 ? from->pixel : 0), 1};
        dvec3 weights = dmat3_apply_transposed(back, ray);
        dvec3_store(out->weights[i], i ? dvec3_scale(weights, 1 / (weights.x + weights.y + weights.z)) : own);
    }
}

static double allowed_at(const judged_samples *from, size_t sample) {
    return from->tolerance + (from->measured.slack ? from->measured.slack[sample] : 0);
}

static specimen specimen_of(const judged_samples *from, size_t sample) {
    specimen made = {.got = dvec3_load(from->measured.got[sample]),
                     .want = dvec3_load(from->measured.want[sample]),
                     .allowed = allowed_at(from, sample)};
    for (size_t k = 0; k < 3; k++) {
        made.corners[k] = from->seen
                              ? from->actor->draw->base->mesh->indices[3 * (size_t)from->seen[sample].triangle + k]
                              : (uint32_t)sample;
        made.exact[k] = dvec3_load(surface_facts_of(from->actor->surface)->want[made.corners[k]]);
    }
    const surface_facts *facts = surface_facts_of(from->actor->surface);
    if (!from->seen && !from->strict && facts->weights_held[0]) { /* no small edit does better than stock skinning */
        made.want = dvec3_load(facts->weights_held[1][sample]);
        made.allowed += fmax(0, dvec3_angle(made.want, dvec3_load(facts->weights_held[0][sample])));
    }
    if (!from->seen)
        return made;
    weigh_quad(from, &from->seen[sample], &made);
    const draw *d = from->actor->draw;
    dvec3 between = {0};
    for (size_t k = 0; k < 3; k++)
        between = dvec3_add_scaled(between, made.exact[k], made.weights[0][k]);
    if (!d->detail.relief && !draw_has_normal_map(d)) /* interpolating exact normals is no fault */
        made.allowed += fmax(0, dvec3_angle(between, made.want));
    return made;
}

bool exhibit_pick(const judged_samples *from, exhibit *out) {
    const float *angles = from->measured.angles;
    size_t total = from->measured.count, worst = total;
    for (size_t i = 0; i < total; i++)
        worst = !isnan(angles[i]) && (worst == total || angles[i] > angles[worst]) ? i : worst;
    if (worst == total)
        return false;

    /* Each part has uniforms of its own, so all come from one. */
    size_t part = part_of(from, worst), counts[2] = {0}, *lists[2] = {NEW(size_t, total), NEW(size_t, total)};
    for (size_t i = 0; i < total; i++)
        for (size_t list = 0; list < 2; list++)
            if ((list ? !isnan(angles[i]) : angles[i] > allowed_at(from, i)) && part_of(from, i) == part)
                lists[list][counts[list]++] = i;
    const draw *d = from->actor->draw;
    *out = (exhibit){d, *from->lens, draw_uniforms(d, from->lens, part), .tolerance = from->tolerance,
                     .needs_unit_length = from->seen};
    for (size_t k = 0; k < SPECIMENS; k++) {
        /* The golden ratio spreads any first few evenly, and never falls into step with a grid's rows. */
        size_t list = counts[0] ? k % 2 : 1;
        double place = fmod(0.37 + 0.6180339887498949 * (double)k, 1);
        out->specimens[k] = specimen_of(
            from, k + 1 == SPECIMENS && !from->seen ? worst : lists[list][(size_t)(place * (double)counts[list])]);
    }
    free(lists[0]);
    free(lists[1]);
    return true;
}
