/* How a mesh's triangles hang together, once vertices in the same place count as one point. */
#pragma once

#include "geometry/mesh/fans.h"
#include "geometry/model/model.h"

#define EDGE_BORDER UINT32_MAX        /* no other triangle has it */
#define EDGE_CROWDED (UINT32_MAX - 1) /* several have, or the triangle has two corners in one point */

typedef struct {
    const model_mesh *part;
    double extent;      /* the diagonal of the mesh's bounds */
    uint32_t *point_of; /* by vertex */
    size_t point_count;
    fan_corners fans;
    uint32_t *across; /* by corner: the same edge in the other triangle, or one of the two values above */
} topology;

topology topology_of(const model_mesh *part);
void topology_free(topology *links);

static inline uint32_t topology_point(const topology *links, size_t corner) {
    return links->point_of[links->part->indices[corner]];
}

/* Whether the two triangles on an edge are wound alike, and so run along it in opposite directions. */
static inline bool topology_agrees(const topology *links, size_t corner) {
    return topology_point(links, corner) != topology_point(links, links->across[corner]);
}

/* For each point, whether an edge of the border starts there. To free(). */
bool *topology_find_borders(const topology *links);
