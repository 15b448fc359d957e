/* The vertices are welded into points, and each point gets the list of its corners. The triangle across an edge is then
 * found by searching the shorter of the lists at the edge's two ends. */
#include "geometry/consistency/topology.h"

#include <stdlib.h>

#include "geometry/mesh/weld.h"

/* An edge between two points with more triangles than this is not searched for. */
enum { MOST_SEARCHED = 256 };

static uint32_t valence_of(const topology *links, uint32_t point) {
    return links->fans.first[point + 1] - links->fans.first[point];
}

static uint32_t find_across(const topology *links, size_t edge) {
    uint32_t from = topology_point(links, edge), to = topology_point(links, corner_next(edge));
    uint32_t near = valence_of(links, from) <= valence_of(links, to) ? from : to, far = from + to - near;
    if (valence_of(links, near) > MOST_SEARCHED)
        return EDGE_CROWDED;
    uint32_t found = EDGE_BORDER;
    for (uint32_t i = links->fans.first[near]; i < links->fans.first[near + 1]; i++) {
        size_t other = links->fans.corners[i];
        if (topology_point(links, corner_previous(other)) == far)
            other = corner_previous(other);
        else if (topology_point(links, corner_next(other)) != far)
            continue;
        if (other != edge)
            found = found == EDGE_BORDER ? (uint32_t)other : EDGE_CROWDED;
    }
    return found;
}

topology topology_of(const model_mesh *part) {
    size_t corner_count = 3 * part->triangle_count;
    const weld_request request = {{(const float *)part->positions, 3}, part->vertex_count, .tolerance = WELD_STORED};
    topology links = {part, .extent = weld_extent(request.positions, part->vertex_count)};
    links.point_of = weld_vertices(&request, &links.point_count);
    links.fans = fans_list_corners(part->indices, part->triangle_count, links.point_of, links.point_count);
    links.across = NEW(uint32_t, corner_count);
    for (size_t t = 0; t < part->triangle_count; t++) {
        uint32_t state = fans_leave_out(part->indices, t, links.point_of) ? EDGE_CROWDED : EDGE_BORDER;
        links.across[3 * t] = links.across[3 * t + 1] = links.across[3 * t + 2] = state;
    }
    for (size_t edge = 0; edge < corner_count; edge++) {
        if (links.across[edge] != EDGE_BORDER)
            continue;
        uint32_t other = links.across[edge] = find_across(&links, edge);
        if (other < EDGE_CROWDED)
            links.across[other] = (uint32_t)edge;
    }
    return links;
}

void topology_free(topology *links) {
    free(links->point_of);
    free(links->fans.first);
    free(links->fans.corners);
    free(links->across);
}

bool *topology_find_borders(const topology *links) {
    bool *on_border = NEW(bool, links->point_count);
    for (size_t corner = 0; corner < 3 * links->part->triangle_count; corner++)
        on_border[topology_point(links, corner)] |= links->across[corner] == EDGE_BORDER;
    return on_border;
}
