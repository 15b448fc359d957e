/* The reference for a shader that moves each vertex by data of its own: weights, morph targets, its index.
 *
 * The tape differentiates with that data held. So each neighbour is evaluated with the centre's data, and what that
 * leaves of its true position is the data's doing. The slope of the remainder is fitted over the neighbours, and added.
 */
#include <stdlib.h>
#include <string.h>

#include "analysis/reference/private.h"
#include "analysis/reference/skin_inputs.h"
#include "base/parallel.h"

typedef struct {
    uint32_t centre, neighbour;
} spoke;

typedef struct {
    surface *surface;
    plan *plan;
    LIST(spoke) spokes;
    const bool *from_centre; /* for each held input */
    float (*placed)[3];      /* for each spoke: the neighbour, with those inputs from the centre */
} spoke_evaluation;

static bool differ(const surface *s, spoke between) {
    const traced *from = &s->moved.traced;
    for (const held_input *held = from->held.items; held < from->held.items + from->held.count; held++)
        if (s->moved.plan->input_used[held->input] &&
            traced_held_value(s->draw, held, between.centre).u != traced_held_value(s->draw, held, between.neighbour).u)
            return true;
    return false;
}

/* Calls `visit` with each neighbour of each vertex, once. */
static void visit_spokes(const surface *s, const bool *borders, void (*visit)(void *context, spoke between),
                         void *context) {
    const mesh *geometry = s->draw->base->mesh;
    for (size_t corner = 0; corner < 3 * geometry->triangle_count; corner++) {
        const uint32_t *corners = geometry->indices + corner - corner % 3, centre = geometry->indices[corner];
        for (size_t step = 1; step <= (borders[centre] ? 2u : 1u); step++)
            visit(context, (spoke){centre, corners[(corner + step) % 3]});
    }
}

static void keep_if_changed(void *context, spoke between) {
    spoke_evaluation *job = context;
    if (differ(job->surface, between))
        LIST_ADD(job->spokes, between);
}

static void place_neighbours(void *context, size_t begin, size_t end) {
    const spoke_evaluation *job = context;
    const draw *d = job->surface->draw;
    const traced *from = &job->surface->moved.traced;
    evaluator *e = evaluator_create(job->plan);
    for (size_t first = begin; first < end; first += LANES) {
        const spoke *spokes = job->spokes.items + first;
        size_t count = end - first < LANES ? end - first : LANES;
        for (size_t input = 0; input < INPUT_RATES; input++)
            for (size_t lane = 0; lane < LANES && job->plan->input_used[input]; lane++)
                evaluator_input(e, input)->fp32[lane].f =
                    ((const float *)&d->base->mesh->vertices[spokes[lane < count ? lane : 0].neighbour])[input];
        for (size_t i = 0; i < from->held.count; i++) {
            const held_input *held = &from->held.items[i];
            for (size_t lane = 0; lane < LANES && job->plan->input_used[held->input]; lane++) {
                const spoke *own = &spokes[lane < count ? lane : 0];
                evaluator_input(e, held->input)->fp32[lane] =
                    traced_held_value(d, held, job->from_centre[i] ? own->centre : own->neighbour);
            }
        }
        evaluator_run(e, 0);
        for (size_t lane = 0; lane < count; lane++)
            for (size_t k = 0; k < 3; k++)
                job->placed[first + lane][k] = evaluator_output(e, k)->fp32[lane].f;
    }
    evaluator_destroy(e);
}

/* To free(). */
static float (*place_spokes(spoke_evaluation *job, const bool *from_centre))[3] {
    job->from_centre = from_centre;
    job->placed = memory_new(job->spokes.count, sizeof *job->placed);
    parallel_for(job->spokes.count, 64 * (size_t)LANES, place_neighbours, job);
    return job->placed;
}

/* Least squares over each welded vertex's spokes, all taken as of unit length. */
typedef struct {
    const surface *surface;
    const uint32_t *welds;
    dmat3 *moments;
} slope_fit;

static dvec3 spoke_vector(const surface *s, spoke between) {
    const mesh_vertex *vertices = s->draw->base->mesh->vertices;
    return dvec3_reject(
        dvec3_sub(dvec3_load(vertices[between.neighbour].position), dvec3_load(vertices[between.centre].position)),
        dvec3_load(vertices[between.centre].normal));
}

static void add_if_finite(dmat3 *sum, dvec3 a, dvec3 b, double weight) {
    if (isfinite(weight) && dvec3_is_finite(a))
        *sum = dmat3_add_outer_product(*sum, a, dvec3_scale(b, weight));
}

static void add_moment(void *context, spoke between) {
    const slope_fit *fit = context;
    dvec3 along = spoke_vector(fit->surface, between);
    add_if_finite(&fit->moments[fit->welds[between.centre]], along, along, 1 / dvec3_dot(along, along));
}

typedef struct {
    const slope_fit *fit;
    const dmat3 *sums;
    tangent_pair *slopes;
} slope_solution;

static void solve_slopes(void *context, size_t begin, size_t end) {
    const slope_solution *job = context;
    for (size_t i = begin; i < end; i++) {
        const base_point at = shape_vertex_point(job->fit->surface->draw->base, i);
        dmat3 moment = job->fit->moments[job->fit->welds[i]];
        add_if_finite(&moment, at.n, at.n, 1); /* the spokes say nothing across the surface */
        const dmat3 gradient = dmat3_mul(job->sums[job->fit->welds[i]], dmat3_inverse_transpose(moment));
        if (dmat3_determinant(moment) > LEAST_FIT_DETERMINANT) {
            dvec3_store(job->slopes[i][0], dmat3_apply(gradient, at.t));
            dvec3_store(job->slopes[i][1], dmat3_apply(gradient, at.b));
        }
    }
}

/* The slopes of `ends` less `starts`, which have a point for each spoke. To free(). */
static tangent_pair *fit_slopes(const slope_fit *fit, const spoke_evaluation *job, const float (*starts)[3],
                                const float (*ends)[3]) {
    const surface *s = fit->surface;
    size_t count = draw_vertex_count(s->draw);
    dmat3 *sums = NEW(dmat3, count);
    for (size_t i = 0; i < job->spokes.count; i++) {
        dvec3 along = spoke_vector(s, job->spokes.items[i]);
        dvec3 left = dmat3_apply(s->to_object.linear, dvec3_sub(dvec3_load(ends[i]), dvec3_load(starts[i])));
        add_if_finite(&sums[fit->welds[job->spokes.items[i].centre]], left, along, 1 / dvec3_dot(along, along));
    }
    slope_solution solution = {fit, sums, NEW(tangent_pair, count)};
    parallel_for(count, 4096, solve_slopes, &solution);
    free(sums);
    return solution.slopes;
}

static void fit_remainders(surface *s, spoke_evaluation *job, const vec4_array *predicted, const bool *borders) {
    const traced_stage *f = &s->moved;
    size_t held_count = f->traced.held.count;
    bool *all = memset(NEW(bool, held_count), true, held_count), *of_skin = NEW(bool, held_count);
    bool *of_weights = NEW(bool, held_count);
    slope_fit fit = {s, surface_fans(s)->welds, NEW(dmat3, draw_vertex_count(s->draw))};
    visit_spokes(s, borders, add_moment, &fit);
    float(*held)[3] = place_spokes(job, all), (*own)[3] = memory_new(job->spokes.count, sizeof *own);
    if (skin_inputs_find(&f->traced, f->plan->input_used, of_skin, of_weights)) {
        bool only_skin = true;
        for (size_t i = 0; i < held_count; i++)
            only_skin &= of_skin[i] || !f->plan->input_used[f->traced.held.items[i].input];
        s->facts.only_skinned = only_skin;
        float(*skin_held)[3] = only_skin ? NULL : place_spokes(job, of_skin);
        tangent_pair *slopes =
            fit_slopes(&fit, job, (const float(*)[3])held, (const float(*)[3])(skin_held ? skin_held : held));
        stock_skinning_find(s, of_weights, (const tangent_pair *)slopes);
        free(slopes);
        free(skin_held);
    }
    for (size_t i = 0; i < job->spokes.count; i++)
        memcpy(own[i], predicted[job->spokes.items[i].neighbour], sizeof own[i]);
    surface_correct(s, fit_slopes(&fit, job, (const float(*)[3])held, (const float(*)[3])own), BASIS_HYBRID);
    free(fit.moments);
    free(held);
    free(own);
    free(of_skin);
    free(of_weights);
    free(all);
}

void vertex_data_fit(surface *s, const vec4_array *predicted) {
    bool *borders = shape_find_borders(s->draw->base);
    spoke_evaluation job = {.surface = s};
    visit_spokes(s, borders, keep_if_changed, &job);
    if (job.spokes.count) {
        job.plan = plan_create_plain(s->moved.traced.tape, s->moved.traced.position, 3);
        fit_remainders(s, &job, predicted, borders);
        plan_destroy(job.plan);
    }
    free(job.spokes.items);
    free(borders);
}
