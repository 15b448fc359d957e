/* What a shader makes of a shape, estimated at a few dozen points with every matrix the identity. */
#pragma once

#include "input/infer/open_shader.h"

/* Angles are in degrees. */
typedef struct {
    double finite;    /* the share of points with a place and a normal */
    double bend;      /* RMS angle of the true normals: from their mean on a plane, or else from the shape's */
    double roughness; /* RMS change of that between neighbouring vertices */
    double pinch;     /* the smallest area of a cell over the mean, which is 0 or less at a fold */
    double facing;    /* the mean cosine between the true normals and the shape's */
    dvec3 normal;     /* the direction of their mean */
} surface_estimate;

/* One of a sequence of points that spreads evenly over the shape, moved along u and v by so many of its cells. A sphere
 * stands in for a shape with no closed form. */
base_point estimate_point(const shape_spec *base, int index, dvec2 cells);

/* LANES points: the second half are a vertex's step from the first. */
void estimate_points(const shape_spec *base, base_point *points);

surface_estimate estimate_surface(open_shader *shader, const shape_spec *base);

/* The angle between the output and the true normal at each of the points; 180 where it has no direction. */
void estimate_errors(open_shader *shader, const base_point *points, size_t output, double sign, double angles[LANES]);

/* The angle between the output and the true normal that nine points in ten stay within; 180 where it has no direction.
 */
double estimate_error(open_shader *shader, const shape_spec *base, size_t output);
double estimate_error_of_opposite(open_shader *shader, const shape_spec *base, size_t output);
double estimate_error_with_v_reversed(open_shader *shader, const shape_spec *base, size_t output);
