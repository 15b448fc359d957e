/* Corrections to the exact derivatives. Whatever takes the exact normal's place at a vertex, be it a fit or the normal
 * of the drawn triangles, is kept as two slopes that are added to the exact tangents. Tangent frames, and the points
 * near the vertex, then follow it with no special case.
 *
 * A corrected normal is an estimate, so it comes with a slack: a share of the greatest angle to a neighbour's normal,
 * and for the triangles' normal at least the spread of its fan. */
#include <stdlib.h>
#include <string.h>

#include "analysis/reference/private.h"

const fans *surface_fans(surface *s) {
    if (s->fans.at)
        return &s->fans;
    const draw *d = s->draw;
    const indexed_triangles drawn = mesh_triangles_at(d->base->mesh, (const vec4_array *)s->facts.positions);
    s->fans =
        fans_find(&drawn, affine_mul(d->transform, s->to_object).linear, shape_weld(d->base, drawn.positions, false));
    for (size_t i = 0; i < draw_vertex_count(d); i++)
        dvec3_store(s->fans.at[i].normal, dvec3_scale(dvec3_load(s->fans.at[i].normal), draw_winding_side(d, i)));
    return &s->fans;
}

dvec3 surface_normal_with(const surface *s, size_t vertex, const tangent_pair slopes) {
    dvec3 normal = dvec3_cross(dvec3_add(dvec3_load(s->along[vertex][0]), dvec3_load(slopes[0])),
                               dvec3_add(dvec3_load(s->along[vertex][1]), dvec3_load(slopes[1])));
    return dvec3_scale(dvec3_normalize(dmat3_apply(s->normal_matrix, normal)), draw_instance_side(s->draw, vertex));
}

void surface_correct(surface *s, tangent_pair *slopes, reference_basis basis) {
    surface_facts *facts = &s->facts;
    size_t count = draw_vertex_count(s->draw);
    if (!facts->exact)
        facts->exact = memcpy(memory_new(count, sizeof *facts->exact), facts->want, count * sizeof *facts->want);
    facts->basis = basis;
    for (size_t i = 0; i < count; i++) {
        dvec3 normal = surface_normal_with(s, i, (const float(*)[3])slopes[i]);
        dvec3_store(facts->want[i], normal);
        bool settled = basis != BASIS_HYBRID || facts->excluded[i] == EXCLUDED_SINGULAR;
        if (settled || !facts->excluded[i])
            facts->excluded[i] = dvec3_is_finite(normal) ? EXCLUDED_NOT : EXCLUDED_SINGULAR;
    }
    free(facts->slack);
    facts->slack = fans_bend(s->draw->base->mesh, surface_fans(s)->welds, *facts->want, 3);
    for (size_t i = 0; i < count; i++) {
        bool corrected = basis != BASIS_HYBRID ||
                         dvec3_length(dvec3_load(slopes[i][0])) + dvec3_length(dvec3_load(slopes[i][1])) > 0;
        if (corrected)
            facts->slack[i] *= s->fans.at[i].border ? BORDER_SLACK_SHARE : INNER_SLACK_SHARE;
        else
            facts->slack[i] = 0;
    }
    free(s->slopes);
    s->slopes = slopes;
}

/* Lifts the tangents along the exact normal until they lie across `normal`, as a height field's would. */
static void slopes_towards(const surface *s, size_t vertex, dvec3 normal, tangent_pair slopes) {
    const dvec3 along[2] = {dvec3_load(s->along[vertex][0]), dvec3_load(s->along[vertex][1])};
    dvec3 exact = dvec3_normalize(dvec3_cross(along[0], along[1])), any = dvec3_perpendicular(normal);
    double facing = dvec3_dot(exact, normal);
    for (size_t axis = 0; axis < 2; axis++)
        dvec3_store(slopes[axis], facing > LEAST_LIFT_COSINE
                                      ? dvec3_scale(exact, -dvec3_dot(along[axis], normal) / facing)
                                      : dvec3_sub(axis ? dvec3_cross(normal, any) : any, along[axis]));
}

void surface_follow_fans(surface *s, const fan_normal *followed, triangles_reason because) {
    size_t count = draw_vertex_count(s->draw);
    tangent_pair *slopes = NEW(tangent_pair, count);
    for (size_t i = 0; i < count; i++) {
        dvec3 normal = dmat3_apply_transposed(s->draw->transform.linear, dvec3_load(followed[i].normal));
        for (size_t axis = 0; axis < 2; axis++)
            if (!dvec3_is_finite(dvec3_load(s->along[i][axis])))
                memset(s->along[i][axis], 0, sizeof s->along[i][axis]);
        slopes_towards(s, i, dvec3_scale(dvec3_normalize(normal), draw_instance_side(s->draw, i)), slopes[i]);
    }
    surface_correct(s, slopes, BASIS_TRIANGLES);
    s->facts.triangles_because = because;
    for (size_t i = 0; i < count; i++)
        s->facts.slack[i] = fmaxf(s->facts.slack[i], followed[i].spread);
}
