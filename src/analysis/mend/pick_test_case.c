#include "analysis/mend/pick_test_case.h"

#include <stdlib.h>

#include "base/measure/pick.h"
#include "draw/uniform_values.h"

/* A draw's samples, as they were judged. */
typedef struct {
    const evaluated_draw *evaluated;
    samples measured;
    const mesh_sample *seen; /* NULL when the samples are the vertices */
    double tolerance;
    double pixel; /* the width of one, where the picture's is 2 */
    bool strict;
} judged_samples;

static size_t part_of(const judged_samples *from, size_t sample) {
    const mesh *geometry = from->evaluated->draw->base->mesh;
    size_t part = 0;
    while (from->seen && part + 1 < geometry->part_count &&
           geometry->parts[part + 1].first_triangle <= from->seen[sample].triangle)
        part++;
    return part;
}

/* The corners' weights at the sample's pixel, and at those to its right and above it. */
static void weigh_quad(const judged_samples *from, const mesh_sample *seen, test_sample *out) {
    dvec3 corners[3], own = {1.0 - seen->second - seen->third, seen->second, seen->third};
    for (size_t k = 0; k < 3; k++) {
        const float *clip = from->evaluated->clip[out->corners[k]];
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

static test_sample test_sample_of(const judged_samples *from, size_t sample) {
    test_sample made = {.got = dvec3_load(from->measured.got[sample]),
                        .want = dvec3_load(from->measured.want[sample]),
                        .allowed = allowed_at(from, sample)};
    for (size_t k = 0; k < 3; k++) {
        made.corners[k] = from->seen
                              ? from->evaluated->draw->base->mesh->indices[3 * (size_t)from->seen[sample].triangle + k]
                              : (uint32_t)sample;
        made.exact[k] = dvec3_load(surface_facts_of(from->evaluated->surface)->want[made.corners[k]]);
    }
    const surface_facts *facts = surface_facts_of(from->evaluated->surface);
    if (!from->seen && !from->strict && facts->weights_held[0]) { /* no small edit does better than stock skinning */
        made.want = dvec3_load(facts->weights_held[1][sample]);
        made.allowed += fmax(0, dvec3_angle(made.want, dvec3_load(facts->weights_held[0][sample])));
    }
    if (!from->seen)
        return made;
    weigh_quad(from, &from->seen[sample], &made);
    const draw *d = from->evaluated->draw;
    dvec3 between = {0};
    for (size_t k = 0; k < 3; k++)
        between = dvec3_add_scaled(between, made.exact[k], made.weights[0][k]);
    if (!draw_has_detail(d)) /* interpolating exact normals is no fault */
        made.allowed += fmax(0, dvec3_angle(between, made.want));
    return made;
}

static void pick_in_part(const judged_samples *from, size_t part, size_t picks[TEST_SAMPLES]) {
    size_t total = from->measured.count;
    bool *eligible = NEW(bool, total), *wrong = NEW(bool, total);
    for (size_t i = 0; i < total; i++) {
        eligible[i] = !isnan(from->measured.angles[i]) && part_of(from, i) == part;
        wrong[i] = from->measured.angles[i] > allowed_at(from, i);
    }
    pick_samples(eligible, wrong, total, picks, TEST_SAMPLES);
    free(eligible);
    free(wrong);
}

bool pick_test_case(const analysis *done, test_case *out) {
    const evaluated_frame *frame = done->run.frame;
    const measured_draw *own = done->measured.draws;
    bool at_pixels = own->pixels.from_fragment_shader;
    if (own->judged_at_pixels && !at_pixels)
        return false;
    const judged_samples from = {.evaluated = frame->draws,
                                 .measured = measured_draw_judgement(own)->set,
                                 .seen = at_pixels ? own->pixels.seen : NULL,
                                 .tolerance = own->opts.tolerance,
                                 .pixel = at_pixels ? 2.0 / frame->spec.width : 0,
                                 .strict = own->opts.strict};
    const stats *figures = &measured_draw_judgement(own)->figures;
    size_t worst = figures->worst, picks[TEST_SAMPLES];
    if (!figures->count)
        return false;
    size_t part = part_of(&from, worst); /* each part has uniforms of its own, so all samples come from one */
    pick_in_part(&from, part, picks);
    if (!at_pixels)
        picks[TEST_SAMPLES - 1] = worst;
    const draw *d = frame->draws->draw;
    *out = (test_case){d,
                       frame->camera,
                       draw_uniforms(d, &frame->camera, part),
                       .tolerance = from.tolerance,
                       .demanded_of = EVERY_EDIT,
                       .needs_unit_length = at_pixels};
    for (size_t k = 0; k < TEST_SAMPLES; k++)
        out->test_samples[k] = test_sample_of(&from, picks[k]);
    return true;
}
