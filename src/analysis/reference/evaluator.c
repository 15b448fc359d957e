/* Evaluating the traced shaders at points of the shape. The points go through the tape a batch of lanes at a time, each
 * input with its value and its rates along t and b, and come out as positions with their two derivatives. In the
 * fall-back those are then replaced by what GL computes. Last, they are taken to object space and corrected. */
#include <stdlib.h>

#include "analysis/reference/private.h"

surface_evaluator surface_evaluator_open(surface *s) {
    return (surface_evaluator){s, s->moved.plan ? evaluator_create(s->moved.plan) : NULL,
                               s->relief.plan ? evaluator_create(s->relief.plan) : NULL, false};
}

void surface_evaluator_close(surface_evaluator *p) {
    evaluator_destroy(p->moved);
    evaluator_destroy(p->relief);
}

static double field_of(const base_point *point, size_t offset) {
    return *(const double *)((const char *)point + offset);
}

static void fill_held_inputs(const draw *d, const traced *from, evaluator *e, const base_point *deciders,
                             size_t count) {
    for (const held_input *held = from->held.items; held < from->held.items + from->held.count; held++) {
        lanes *input = evaluator_input(e, held->input);
        for (size_t lane = 0; lane < LANES && e->plan->input_used[held->input]; lane++)
            input->fp32[lane] = traced_held_value(d, held, deciders[lane < count ? lane : 0].vertex);
    }
}

void surface_fill_inputs(const draw *d, const traced *from, evaluator *e, const base_point *points,
                         const base_point *deciders, size_t count) {
    fill_held_inputs(d, from, e, deciders, count);
#define AT(member) offsetof(base_point, member)
    static const struct {
        size_t first, count, value, along_t, along_b;
    } groups[] = {{INPUT_POSITION, 3, AT(p), AT(t), AT(b)},
                  {INPUT_NORMAL, 3, AT(n), AT(rate.n[0]), AT(rate.n[1])},
                  {INPUT_UV, 2, AT(uv), AT(rate.uv[0]), AT(rate.uv[1])},
                  {INPUT_TANGENT, 3, AT(t), AT(rate.t[0]), AT(rate.t[1])},
                  /* The tape knows that the rest have no slopes, and reads only their twins. */
                  {INPUT_HANDEDNESS, 1, AT(w), 0, 0},
                  {INPUT_NORMAL_ALONG_T, 6, AT(rate.n), 0, 0},
                  {INPUT_UV_ALONG_T, 4, AT(rate.uv), 0, 0},
                  {INPUT_TANGENT_ALONG_T, 6, AT(rate.t), 0, 0}};
    for (size_t g = 0; g < COUNT_OF(groups); g++) {
        for (size_t k = 0; k < groups[g].count; k++) {
            lanes *input = evaluator_input(e, groups[g].first + k);
            size_t shift = k * sizeof(double), used = e->plan->input_used[groups[g].first + k] ? LANES : 0;
            for (size_t lane = 0; lane < used; lane++) {
                size_t i = lane < count ? lane : 0;
                input->fp32[lane].f = (float)field_of(&deciders[i], groups[g].value + shift);
                input->value[lane] = field_of(&points[i], groups[g].value + shift);
                input->slope[0][lane] = field_of(&points[i], groups[g].along_t + shift);
                input->slope[1][lane] = field_of(&points[i], groups[g].along_b + shift);
            }
        }
    }
}

static void run_batch(const surface_evaluator *p, traced_stage *f, evaluator *e, const base_point *points,
                      const base_point *deciders, size_t count, surface_point *out) {
    surface_fill_inputs(p->surface->draw, &f->traced, e, points, deciders, count);
    evaluator_run(e, KINK_DOUBT * p->surface->scale);
    bool uses_uv = f->plan->input_used[INPUT_UV] || f->plan->input_used[INPUT_UV + 1];
    for (size_t i = 0; i < count; i++) {
        out[i].doubtful |= (e->flags[i] & LANE_NEAR_DISCONTINUITY) || (points[i].pole && uses_uv);
        if (e->flags[i] & LANE_NO_DERIVATIVE)
            f->no_derivative_line = e->no_derivative_line;
        if (evaluator_output(e, 3)->fp32[i].u)
            f->overflowed = true;
    }
}

static void read_positions(const evaluator *e, size_t count, surface_point *out) {
    const lanes *x = evaluator_output(e, 0), *y = evaluator_output(e, 1), *z = evaluator_output(e, 2);
    for (size_t i = 0; i < count; i++) {
        out[i].output = (dvec3){x->value[i], y->value[i], z->value[i]};
        out[i].fp32 = (dvec3){x->fp32[i].f, y->fp32[i].f, z->fp32[i].f};
        for (int axis = 0; axis < 2; axis++)
            out[i].along[axis] = (dvec3){x->slope[axis][i], y->slope[axis][i], z->slope[axis][i]};
    }
}

static void read_heights(const evaluator *e, size_t count, surface_point *out) {
    const lanes *height = evaluator_output(e, 0);
    for (size_t i = 0; i < count; i++) {
        out[i].height = height->value[i];
        out[i].slope[0] = height->slope[0][i];
        out[i].slope[1] = height->slope[1][i];
    }
}

static void run_on_gl(surface *s, const base_point *points, size_t count, surface_point *out) {
    vertex_arrays arrays = vertex_arrays_at(points, count);
    vec4_array *results = NEW(vec4_array, 3 * count);
    const feedback_outputs wanted = {{"normaMoved", "normaAlongT", "normaAlongB"},
                                     {results, results + count, results + 2 * count}};
    if (!s->gl_error.kind)
        draw_run_source(s->draw, s->gl, &s->gl_source, &arrays, &s->gl_values, &wanted, &s->gl_error);
    for (size_t i = 0; i < count; i++) {
        out[i].output = out[i].fp32 = dvec3_load(results[i]);
        out[i].along[0] = dvec3_load(results[count + i]);
        out[i].along[1] = dvec3_load(results[2 * count + i]);
    }
    free(results);
    vertex_arrays_free(s->gl, &arrays);
}

/* Near a vertex, the surface follows what the mesh has added there. */
static void apply_correction(const surface *s, const base_point *point, surface_point *found) {
    base_point centre = shape_vertex_point(s->draw->base, point->vertex);
    dvec3 slopes[2], away = dvec3_sub(point->p, centre.p);
    for (size_t axis = 0; axis < 2; axis++) {
        slopes[axis] = dvec3_load(s->slopes[point->vertex][axis]);
        found->q = dvec3_add_scaled(found->q, slopes[axis], dvec3_dot(away, axis ? centre.b : centre.t));
        if (s->facts.basis != BASIS_HYBRID) { /* the exact derivatives are not to be trusted off the vertex */
            slopes[axis] = dvec3_add(slopes[axis], dvec3_load(s->along[point->vertex][axis]));
            found->along[axis] = (dvec3){0};
            found->doubtful = false;
        }
    }
    for (size_t axis = 0; axis < 2; axis++) {
        dvec3 way = axis ? point->b : point->t;
        found->along[axis] = dvec3_add_scaled(dvec3_add_scaled(found->along[axis], slopes[0], dvec3_dot(way, centre.t)),
                                              slopes[1], dvec3_dot(way, centre.b));
    }
}

void surface_evaluator_run(surface_evaluator *p, const base_point *points, const base_point *deciders, size_t count,
                           bool with_relief, surface_point *out) {
    surface *s = p->surface;
    for (size_t first = 0; first < count; first += LANES) {
        size_t lanes_used = count - first < LANES ? count - first : LANES;
        for (size_t i = first; i < first + lanes_used; i++)
            out[i] = (surface_point){.along = {points[i].t, points[i].b}, .output = points[i].p, .fp32 = points[i].p};
        if (p->moved) {
            run_batch(p, &s->moved, p->moved, points + first, deciders + first, lanes_used, out + first);
            read_positions(p->moved, lanes_used, out + first);
        }
        if (p->relief && with_relief) {
            run_batch(p, &s->relief, p->relief, points + first, deciders + first, lanes_used, out + first);
            read_heights(p->relief, lanes_used, out + first);
        }
    }
    if (s->facts.on_gl && p->moved && count)
        run_on_gl(s, deciders, count, out);
    bool in_object_space = s->draw->bindings.position.space == SPACE_OBJECT;
    for (size_t i = 0; i < count; i++) {
        out[i].q = in_object_space ? out[i].output : affine_apply(s->to_object, out[i].output);
        for (int axis = 0; axis < 2 && !in_object_space; axis++)
            out[i].along[axis] = dmat3_apply(s->to_object.linear, out[i].along[axis]);
        if (s->slopes && !p->uncorrected)
            apply_correction(s, &points[i], &out[i]);
    }
}

void surface_evaluate_roughly(surface *s, const base_point *points, size_t count, bool with_relief,
                              surface_point *out) {
    surface_evaluator p = surface_evaluator_open(s);
    surface_evaluator_run(&p, points, points, count, with_relief, out);
    surface_evaluator_close(&p);
}
