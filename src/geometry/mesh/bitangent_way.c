#include "geometry/mesh/bitangent_way.h"

/* Of the angle to the image's vertical. A bitangent that is further off lies along the image, and has no way. */
#define LEAST_COSINE 0.5

bitangent_way bitangent_way_of(const uv_gradient *gradient, dvec3 bitangent) {
    const double upward =
        dvec3_dot(bitangent, dvec3_normalize(dvec3_reject(gradient->along_v, dvec3_normalize(gradient->along_u))));
    return upward > LEAST_COSINE ? BITANGENT_UP : upward < -LEAST_COSINE ? BITANGENT_DOWN : BITANGENT_UNKNOWN;
}

bool bitangents_point_down(const mesh *geometry, size_t part) {
    const mesh_part *own = &geometry->parts[part];
    double areas[3] = {0};
    for (size_t triangle = own->first_triangle; triangle < own->first_triangle + own->triangle_count; triangle++) {
        dvec3 positions[3];
        dvec2 uvs[3];
        for (size_t k = 0; k < 3; k++) {
            const mesh_vertex *corner = &geometry->vertices[geometry->indices[3 * triangle + k]];
            positions[k] = dvec3_load(corner->position);
            uvs[k] = (dvec2){corner->uv[0], corner->uv[1]};
        }
        const uv_gradient gradient = uv_gradient_of(positions, uvs);
        const mesh_vertex *first = &geometry->vertices[geometry->indices[3 * triangle]];
        const dvec3 across = dvec3_normalize(dvec3_cross(dvec3_load(first->normal), dvec3_load(first->tangent)));
        areas[bitangent_way_of(&gradient, dvec3_scale(across, first->tangent[3]))] +=
            dvec3_length(dvec3_cross(dvec3_sub(positions[1], positions[0]), dvec3_sub(positions[2], positions[0])));
    }
    return areas[BITANGENT_DOWN] > areas[BITANGENT_UP];
}
