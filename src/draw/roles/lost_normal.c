#include "draw/roles/lost_normal.h"

#include "base/thresholds/roles.h"
#include "draw/roles/facing.h"

static bool is_zero(const sampling *s, const shader_vector *v) {
    for (size_t i = 0; i < s->count; i++)
        if (dvec3_length(v->values[i]) > 0)
            return false;
    return true;
}

/* A map's texel, unpacked: it has negative parts, and faces along z on the whole. */
static bool is_texel(const sampling *s, const shader_vector *v) {
    dvec3 sum = {0};
    for (size_t i = 0; i < s->count; i++)
        sum = dvec3_add(sum, dvec3_normalize(v->values[i]));
    return v->made_of == FROM_TEXTURE && !(v->dependencies & FROM_UNREAD) && vector_has_negative_part(s, v) &&
           sum.z > SHEET_FLATNESS * (double)s->count;
}

/* Of a solid that is seen from outside, unlike a sky. */
static bool is_world_position(const roles *found, const shader_vector *v) {
    const sampling *s = &found->sampling;
    if (s->normal || !v->radial || v->points_to_eye)
        return false;
    const dmat3 from_clip = found->spaces.items[__builtin_ctz(v->radial)].from_clip;
    return v->varying && !v->focus_is_within && !facing_surrounds_eye(found, from_clip) &&
           sampling_has_volume(s, found->pipeline.draw);
}

static bool meets_lamp(const shader_vectors *all, const shader_vector *v, const sampling *s) {
    for (size_t i = 0; i < 2 * all->products.count; i++) {
        const vector_product dot = all->products.items[i / 2];
        const shader_vector *other = &all->list.items[i % 2 ? dot.b : dot.a];
        if (dot.shades && other->is_way && other->is_unit && !other->points_to_eye &&
            mean_angle_between(s, &all->list.items[i % 2 ? dot.a : dot.b], v) < SAME_ANGLE)
            return true;
    }
    return false;
}

bool lost_normal_check(const roles *found, error *err) {
    const shader_vector *first = found->vectors.list.items;
    for (const shader_vector *v = first; v < first + found->vectors.list.count; v++) {
        if (!v->normalised || !v->is_shown)
            continue;
        if (v->dependencies & FROM_INPUTS && is_zero(&found->sampling, v))
            return error_set(err, ERR_INPUT,
                             "its colour is made from the direction of %s%s%s, which is zero all over the mesh; give "
                             "the mesh its normals, and see that the vertex shader writes them",
                             v->varying ? "'" : "", v->varying ? v->varying : "a vector", v->varying ? "'" : "");
        if (is_texel(&found->sampling, v))
            return error_set(err, ERR_INPUT,
                             "its colour is made from a normal map's texel that is in no tangent frame; carry it by "
                             "the tangent, the bitangent and the normal");
        if (is_world_position(found, v) && meets_lamp(&found->vectors, v, &found->sampling))
            return error_set(err, ERR_INPUT,
                             "it has no normal, and seems to light with the direction of its position, which is the "
                             "normal only of a sphere round the origin; subtract the sphere's centre");
    }
    return true;
}
