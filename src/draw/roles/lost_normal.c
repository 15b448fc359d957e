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

/* Whether any vector along `v`'s line is in a product with a sun, if `of_sun`, or else with the way to a lamp. */
static bool meets_light(const shader_vectors *all, const shader_vector *v, const sampling *s, bool of_sun) {
    for (size_t i = 0; i < 2 * all->products.count; i++) {
        const vector_product dot = all->products.items[i / 2];
        const shader_vector *own = &all->list.items[i % 2 ? dot.a : dot.b],
                            *other = &all->list.items[i % 2 ? dot.b : dot.a];
        const bool is_light = of_sun ? other->is_constant : other->is_way && !other->points_to_eye;
        if (dot.shades && is_light && other->is_unit && (own == v || mean_angle_between(s, own, v) < SAME_ANGLE))
            return true;
    }
    return false;
}

/* As a G-buffer holds a normal. */
static bool is_stored_as_direction(const shader_vectors *all, const shader_vector *v, const sampling *s) {
    for (const shader_vector *own = all->list.items; own < all->list.items + all->list.count; own++)
        if (own->is_stored && own->is_unit && mean_angle_between(s, own, v) < SAME_ANGLE)
            return true;
    return false;
}

bool lost_normal_check(const roles *found, error *err) {
    const shader_vectors *all = &found->vectors;
    const sampling *s = &found->sampling;
    for (const shader_vector *v = all->list.items; v < all->list.items + all->list.count; v++) {
        if (!(v->is_shown || v->picks_texel) || !(v->normalised || (v->varying && meets_light(all, v, s, true))))
            continue;
        if (v->dependencies & FROM_INPUTS && is_zero(s, v))
            return error_set(err, ERR_INPUT,
                             "its colour is made from the direction of %s%s%s, which is zero all over the mesh; give "
                             "the mesh its normals, and see that the vertex shader writes them",
                             v->varying ? "'" : "", v->varying ? v->varying : "a vector", v->varying ? "'" : "");
        if (is_texel(s, v))
            return error_set(err, ERR_INPUT,
                             "its colour is made from a normal map's texel that is in no tangent frame; carry it by "
                             "the tangent, the bitangent and the normal");
        if (is_world_position(found, v) && (meets_light(all, v, s, false) || is_stored_as_direction(all, v, s)))
            return error_set(err, ERR_INPUT,
                             "it has no normal, and seems to light with the direction of its position, which is the "
                             "normal only of a sphere round the origin; subtract the sphere's centre");
    }
    return true;
}
