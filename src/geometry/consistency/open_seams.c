/* The edges on the borders are sorted along one direction, so that those within a gap's width of each other are near in
 * the list. Two of different pieces are joined if each is clearly the nearest to the other, and their ends are moved
 * together. */
#include "geometry/consistency/open_seams.h"

#include <stdlib.h>
#include <string.h>

#include "base/forest.h"
#include "base/thresholds/assets.h"

/* Of the list, after each edge. It bounds the work on a mesh whose borders are all in a heap. */
enum { MOST_TRIED = 256 };

typedef struct {
    double along, widest_gap;
    uint32_t corner, piece;
    double gaps[2];  /* to the nearest other edge, and to the next */
    size_t nearest;  /* its place in the list */
    bool runs_along; /* it runs the same way as this one */
} border_edge;

typedef LIST(border_edge) border_edges;

static int by_place(const void *a, const void *b) {
    const border_edge *first = a, *second = b;
    if (first->along != second->along)
        return first->along < second->along ? -1 : 1;
    return (first->corner > second->corner) - (first->corner < second->corner);
}

static border_edges list_border_edges(const measured_mesh *m) {
    /* No grid has a row or a plane square to it. */
    const dvec3 direction = dvec3_normalize((dvec3){1, M_SQRT2, M_PI});
    border_edges edges = {0};
    for (uint32_t piece = 0; piece < m->pieces.count; piece++) {
        for (size_t i = 0; i < 3 * (size_t)m->pieces.items[piece].count; i++) {
            const uint32_t corner = 3 * m->pieces.items[piece].triangles[i / 3] + (uint32_t)(i % 3);
            if (m->links.across[corner] != EDGE_BORDER || !(m->faces[corner / 3].area > 0))
                continue;
            const dvec3 edge = measured_edge(m, corner),
                        middle = dvec3_add_scaled(measured_position(m, corner), edge, 0.5);
            LIST_ADD(edges, (border_edge){dvec3_dot(middle, direction), WIDEST_SEAM_GAP * dvec3_length(edge), corner,
                                          piece, .gaps = {INFINITY, INFINITY}});
        }
    }
    if (edges.count)
        qsort(edges.items, edges.count, sizeof *edges.items, by_place);
    return edges;
}

static double corner_distance(const measured_mesh *m, size_t a, size_t b) {
    return dvec3_distance(measured_position(m, a), measured_position(m, b));
}

static void offer(border_edge *edge, size_t other, double gap, bool runs_along) {
    edge->gaps[1] = fmin(edge->gaps[1], fmax(edge->gaps[0], gap));
    if (gap >= edge->gaps[0])
        return;
    edge->gaps[0] = gap;
    edge->nearest = other;
    edge->runs_along = runs_along;
}

static void find_nearest(const measured_mesh *m, const border_edges *edges) {
    for (size_t i = 0; i < edges->count; i++) {
        border_edge *here = &edges->items[i];
        for (size_t k = i + 1; k < edges->count && k <= i + MOST_TRIED; k++) {
            border_edge *there = &edges->items[k];
            if (there->along - here->along > here->widest_gap)
                break;
            if (there->piece == here->piece)
                continue;
            const size_t a = here->corner, b = there->corner;
            const double along = fmax(corner_distance(m, a, b), corner_distance(m, corner_next(a), corner_next(b)));
            const double against = fmax(corner_distance(m, a, corner_next(b)), corner_distance(m, corner_next(a), b));
            offer(here, k, fmin(along, against), along < against);
            offer(there, i, fmin(along, against), along < against);
        }
    }
}

static bool has_clear_partner(const border_edge *edge) {
    return edge->gaps[0] <= edge->widest_gap && 2 * edge->gaps[0] < edge->gaps[1];
}

static void unite(const measured_mesh *m, uint32_t *parents, size_t corner, size_t other) {
    parents[forest_root(parents, topology_point(&m->links, other))] =
        forest_root(parents, topology_point(&m->links, corner));
}

/* Returns whether it united any. */
static bool unite_partners(const measured_mesh *m, const border_edges *edges, uint32_t *parents) {
    bool has_united = false;
    for (size_t i = 0; i < edges->count; i++) {
        const border_edge *here = &edges->items[i], *there = &edges->items[here->nearest];
        if (!has_clear_partner(here) || !has_clear_partner(there) || there->nearest != i)
            continue;
        unite(m, parents, here->corner, here->runs_along ? there->corner : corner_next(there->corner));
        has_united = true;
        unite(m, parents, corner_next(here->corner), here->runs_along ? corner_next(there->corner) : there->corner);
    }
    return has_united;
}

void *open_seams_close(const measured_mesh *m) {
    const model_mesh *part = m->part;
    border_edges edges = list_border_edges(m);
    find_nearest(m, &edges);
    uint32_t *parents = forest_create(m->links.point_count);
    float(*closed)[3] = NULL;
    if (unite_partners(m, &edges, parents)) {
        uint32_t *vertex_at = NEW(uint32_t, m->links.point_count);
        for (uint32_t i = 0; i < part->vertex_count; i++)
            vertex_at[m->links.point_of[i]] = i;
        closed = memory_new(part->vertex_count, sizeof *closed);
        for (size_t i = 0; i < part->vertex_count; i++)
            memcpy(closed[i], part->positions[vertex_at[forest_root(parents, m->links.point_of[i])]], sizeof *closed);
        free(vertex_at);
    }
    free(parents);
    free(edges.items);
    return closed;
}
