/* The reference at vertices and at pixels. */
#include <stdlib.h>

#include "reference/private.h"

static base_point vertex_point(void *context, size_t index) {
    return shape_vertex_point(((surface *)context)->draw->base, index);
}

/* The fourth value of a position is free until GL fills it, and carries what is summed up afterwards: the twin's
 * error, negated where the surface is folded. */
static void store_vertex(void *context, size_t index, const base_point *base, const surface_point *point) {
    const surface *s = context;
    dvec3_store(s->facts.want[index], dvec3_normalize(dmat3_apply(s->normal_matrix, point->detailed)));
    dvec3_store(s->facts.positions[index], point->twin);
    s->facts.excluded[index] = point->excluded;
    /* A twist turns the surface round too, but only a fold squeezes it on the way. */
    dvec3 area = dvec3_cross(point->along[0], point->along[1]);
    bool folded = dvec3_dot(area, base->n) < 0 && dvec3_dot(area, area) < 0.25;
    float twin_error = point->excluded ? 0 : (float)dvec3_distance(point->twin, point->output);
    s->facts.positions[index][3] = folded ? -twin_error : twin_error;
}

bool surface_survey_vertices(surface *s, error *err) {
    size_t count = draw_vertex_count(s->draw);
    if (!surface_survey(s, &(survey){count, false, vertex_point, store_vertex, s, false}, err))
        return false;
    double squares = 0;
    s->facts.folded = 0;
    for (size_t i = 0; i < count; i++) {
        float summary = s->facts.positions[i][3];
        squares += isfinite(summary) ? (double)summary * summary : 0;
        s->facts.folded += signbit(summary) && !s->facts.excluded[i];
    }
    s->twin_error = fmax(s->twin_error, sqrt(squares / (double)count));
    s->facts.loses_digits = s->twin_error > 2e-6 * s->draw->base->extent;
    return true;
}

static double scale_of(const draw *d) {
    const shape *base = d->base;
    dvec3 reach = dvec3_max(dvec3_scale(base->low, -1), base->high);
    double scale = fmax(base->extent / 2, fmax(reach.x, fmax(reach.y, reach.z)));
    if (d->position.space == SPACE_OBJECT)
        return scale;
    return scale + dvec3_length(affine_inverse(d->transform).offset);
}

surface *surface_create(const draw *d, const camera *lens, error *err) {
    size_t count = draw_vertex_count(d);
    surface *s = NEW(surface, 1);
    s->draw = d;
    s->lens = *lens;
    s->tracing = TRACE_DEFAULT_OPTS;
    s->to_object = draw_position_to_object(d, lens);
    s->normal_matrix = dmat3_inverse_transpose(d->transform.linear);
    s->scale = scale_of(d);
    s->facts = (surface_facts){.want = memory_new(count, sizeof *s->facts.want),
                               .excluded = NEW(uint8_t, count),
                               .positions = NEW(vec4_array, count)};
    if (surface_trace(s, err) && surface_survey_vertices(s, err))
        return s;
    surface_destroy(s);
    return NULL;
}

void surface_destroy(surface *s) {
    if (!s)
        return;
    plan_destroy(s->moved.plan);
    plan_destroy(s->relief.plan);
    traced_free(&s->moved.traced);
    traced_free(&s->relief.traced);
    source_free(&s->gl_source);
    uniforms_free(&s->gl_values);
    free(s->facts.want);
    free(s->facts.excluded);
    free(s->facts.positions);
    free(s);
}

const surface_facts *surface_facts_of(const surface *s) { return &s->facts; }

trace_opts surface_trace_opts(const surface *s) { return s->tracing; }

static dmat3 frame_at(const base_point *base, const surface_point *point) {
    return tangent_frame(surface_point_normal(point), point->along[0], base->w);
}

dvec3 surface_detail(const surface *s, size_t part, const base_point *base, const surface_point *point) {
    if (s->relief.plan)
        return dmat3_apply_transposed(frame_at(base, point), point->detailed);
    normal_map map = draw_normal_map(s->draw, part);
    if (!map.image)
        return (dvec3){0, 0, 1};
    dvec3 mapped = dvec3_normalize(normal_map_decode(&map, normal_map_texel(&map, base->uv)));
    return map.object_space ? dmat3_apply_transposed(frame_at(base, point), mapped) : mapped;
}

typedef struct {
    const surface *surface;
    size_t part;
    const mesh_sample *seen;
    float (*want)[3];
    uint8_t *excluded;
    bool has_detail, engine_frame;
} pixel_survey;

static base_point sample_point(void *context, size_t index) {
    const pixel_survey *job = context;
    const mesh_sample *seen = &job->seen[index];
    return shape_triangle_point(job->surface->draw->base, seen->triangle, seen->second, seen->third);
}

static void store_sample(void *context, size_t index, const base_point *base, const surface_point *point) {
    const pixel_survey *job = context;
    const surface *s = job->surface;
    dvec3 normal = dmat3_apply(s->normal_matrix, point->detailed);
    uint8_t excluded = point->excluded;
    if (job->has_detail) {
        dmat3 frame = frame_at(base, point);
        frame = job->engine_frame ? engine_frame(frame, s->draw->transform.linear) : dmat3_mul(s->normal_matrix, frame);
        normal = dmat3_apply(frame, surface_detail(s, job->part, base, point));
        excluded = excluded || dvec3_is_finite(normal) ? excluded : EXCLUDED_SINGULAR;
    }
    const uint32_t *corners = &s->draw->base->mesh->indices[3 * (size_t)job->seen[index].triangle];
    for (int k = 0; k < 3; k++)
        excluded = s->facts.excluded[corners[k]] == EXCLUDED_MISMATCH ? EXCLUDED_MISMATCH : excluded;
    dvec3_store(job->want[index], dvec3_normalize(normal));
    job->excluded[index] = excluded;
}

bool surface_at_samples(surface *s, size_t part, const mesh_sample *seen, size_t count, float (*want)[3],
                        uint8_t *excluded, error *err) {
    normal_map map = draw_normal_map(s->draw, part);
    pixel_survey job = {
        s, part, seen, want, excluded, s->relief.plan || map.image, s->draw->detail.engine_frame && !map.object_space};
    return surface_survey(s, &(survey){count, true, sample_point, store_sample, &job, false}, err);
}
