#include "geometry/mesh/face_normals.h"

#include "base/memory.h"

/* Max's weights grow without bound as an edge shrinks. So a face is left out when twice its area is less than this
 * share of an edge's square. Above it real thin faces are lost; below it the rounding of a pole's edges takes over. */
#define MAX_WEIGHTING_THINNEST 1e-5

/* The same triangle, starting from its second corner. */
static face_edges from_next_corner(face_edges face) {
    return (face_edges){dvec3_sub(face.to_third, face.to_second), dvec3_scale(face.to_second, -1)};
}

/* What the area vector is multiplied by at the first corner. */
static double corner_weight(face_edges face, double twice_area, normal_weighting weighting) {
    switch (weighting) {
    case WEIGHTING_AREA: return 1;
    case WEIGHTING_ANGLE: return face_corner_angle(face, twice_area) / twice_area;
    case WEIGHTING_UNIFORM: return 1 / twice_area;
    case WEIGHTING_ANGLE_AND_AREA: return face_corner_angle(face, twice_area);
    case WEIGHTING_LARGEST: return twice_area * twice_area;
    case WEIGHTING_MAX: break;
    }
    double second = dvec3_dot(face.to_second, face.to_second), third = dvec3_dot(face.to_third, face.to_third);
    return twice_area > MAX_WEIGHTING_THINNEST * fmax(second, third) ? 1 / (second * third) : 0;
}

double face_corner_weight(face_edges face, normal_weighting weighting) {
    const double twice_area = dvec3_length(face_area_vector(face));
    return twice_area * corner_weight(face, twice_area, weighting);
}

void face_weighted_normals(face_edges face, normal_weighting weighting, dvec3 at_corners[3]) {
    dvec3 normal = face_area_vector(face);
    double twice_area = dvec3_length(normal);
    bool counts = twice_area > 0 && isfinite(twice_area);
    for (size_t k = 0; k < 3; k++) {
        at_corners[k] = counts ? dvec3_scale(normal, corner_weight(face, twice_area, weighting)) : (dvec3){0, 0, 0};
        face = from_next_corner(face);
    }
}

dvec3 *face_normal_sums(const indexed_triangles *triangles, dmat3 transform, const uint32_t *welds,
                        normal_weighting weighting) {
    dvec3 *sums = NEW(dvec3, triangles->vertex_count);
    for (size_t triangle = 0; triangle < triangles->triangle_count; triangle++) {
        dvec3 at_corners[3];
        face_weighted_normals(face_edges_of(triangles, triangle, &transform), weighting, at_corners);
        for (size_t k = 0; k < 3; k++) {
            uint32_t vertex = triangles->indices[3 * triangle + k];
            dvec3 *sum = &sums[welds ? welds[vertex] : vertex];
            *sum = dvec3_add(*sum, at_corners[k]);
        }
    }
    return sums;
}
