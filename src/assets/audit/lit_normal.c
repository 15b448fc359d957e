#include "assets/audit/lit_normal.h"

#include "geometry/green/baked_point.h"

static dvec3 interpolate(const model_mesh *part, const float *values, size_t width, size_t triangle,
                         const double weights[3]) {
    dvec3 sum = {0, 0, 0};
    for (size_t c = 0; c < 3; c++)
        sum = dvec3_add_scaled(sum, dvec3_load(values + width * part->indices[3 * triangle + c]), weights[c]);
    return sum;
}

dvec3 lit_face_normal(const model_mesh *part, size_t triangle) {
    const dvec3 along = interpolate(part, *part->positions, 3, triangle, (const double[]){-1, 1, 0});
    const dvec3 across = interpolate(part, *part->positions, 3, triangle, (const double[]){-1, 0, 1});
    return dvec3_normalize(dvec3_cross(along, across));
}

dvec3 lit_normal(const lit_surface *surface, size_t triangle, const double weights[3]) {
    const model_mesh *part = surface->part;
    if (!part->normals)
        return lit_face_normal(part, triangle);
    const dvec3 normal = dvec3_normalize(interpolate(part, *part->normals, 3, triangle, weights));
    if (!surface->map.picture || !part->uvs)
        return normal;
    baked_point point = baked_point_at(&surface->map, part, triangle, weights);
    if (surface->trusts_tangents && part->tangents) {
        point.tangent = dvec3_normalize(dvec3_reject(interpolate(part, *part->tangents, 4, triangle, weights), normal));
        point.bitangent =
            dvec3_scale(dvec3_cross(normal, point.tangent), part->tangents[part->indices[3 * triangle]][3]);
    }
    const double strength = part->material->normal_strength;
    const dvec3 texel = {strength * point.texel.x, (surface->green_down ? -strength : strength) * point.texel.y,
                         point.texel.z};
    const dvec3 mapped = dvec3_normalize(dmat3_apply((dmat3){point.tangent, point.bitangent, normal}, texel));
    return dvec3_is_finite(mapped) ? mapped : normal;
}
