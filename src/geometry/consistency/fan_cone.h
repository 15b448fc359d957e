/* The faces round a point of a mesh. However their normals are weighted, and whichever of them are smoothed together,
 * the result lies among them: inside the convex cone that they span. */
#pragma once

#include "geometry/consistency/measured_mesh.h"

/* Only an apex has more, and its normal tells little. */
enum { FAN_MOST_FACES = 64 };

typedef struct {
    uint32_t corners[FAN_MOST_FACES]; /* of the faces with some area */
    size_t count;                     /* 0 when there are too many, or none is reliable */
    bool open;                        /* on a border, beyond which other faces may have had their say */
} fan;

/* The faces at the vertex's point or, with `smooth`, only those that have its normal there. */
void fan_gather(const measured_mesh *m, size_t vertex, bool smooth, fan *round);

/* The faces' mean normal, weighted by angle; NaN when there is none. */
dvec3 fan_axis(const measured_mesh *m, const fan *round);

/* Degrees from `axis` to the furthest face. */
double fan_radius(const measured_mesh *m, const fan *round, dvec3 axis);

/* The direction among the faces that is nearest to the unit `normal`: itself, if it lies among them. */
dvec3 fan_nearest(const measured_mesh *m, const fan *round, dvec3 normal);

/* The angle of a triangle at one of its corners, in radians. */
double fan_corner_angle(const measured_mesh *m, size_t corner);
