/* On the unit sphere the cone is a convex polygon, and its sides are among the arcs between pairs of normals. So the
 * point nearest to a direction outside it is the nearest point of any of those arcs.
 *
 * If the direction is inside, the nearest arc runs through the cone, and some third normal lies beyond it. The triangle
 * of those three holds the direction, for otherwise one of its other two sides would be nearer. So only the triangles
 * on the nearest arc need to be tried. */
#include "geometry/mesh/normal_cone.h"

/* Normals that are more nearly opposite than this have no one arc between them. */
#define OPPOSITE_COSINE (-1 + 1e-6)

/* Three normals that span less volume than this lie on one arc. */
#define LEAST_VOLUME 1e-9

/* Finds the foot of the perpendicular from `direction`, if it falls between the arc's ends. */
static bool project_on_arc(dvec3 a, dvec3 b, dvec3 direction, dvec3 *foot) {
    double cosine = dvec3_dot(a, b), on_a = dvec3_dot(direction, a), on_b = dvec3_dot(direction, b);
    /* A normal that came from floats is not quite unit, which matters on a short arc. */
    double weight_a = on_a * dvec3_dot(b, b) - cosine * on_b, weight_b = on_b * dvec3_dot(a, a) - cosine * on_a;
    if (!(weight_a > 0 && weight_b > 0 && cosine > OPPOSITE_COSINE))
        return false;
    *foot = dvec3_normalize(dvec3_add_scaled(dvec3_scale(a, weight_a), b, weight_b));
    return true;
}

static bool triangle_holds(dmat3 corners, dvec3 direction) {
    dvec3 weights = dmat3_apply_transposed(dmat3_inverse_transpose(corners), direction);
    return fabs(dmat3_determinant(corners)) > LEAST_VOLUME && weights.x >= 0 && weights.y >= 0 && weights.z >= 0;
}

dvec3 normal_cone_nearest(const dvec3 *normals, size_t count, dvec3 direction) {
    dvec3 nearest = normals[0];
    for (size_t i = 1; i < count; i++)
        if (dvec3_dot(normals[i], direction) > dvec3_dot(nearest, direction))
            nearest = normals[i];
    dvec3 on_arc = dvec3_scale(direction, -1), foot;
    size_t from = 0, to = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (project_on_arc(normals[i], normals[j], direction, &foot) &&
                dvec3_dot(foot, direction) > dvec3_dot(on_arc, direction)) {
                on_arc = foot;
                from = i;
                to = j;
            }
        }
    }
    if (from == to)
        return nearest;
    for (size_t i = 0; i < count; i++)
        if (triangle_holds((dmat3){normals[from], normals[to], normals[i]}, direction))
            return direction;
    return dvec3_dot(on_arc, direction) > dvec3_dot(nearest, direction) ? on_arc : nearest;
}
