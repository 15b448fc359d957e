#include "draw/roles/facing.h"

#include <stdlib.h>

#include "base/thresholds/roles.h"
#include "draw/roles/pixel_batch.h"

bool facing_surrounds_eye(const roles *found, dmat3 from_clip) {
    const sampling *s = &found->sampling;
    dvec3 low = {INFINITY, INFINITY, INFINITY}, high = dvec3_scale(low, -1);
    for (size_t i = 0; i < 3 * s->count; i++) {
        const dvec3 corner = dmat3_apply(from_clip, s->corners[i / 3][i % 3]);
        low = dvec3_min(low, corner);
        high = dvec3_max(high, corner);
    }
    return s->perspective && low.x < 0 && low.y < 0 && low.z < 0 && high.x > 0 && high.y > 0 && high.z > 0;
}

double facing_of_vectors(const roles *found, const dvec3 *values, dmat3 from_clip) {
    const sampling *s = &found->sampling;
    double votes = 0;
    for (size_t i = 0; i < s->count; i++) {
        const dvec3 face = sampling_face(s, i, from_clip);
        const dvec3 away = dmat3_apply(from_clip, s->perspective ? s->corners[i][0] : (dvec3){0, 0, 1});
        votes += dvec3_dot(face, away) * dvec3_dot(face, values[i]) < 0 ? 1 : -1;
    }
    return votes / (double)s->count;
}

double facing_mirroring(const roles *found, dmat3 from_clip) {
    const sampling *s = &found->sampling;
    vertex_query queries[MOST_SITES];
    for (size_t i = 0; i < s->count; i++) {
        const site_on_mesh *at = &s->sites[i];
        double size = dvec3_distance(stream_vector(s->position, site_corner(at, 0)),
                                     stream_vector(s->position, site_corner(at, 1)));
        queries[i] = (vertex_query){site_corner(at, 0), s->position, at->corners[0],
                                    dvec3_scale(sampling_rest_face(s, s->position, i), size / 8)};
    }
    float *clip = pipeline_at_vertices(&found->pipeline, found->pipeline.clip, 4, queries, s->count);
    double votes = 0;
    for (size_t i = 0; i < s->count; i++) {
        dvec3 moved = dvec3_sub(clip_coordinates(clip + 4 * i, s->perspective), s->corners[i][0]);
        double cosine = dvec3_dot(dvec3_normalize(dmat3_apply(from_clip, moved)), sampling_face(s, i, from_clip));
        votes += isfinite(cosine) ? cosine : 0;
    }
    free(clip);
    bool clear = fabs(votes) > LEAST_MIRROR_VOTE * (double)s->count;
    return sign_of(clear ? votes : dmat3_determinant(roles_object_to_space(found, from_clip)));
}

double facing_lit_side(const roles *found, const shader_vector *v, dmat3 from_clip) {
    const gpu_draw *d = found->pipeline.draw;
    const sampling *s = &found->sampling;
    double seen = -sign_of(dmat3_determinant(from_clip)) * (d->clockwise ? -1 : 1) * (d->cull == CULL_FRONT ? -1 : 1);
    if (found->one_sided)
        return seen;
    if (s->normal)
        return s->normal_side * facing_mirroring(found, from_clip);
    /* Nothing says which side is the outside, unless the eye sees only one. */
    double agreement = 0, facing = 0;
    for (size_t i = 0; i < s->count; i++) {
        dvec3 face = sampling_face(s, i, from_clip);
        dvec3 away = dmat3_apply(from_clip, s->perspective ? s->corners[i][0] : (dvec3){0, 0, 1});
        agreement += sign_of(dvec3_dot(face, v->values[i]));
        facing -= sign_of(dvec3_dot(face, away));
    }
    return fabs(facing) > ONE_SIDE_SHARE * (double)s->count && facing * seen > 0 ? seen : sign_of(agreement);
}

bool facing_is_reversed(const roles *found, const shader_vector *v, dmat3 from_clip) {
    double votes = 0;
    for (size_t i = 0; i < found->sampling.count; i++)
        votes += sign_of(dvec3_dot(sampling_face(&found->sampling, i, from_clip), v->values[i]));
    return votes * facing_lit_side(found, v, from_clip) < 0;
}

bool facing_is_inward(const roles *found, const shader_vector *v, dmat3 from_clip) {
    const sampling *s = &found->sampling;
    const gpu_draw *d = found->pipeline.draw;
    if (found->one_sided || !sampling_has_volume(s, d))
        return false;
    const bool is_reversed =
        !s->normal && facing_lit_side(found, v, from_clip) * facing_mirroring(found, from_clip) < 0;
    return sampling_is_inside_out(s, d) != is_reversed;
}

bool facing_opposes_mesh(const roles *found, const shader_vector *v, dmat3 from_clip) {
    const sampling *s = &found->sampling;
    return s->normal && facing_lit_side(found, v, from_clip) * s->normal_side * facing_mirroring(found, from_clip) < 0;
}

/* Whether the vectors point away from the middle of the points, on the whole. */
static bool point_outward(const dvec3 *points, const dvec3 *vectors, size_t count) {
    dvec3 middle = {0};
    for (size_t i = 0; i < count; i++)
        middle = dvec3_add_scaled(middle, points[i], 1 / (double)count);
    double votes = 0;
    for (size_t i = 0; i < count; i++)
        votes += dvec3_angle(dvec3_sub(points[i], middle), vectors[i]) < OUTWARD_ANGLE ? 1 : -1;
    return votes > 0;
}

bool facing_is_outward(const roles *found, const lit_normal *lit, dmat3 from_clip) {
    const sampling *s = &found->sampling;
    dvec3 points[MOST_SITES], normals[MOST_SITES];
    for (size_t i = 0; i < s->count; i++) {
        const instance_vertex at = site_corner(&s->sites[i], 0);
        points[i] = s->normal ? stream_vector(s->position, at) : dmat3_apply(from_clip, s->corners[i][0]);
        normals[i] = s->normal ? stream_vector(s->normal, at) : lit->normal->values[i];
    }
    return point_outward(points, normals, s->count);
}

const shader_vector *facing_find_unturned(const roles *found, const shader_vector *v) {
    const sampling *s = &found->sampling;
    const shader_vector *varying = lighting_find_varying(&found->vectors, v, s);
    if (!varying || varying == v || !(v->normalised || v->is_unit))
        return NULL;
    const dmat3 from_clip = found->spaces.items[v->best_space].from_clip;
    double to_eye = 0, turned = 0;
    for (size_t i = 0; i < s->count; i++) {
        const dvec3 away = dmat3_apply(from_clip, s->perspective ? s->corners[i][0] : (dvec3){0, 0, 1});
        to_eye += dvec3_dot(v->values[i], away) < 0 ? 1 : -1;
        turned += dvec3_dot(v->values[i], varying->values[i]) < 0;
    }
    const dependencies sides = probe_input_bit(&found->pipeline.fragment, "gl_FrontFacing");
    const bool is_chosen = turned < (double)s->count || v->dependencies & ~varying->dependencies & ~sides;
    return turned > 0 && is_chosen && to_eye > ONE_SIDE_SHARE * (double)s->count ? varying : NULL;
}

double facing_share_of_backs(const roles *found) {
    const sampling *s = &found->sampling;
    double backs = 0;
    for (size_t i = 0; i < s->count; i++) {
        const dvec3 away = s->perspective ? s->corners[i][0] : (dvec3){0, 0, 1};
        backs += (dvec3_dot(sampling_face(s, i, DMAT3_IDENTITY), away) > 0) == found->pipeline.draw->clockwise;
    }
    return backs / (double)s->count;
}

/* As a solid does that is seen from outside. */
static bool hides_backs(const roles *found) {
    return sampling_has_volume(&found->sampling, found->pipeline.draw) &&
           !facing_surrounds_eye(found, found->spaces.items[found->lit.space].from_clip);
}

bool facing_shows_other_backs(const roles *found, const shader_vector *v) {
    const pipeline *p = &found->pipeline;
    return p->draw->cull == CULL_NONE && v->in_fragment &&
           v->dependencies & probe_input_bit(&p->fragment, "gl_FrontFacing") &&
           facing_share_of_backs(found) > LEAST_SEEN_BACKS && !hides_backs(found);
}

const char *facing_doubt_backs(const roles *found) {
    const sampling *s = &found->sampling;
    const shader_vector *v = found->lit.normal;
    if (v->dependencies & (FROM_TEXTURE | FROM_ACROSS) || found->lit.base || !facing_shows_other_backs(found, v))
        return NULL;
    pixel_batch batch = pixel_batch_create(&found->pipeline, v->dependencies, s->sites, s->count);
    batch.from_front = false;
    float *backs = pixel_batch_evaluate(&batch, v->refs, 3, (given_nodes){0});
    double apart = 0;
    for (size_t i = 0; i < s->count; i++)
        apart += angle_between_lines(v->values[i], dvec3_load(backs + 3 * i)) / (double)s->count;
    free(backs);
    pixel_batch_free(&batch);
    return apart > SPACE_TIE_ANGLE ? "on the back faces, which are seen, its normal is neither the front's nor the "
                                     "opposite; negate all of it there"
                                   : NULL;
}
