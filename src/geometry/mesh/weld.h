/* Welding: finding the vertices that are copies of one another. A mesh repeats a vertex wherever an attribute jumps, at
 * a UV seam or a hard edge, and its triangles only hang together once the copies count as one point. */
#pragma once

#include "geometry/mesh/triangles.h"

/* How closely copies agree. */
typedef enum {
    /* Every value is the same, as an exporter leaves the copies of one vertex. */
    WELD_EXACT,
    /* To the last bit that fp32 keeps of the mesh's size. This closes a seam such as sin(0) against sin(2 pi), and
     * keeps every triangle that the file can tell from a line. */
    WELD_STORED,
    /* To some forty roundings of the largest coordinate. This closes a seam whose two sides went through different
     * fp32 arithmetic, and merges the ends of an edge so short that its direction is mostly rounding. */
    WELD_COMPUTED,
} weld_tolerance;

typedef struct {
    strided_floats positions;
    size_t vertex_count;
    weld_tolerance tolerance;

    /* Each of these is optional, and keeps apart vertices that differ in it. */
    strided_floats normals;   /* so hard edges stay open; by over half a degree, unless the weld is exact */
    strided_floats uvs;       /* by any amount */
    size_t instance_vertices; /* the length of each run of vertices that is an instance of its own */
} weld_request;

/* Returns each vertex's point, to free(). Points are numbered from 0 in order of first appearance, so a point's number
 * is never above its vertices'. `point_count` may be NULL. A vertex that is not finite joins no finite one. */
uint32_t *weld_vertices(const weld_request *request, size_t *point_count);

/* The diagonal of the bounds of the finite coordinates. */
double weld_extent(strided_floats positions, size_t vertex_count);
