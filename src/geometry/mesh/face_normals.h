/* Vertex normals as weighted means of the normals of the faces round them. */
#pragma once

#include "geometry/mesh/triangles.h"

typedef enum {
    WEIGHTING_AREA,
    WEIGHTING_ANGLE,          /* by the face's angle at the vertex, so it does not matter how a polygon is cut up */
    WEIGHTING_UNIFORM,        /* each face alike */
    WEIGHTING_ANGLE_AND_AREA, /* by both, as Maya does */
    WEIGHTING_LARGEST,        /* by the cube of the area, so that the largest faces decide, as for weighted normals */
    WEIGHTING_MAX,            /* Max's (1999), which is exact where the vertices lie on a sphere */
} normal_weighting;

/* A triangle, as the edges from its first corner to its second and to its third. */
typedef struct {
    dvec3 to_second, to_third;
} face_edges;

static inline face_edges face_edges_between(dvec3 first, dvec3 second, dvec3 third) {
    return (face_edges){dvec3_sub(second, first), dvec3_sub(third, first)};
}

/* After the linear map `transform`. */
static inline face_edges face_edges_of(const indexed_triangles *from, size_t triangle, const dmat3 *transform) {
    const uint32_t *corners = from->indices + 3 * triangle;
    face_edges face =
        face_edges_between(strided_vector(from->positions, corners[0]), strided_vector(from->positions, corners[1]),
                           strided_vector(from->positions, corners[2]));
    return (face_edges){dmat3_apply(*transform, face.to_second), dmat3_apply(*transform, face.to_third)};
}

/* The face's normal, with a length of twice its area. */
static inline dvec3 face_area_vector(face_edges face) { return dvec3_cross(face.to_second, face.to_third); }

/* At the first corner, in radians. `twice_area` is the length of the area vector. */
static inline double face_corner_angle(face_edges face, double twice_area) {
    return atan2(twice_area, dvec3_dot(face.to_second, face.to_third));
}

/* The weight of the face's unit normal at its first corner. The face must have some area. */
double face_corner_weight(face_edges face, normal_weighting weighting);

/* Writes what the face adds to the normal at each of its corners: zero if it has no area, or is not finite. */
void face_weighted_normals(face_edges face, normal_weighting weighting, dvec3 at_corners[3]);

/* Sums those for each point of `welds` (see weld.h), or with NULL for each vertex, after the linear map `transform`.
 * Returns as many sums as there are vertices, to free(). They are not normalised, and are zero where no face adds. */
dvec3 *face_normal_sums(const indexed_triangles *triangles, dmat3 transform, const uint32_t *welds,
                        normal_weighting weighting);
