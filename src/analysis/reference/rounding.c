/* What fp32 alone costs. The derivatives are written onto the tape as operations, and run in fp32 at a sample of the
 * vertices. The normals that they give are compared with the fp64 ones. */
#include "analysis/reference/private.h"
#include "base/measure/pick.h"

enum { BATCHES = 2 };

static dvec3 fp32_vector(const evaluator *e, size_t first, size_t lane) {
    return (dvec3){evaluator_output(e, first)->fp32[lane].f, evaluator_output(e, first + 1)->fp32[lane].f,
                   evaluator_output(e, first + 2)->fp32[lane].f};
}

static double measure(const surface *s, evaluator *e) {
    double sum = 0;
    size_t scored = 0;
    for (size_t batch = 0; batch < BATCHES; batch++) {
        base_point points[LANES];
        size_t vertices[LANES];
        for (size_t i = 0; i < LANES; i++) {
            vertices[i] =
                (size_t)(fmod(GOLDEN_SECTION * (double)(batch * LANES + i), 1) * (double)draw_vertex_count(s->draw));
            points[i] = shape_vertex_point(s->draw->base, vertices[i]);
        }
        surface_fill_inputs(s->draw, &s->moved.traced, e, points, points, LANES);
        evaluator_run(e, KINK_DOUBT * s->scale);
        for (size_t i = 0; i < LANES; i++) {
            dvec3 normal = dvec3_cross(dmat3_apply(s->to_object.linear, fp32_vector(e, 0, i)),
                                       dmat3_apply(s->to_object.linear, fp32_vector(e, 3, i)));
            normal = dvec3_scale(normal, draw_instance_side(s->draw, vertices[i]));
            double angle = dvec3_angle(dmat3_apply(s->normal_matrix, normal), dvec3_load(s->facts.want[vertices[i]]));
            if (e->flags[i] || points[i].pole || s->facts.excluded[vertices[i]] || !isfinite(angle))
                continue;
            sum += angle;
            scored++;
        }
    }
    return sum / (double)(scored ? scored : 1);
}

double surface_rounding(surface *s) {
    if (s->has_rounding || !s->moved.plan || s->facts.on_gl || s->facts.basis)
        return s->rounding;
    s->has_rounding = true;
    ref along[2][3];
    traced_differentiate(&s->moved.traced, along);
    if (s->moved.traced.tape->too_long)
        return s->rounding;
    plan *derivatives = plan_create_plain(s->moved.traced.tape, (const ref *)along, 6);
    evaluator *e = evaluator_create(derivatives);
    s->rounding = measure(s, e);
    evaluator_destroy(e);
    plan_destroy(derivatives);
    return s->rounding;
}
