#include "audit/topology.h"

#include <stdlib.h>

#include "mesh/distinct.h"

/* Of the extent. The two sides of a computed seam, such as sin(0) and sin(2 pi), differ by less. */
#define WELDING_BITS 23

/* An edge between two points with more triangles than this is not searched for. */
enum { MOST_SEARCHED = 256 };

static double extent_of(const model_mesh *part) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < part->vertex_count; i++) {
        for (size_t c = 0; c < 3; c++) {
            float value = part->positions[i][c];
            low[c] = value < low[c] && isfinite(value) ? value : low[c];
            high[c] = value > high[c] && isfinite(value) ? value : high[c];
        }
    }
    return dvec3_distance(dvec3_load(low), dvec3_load(high));
}

static void weld(topology *links) {
    const model_mesh *part = links->part;
    double scale = links->extent > 0 && isfinite(links->extent) ? ldexp(1, WELDING_BITS - ilogb(links->extent)) : 1;
    float(*keys)[3] = memory_new(part->vertex_count, sizeof *keys);
    for (size_t i = 0; i < part->vertex_count; i++)
        for (size_t c = 0; c < 3; c++) /* adding zero turns -0 into 0 */
            keys[i][c] = (float)rint((double)part->positions[i][c] * scale) + 0.0f;
    links->point_count = distinct_rows(keys, part->vertex_count, sizeof *keys, links->point_of);
    free(keys);
}

static bool is_collapsed(const topology *links, size_t first_corner) {
    uint32_t a = topology_point(links, first_corner), b = topology_point(links, first_corner + 1),
             c = topology_point(links, first_corner + 2);
    return a == b || b == c || c == a;
}

static void list_corners(topology *links) {
    size_t corner_count = 3 * links->part->triangle_count;
    uint32_t *first = links->first = NEW(uint32_t, links->point_count + 2);
    for (size_t start = 0; start < corner_count; start += 3) {
        uint32_t state = is_collapsed(links, start) ? EDGE_CROWDED : EDGE_BORDER;
        for (size_t corner = start; corner < start + 3; corner++) {
            links->across[corner] = state;
            first[topology_point(links, corner) + 2] += state == EDGE_BORDER;
        }
    }
    for (size_t p = 0; p < links->point_count; p++)
        first[p + 2] += first[p + 1];
    for (size_t corner = 0; corner < corner_count; corner++)
        if (links->across[corner] == EDGE_BORDER)
            links->corners[first[topology_point(links, corner) + 1]++] = (uint32_t)corner;
}

static uint32_t valence_of(const topology *links, uint32_t point) {
    return links->first[point + 1] - links->first[point];
}

static uint32_t find_across(const topology *links, size_t edge) {
    uint32_t from = topology_point(links, edge), to = topology_point(links, corner_next(edge));
    uint32_t near = valence_of(links, from) <= valence_of(links, to) ? from : to, far = from + to - near;
    if (valence_of(links, near) > MOST_SEARCHED)
        return EDGE_CROWDED;
    uint32_t found = EDGE_BORDER;
    for (uint32_t i = links->first[near]; i < links->first[near + 1]; i++) {
        size_t other = links->corners[i];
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
    topology links = {part, extent_of(part), NEW(uint32_t, part->vertex_count), .corners = NULL};
    weld(&links);
    links.corners = NEW(uint32_t, corner_count);
    links.across = NEW(uint32_t, corner_count);
    list_corners(&links);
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
    free(links->first);
    free(links->corners);
    free(links->across);
}

uint32_t *forest_create(size_t count) {
    uint32_t *parents = NEW(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        parents[i] = (uint32_t)i;
    return parents;
}
