/* The reference at vertices and at pixels. At a vertex it is the cross product of the position's two derivatives, taken
 * to the world. At a pixel it is the same at the point of the smooth surface that the pixel shows; but where the
 * vertices' normals have been corrected, it is their blend. Relief or a map then turns it, in the tangent frame. */
#include <stdlib.h>

#include "analysis/reference/private.h"

/* What the vertices give that is only summed up. Each has its own place, since they are stored from many threads. */
typedef struct {
    const surface *surface;
    float *fp32_errors; /* 0 where excluded */
    float *areas; /* as shares of those at rest; negative where the surface faces backwards, and 0 where excluded */
} vertex_pass;

static base_point vertex_point(void *context, size_t index) {
    return shape_vertex_point(((vertex_pass *)context)->surface->draw->base, index);
}

static void store_vertex(void *context, size_t index, const base_point *base, const surface_point *point) {
    const vertex_pass *job = context;
    const surface *s = job->surface;
    dvec3 normal = dvec3_scale(point->detailed, draw_instance_side(s->draw, index));
    dvec3_store(s->facts.want[index], dvec3_normalize(dmat3_apply(s->normal_matrix, normal)));
    for (size_t axis = 0; s->along && axis < 2; axis++)
        dvec3_store(s->along[index][axis], point->along[axis]);
    dvec3_store(s->facts.positions[index], point->fp32);
    s->facts.excluded[index] = point->excluded;
    dvec3 area = dvec3_cross(point->along[0], point->along[1]);
    job->areas[index] = point->excluded ? 0 : (float)copysign(dvec3_length(area), dvec3_dot(area, base->n));
    job->fp32_errors[index] = point->excluded ? 0 : (float)dvec3_distance(point->fp32, point->output);
}

/* A twist turns the surface round too, but only a fold squeezes it on the way, by more than the rest is scaled. */
static size_t count_folded(const float *areas, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += isfinite(areas[i]) ? fabs((double)areas[i]) : 0;
    const double least = -FOLDED_AREA * fmin(sum / (double)count, 1);
    size_t folded = 0;
    for (size_t i = 0; i < count; i++)
        folded += areas[i] < 0 && (double)areas[i] > least;
    return folded;
}

static void sum_up_vertices(surface *s, const vertex_pass *job) {
    size_t count = draw_vertex_count(s->draw);
    double squares = 0;
    s->facts.folded = 0;
    for (size_t first = 0; first < count; first += draw_instance_vertices(s->draw))
        s->facts.folded += count_folded(job->areas + first, draw_instance_vertices(s->draw));
    for (size_t i = 0; i < count; i++)
        if (isfinite(job->fp32_errors[i]))
            squares += (double)job->fp32_errors[i] * job->fp32_errors[i];
    s->fp32_error = fmax(s->fp32_error, sqrt(squares / (double)count));
    s->facts.loses_digits = s->fp32_error > LOST_DIGITS_ERROR * s->draw->base->extent;
}

bool surface_evaluate_vertices(surface *s, error *err) {
    size_t count = draw_vertex_count(s->draw);
    vertex_pass job = {s, NEW(float, count), NEW(float, count)};
    bool ok = surface_run_pass(s, &(surface_pass){count, false, vertex_point, store_vertex, .context = &job}, err);
    if (ok)
        sum_up_vertices(s, &job);
    free(job.fp32_errors);
    free(job.areas);
    return ok;
}

static double scale_of(const draw *d) {
    const shape *base = d->base;
    dvec3 reach = dvec3_max(dvec3_scale(base->low, -1), base->high);
    double scale = fmax(base->extent / 2, fmax(reach.x, fmax(reach.y, reach.z)));
    if (d->bindings.position.space == SPACE_OBJECT)
        return scale;
    return scale + dvec3_length(affine_inverse(d->transform).offset);
}

surface *surface_create(const draw *d, const camera *cam, error *err) {
    size_t count = draw_vertex_count(d);
    surface *s = NEW(surface, 1);
    s->draw = d;
    s->cam = *cam;
    s->tracing = TRACE_DEFAULT_OPTS;
    s->to_object = draw_position_to_object(d, cam);
    s->normal_matrix = dmat3_inverse_transpose(d->transform.linear);
    s->scale = scale_of(d);
    s->facts = (surface_facts){.want = memory_new(count, sizeof *s->facts.want),
                               .excluded = NEW(uint8_t, count),
                               .positions = NEW(vec4_array, count)};
    bool ok = surface_trace(s, err);
    if (draw_is_users(d) || s->moved.has_steps || draw_has_normal_map(d))
        s->along = NEW(tangent_pair, count);
    if (ok && surface_evaluate_vertices(s, err))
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
    fans_free(&s->fans);
    triangle_fit_free(&s->facts.stored);
    const surface_facts *facts = &s->facts;
    void *arrays[] = {facts->want,  facts->excluded,        facts->positions,       facts->slack,
                      facts->exact, facts->weights_held[0], facts->weights_held[1], s->along,
                      s->slopes};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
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

/* In object space. */
static dvec3 vertex_tangent(const surface *s, size_t vertex) {
    dvec3 along = dvec3_load(s->along[vertex][0]);
    return dvec3_normalize(s->slopes ? dvec3_add(along, dvec3_load(s->slopes[vertex][0])) : along);
}

corner_frame surface_corner_frame(const surface *s, size_t vertex, dvec3 normal) {
    dmat3 model = s->draw->transform.linear;
    double side = draw_winding_side(s->draw, vertex);
    return (corner_frame){dvec3_normalize(dvec3_reject(dmat3_apply(model, vertex_tangent(s, vertex)), normal)), normal,
                          side * s->draw->base->mesh->vertices[vertex].tangent[3]};
}

corner_frame corner_frame_add(corner_frame sum, corner_frame own, double weight) {
    return (corner_frame){dvec3_add_scaled(sum.tangent, own.tangent, weight),
                          dvec3_add_scaled(sum.normal, own.normal, weight), sum.handedness + weight * own.handedness};
}

dmat3 corner_frame_matrix(corner_frame blend) {
    return mikktspace_frame(blend.normal, blend.tangent, blend.handedness < 0 ? -1 : 1);
}

/* In world space, from the vertices of the sample's triangle. */
static dmat3 blended_frame(const surface *s, const mesh_sample *seen, bool in_world) {
    const double weights[3] = {1.0 - seen->second - seen->third, seen->second, seen->third};
    corner_frame sum = {0};
    for (size_t k = 0; k < 3; k++) {
        uint32_t vertex = s->draw->base->mesh->indices[3 * (size_t)seen->triangle + k];
        dvec3 normal = dvec3_load(s->facts.want[vertex]);
        corner_frame own =
            in_world ? surface_corner_frame(s, vertex, normal)
                     : (corner_frame){vertex_tangent(s, vertex),
                                      dvec3_normalize(dmat3_apply_transposed(s->draw->transform.linear, normal)),
                                      s->draw->base->mesh->vertices[vertex].tangent[3]};
        sum = corner_frame_add(sum, own, weights[k]);
    }
    dmat3 frame = corner_frame_matrix(sum);
    return in_world ? frame : dmat3_mul(s->normal_matrix, frame);
}

static dvec3 blended_normal(const surface *s, const mesh_sample *seen) {
    const uint32_t *corners = &s->draw->base->mesh->indices[3 * (size_t)seen->triangle];
    const dmat3 normals = {dvec3_load(s->facts.want[corners[0]]), dvec3_load(s->facts.want[corners[1]]),
                           dvec3_load(s->facts.want[corners[2]])};
    return dmat3_apply(normals, (dvec3){1.0 - seen->second - seen->third, seen->second, seen->third});
}

typedef struct {
    const surface *surface;
    size_t part;
    const mesh_sample *seen;
    float (*want)[3];
    uint8_t *excluded;
    bool has_detail, engine_frame;
    bool baked_for_mesh; /* a model's map means nothing apart from its vertices' frames */
} pixel_pass;

static base_point sample_point(void *context, size_t index) {
    const pixel_pass *job = context;
    const mesh_sample *seen = &job->seen[index];
    return shape_triangle_point(job->surface->draw->base, seen->triangle, seen->second, seen->third);
}

static void store_sample(void *context, size_t index, const base_point *base, const surface_point *point) {
    const pixel_pass *job = context;
    const surface *s = job->surface;
    const mesh_sample *seen = &job->seen[index];
    dvec3 normal = s->facts.basis ? blended_normal(s, seen)
                                  : dvec3_scale(dmat3_apply(s->normal_matrix, point->detailed),
                                                draw_instance_side(s->draw, base->vertex));
    uint8_t excluded = s->facts.basis && !job->has_detail ? EXCLUDED_NOT : point->excluded;
    if (job->baked_for_mesh) {
        normal = dmat3_apply(blended_frame(s, seen, job->engine_frame), surface_detail(s, job->part, base, point));
    } else if (job->has_detail) {
        dmat3 frame = frame_at(base, point);
        frame = job->engine_frame ? engine_frame(frame, s->draw->transform.linear) : dmat3_mul(s->normal_matrix, frame);
        normal = dmat3_apply(frame, surface_detail(s, job->part, base, point));
    }
    excluded = excluded || dvec3_is_finite(normal) ? excluded : EXCLUDED_SINGULAR;
    const uint32_t *corners = &s->draw->base->mesh->indices[3 * (size_t)job->seen[index].triangle];
    for (int k = 0; k < 3; k++)
        if (s->facts.excluded[corners[k]] == EXCLUDED_MISMATCH)
            excluded = EXCLUDED_MISMATCH;
    dvec3_store(job->want[index], dvec3_normalize(normal));
    job->excluded[index] = excluded;
}

bool surface_at_samples(surface *s, size_t part, const mesh_sample *seen, size_t count, float (*want)[3],
                        uint8_t *excluded, error *err) {
    normal_map map = draw_normal_map(s->draw, part);
    pixel_pass job = {s,
                      part,
                      seen,
                      want,
                      excluded,
                      s->relief.plan || map.image,
                      s->draw->detail.engine_frame && !map.object_space,
                      map.image && !map.object_space && !s->relief.plan &&
                          (!s->draw->base->type->at_uv || s->facts.basis)};
    return surface_run_pass(s, &(surface_pass){count, true, sample_point, store_sample, .context = &job}, err);
}
