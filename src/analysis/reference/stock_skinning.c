/* The normals that engines give a skinned mesh.
 *
 * They multiply the normal by the blended matrix B, and not by its inverse transpose. For one rigid bone R the two
 * agree. So with M = B / R, which is what the blending alone does, their normal is M Mt times the one with the weights
 * held. M comes from the shader's Jacobian, divided by the one that it has with all the weight on the heaviest joint.
 * That leaves out a bone's own shear, and any displacement before the skinning, which the normal must still account
 * for. */
#include <stdlib.h>

#include "analysis/reference/private.h"
#include "base/parallel.h"

typedef struct {
    surface *surface;
    const bool *of_weights; /* for each held input */
} stock_job;

static void keep_heaviest_joint(const stock_job *job, evaluator *e) {
    const traced *from = &job->surface->moved.traced;
    for (size_t lane = 0; lane < LANES; lane++) {
        word *heaviest = NULL;
        float most = 0;
        for (size_t i = 0; i < from->held.count; i++) {
            if (!job->of_weights[i] || !e->plan->input_used[from->held.items[i].input])
                continue;
            word *weight = &evaluator_input(e, from->held.items[i].input)->fp32[lane];
            if (weight->f > most) {
                most = weight->f;
                heaviest = weight;
            }
            weight->f = 0;
        }
        if (heaviest)
            heaviest->f = 1;
    }
}

static dvec3 slope_of(const surface *s, const evaluator *e, size_t lane, int axis) {
    const dvec3 slope = {evaluator_output(e, 0)->slope[axis][lane], evaluator_output(e, 1)->slope[axis][lane],
                         evaluator_output(e, 2)->slope[axis][lane]};
    return dmat3_apply(s->to_object.linear, slope);
}

/* The position's derivatives along each point's t and b, and outward along its normal. */
static void find_jacobians(const stock_job *job, evaluator *e, const base_point *points, size_t count, bool one_joint,
                           dmat3 *jacobians) {
    const surface *s = job->surface;
    base_point outward[LANES];
    for (size_t i = 0; i < count; i++) {
        outward[i] = points[i];
        outward[i].t = points[i].n;
        outward[i].rate = (base_rates){0};
    }
    for (int is_outward = 0; is_outward < 2; is_outward++) {
        surface_fill_inputs(s->draw, &s->moved.traced, e, is_outward ? outward : points, points, count);
        if (one_joint)
            keep_heaviest_joint(job, e);
        evaluator_run(e, 0);
        for (size_t i = 0; i < count; i++) {
            if (is_outward)
                jacobians[i].z = slope_of(s, e, i, 0);
            else
                jacobians[i] = (dmat3){.x = slope_of(s, e, i, 0), .y = slope_of(s, e, i, 1)};
        }
    }
}

static void find_stock_normals(void *context, size_t begin, size_t end) {
    const stock_job *job = context;
    const surface *s = job->surface;
    evaluator *e = evaluator_create(s->moved.plan);
    for (size_t first = begin; first < end; first += LANES) {
        const size_t count = end - first < LANES ? end - first : LANES;
        base_point points[LANES];
        dmat3 blended[LANES], single[LANES];
        for (size_t i = 0; i < count; i++)
            points[i] = shape_vertex_point(s->draw->base, first + i);
        find_jacobians(job, e, points, count, false, blended);
        find_jacobians(job, e, points, count, true, single);
        for (size_t i = 0; i < count; i++) {
            const dmat3 blending = dmat3_mul(blended[i], dmat3_inverse(single[i]));
            dvec3 held =
                dmat3_apply_transposed(s->draw->transform.linear, dvec3_load(s->facts.weights_held[0][first + i]));
            dvec3 stock = dmat3_apply(blending, dmat3_apply_transposed(blending, held));
            dvec3_store(s->facts.weights_held[1][first + i], dvec3_normalize(dmat3_apply(s->normal_matrix, stock)));
        }
    }
    evaluator_destroy(e);
}

void stock_skinning_find(surface *s, const bool *of_weights, const tangent_pair *other_slopes) {
    size_t count = draw_vertex_count(s->draw);
    for (size_t k = 0; k < COUNT_OF(s->facts.weights_held); k++)
        s->facts.weights_held[k] = memory_new(count, sizeof *s->facts.weights_held[k]);
    for (size_t i = 0; i < count; i++)
        dvec3_store(s->facts.weights_held[0][i], surface_normal_with(s, i, other_slopes[i]));
    parallel_for(count, 8 * (size_t)LANES, find_stock_normals, &(stock_job){s, of_weights});
}
