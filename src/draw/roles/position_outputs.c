#include "draw/roles/position_outputs.h"

#include <stdlib.h>

#include "base/thresholds/roles.h"

/* Three steps from each site's first corner: along its two edges, and off its face. */
typedef struct {
    dvec3 in_clip, in_output;
} site_step;

static void take_steps(const pipeline *p, const sampling *s, const ref output[3], site_step *steps) {
    const ref *clip = p->clip;
    const ref refs[] = {clip[0], clip[1], clip[2], clip[3], output[0], output[1], output[2]};
    vertex_query *queries = NEW(vertex_query, 4 * s->count);
    for (size_t i = 0; i < 4 * s->count; i++) {
        const site_on_mesh *at = &s->sites[i / 4];
        queries[i].at = site_corner(at, i % 4 % 3);
        if (i % 4 < 3 || !s->position)
            continue;
        const double size = dvec3_distance(stream_vector(s->position, site_corner(at, 0)),
                                           stream_vector(s->position, site_corner(at, 1)));
        queries[i] = (vertex_query){queries[i].at, s->position, at->corners[0],
                                    dvec3_scale(sampling_rest_face(s, s->position, i / 4), size)};
    }
    float *values = pipeline_at_vertices(p, refs, COUNT_OF(refs), queries, 4 * s->count);
    for (size_t i = 0; i < 3 * s->count; i++) {
        const float *from = values + COUNT_OF(refs) * (i / 3 * 4), *to = from + COUNT_OF(refs) * (1 + i % 3);
        steps[i] = (site_step){dvec3_sub(clip_coordinates(to, s->perspective), clip_coordinates(from, s->perspective)),
                               dvec3_sub(dvec3_load(to + 4), dvec3_load(from + 4))};
    }
    free(values);
    free(queries);
}

/* By least squares. */
static dmat3 fit_to_clip(const site_step *steps, size_t count) {
    dmat3 spread = {0}, together = {0};
    for (const site_step *step = steps; step < steps + count; step++) {
        if (!dvec3_is_finite(step->in_output) || !dvec3_is_finite(step->in_clip))
            continue;
        spread = dmat3_add_outer_product(spread, step->in_output, step->in_output);
        together = dmat3_add_outer_product(together, step->in_clip, step->in_output);
    }
    const dmat3 to_clip = dmat3_mul(together, dmat3_inverse_transpose(spread));
    double miss = 0, size = 0;
    for (const site_step *step = steps; step < steps + count; step++) {
        if (!dvec3_is_finite(step->in_output) || !dvec3_is_finite(step->in_clip))
            continue;
        miss += dvec3_distance(dmat3_apply(to_clip, step->in_output), step->in_clip);
        size += dvec3_length(step->in_clip);
    }
    return miss < LINEAR_IMAGE_MISS * size ? to_clip : dmat3_scale(to_clip, NAN);
}

dmat3 position_output_to_clip(const pipeline *p, const sampling *s, const ref output[3]) {
    site_step *steps = NEW(site_step, 3 * s->count);
    take_steps(p, s, output, steps);
    const dmat3 to_clip = fit_to_clip(steps, 3 * s->count);
    free(steps);
    return to_clip;
}
