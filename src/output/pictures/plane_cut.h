/* The lines along which a plane meets a draw's triangles. */
#pragma once

#include "analysis/frame/frame.h"

/* In the world. `right` and `up` lie in the plane, and are unit vectors at right angles. */
typedef struct {
    dvec3 point, right, up;
    double width; /* only this much is cut, along `right` and round the point; 0 is unlimited */
} cutting_plane;

typedef struct {
    dvec3 position, at_rest; /* in the world: as drawn, and before any displacement */
    dvec3 weights;           /* of its triangle's corners */
} cut_point;

typedef struct {
    uint32_t triangle;
    cut_point from, to;
} cut_segment;

/* Each segment starts where the one before it ends. */
typedef struct {
    const evaluated_draw *evaluated;
    LIST(cut_segment) segments;
    bool is_closed;
} cut_path;

typedef LIST(cut_path) cut_paths;

/* Of all the frame's draws, in their order. */
cut_paths plane_cut(const evaluated_frame *frame, const cutting_plane *plane);
void cut_paths_free(cut_paths *paths);

/* The point that lies this share of the way along the segment. */
cut_point cut_segment_at(const cut_segment *segment, double share);

/* The part of a vector that lies in the plane, and a point's place in it. */
dvec2 plane_project(const cutting_plane *plane, dvec3 vector);
dvec2 plane_locate(const cutting_plane *plane, dvec3 position);
