/* The points on the borders are sorted along one direction, so that those within a gap's width of each other are near
 * in the list. Two that belong to different pieces are united, and each union moves to one of its points. */
#include "geometry/consistency/open_seams.h"

#include <stdlib.h>
#include <string.h>

#include "base/measure/stats.h"
#include "base/thresholds/assets.h"

/* Of the list, after each point. It bounds the work on a mesh whose borders are all in a heap. */
enum { MOST_TRIED = 256 };

typedef struct {
    double along;
    uint32_t corner, piece;
} border_point;

typedef LIST(border_point) border_points;

static int by_place(const void *a, const void *b) {
    const border_point *first = a, *second = b;
    if (first->along != second->along)
        return first->along < second->along ? -1 : 1;
    return (first->corner > second->corner) - (first->corner < second->corner);
}

static border_points list_border_points(const measured_mesh *m) {
    /* No grid has a row or a plane square to it. */
    const dvec3 direction = dvec3_normalize((dvec3){1, M_SQRT2, M_PI});
    border_points points = {0};
    for (uint32_t piece = 0; piece < m->pieces.count; piece++) {
        for (size_t i = 0; i < 3 * (size_t)m->pieces.items[piece].count; i++) {
            const uint32_t corner = 3 * m->pieces.items[piece].triangles[i / 3] + (uint32_t)(i % 3);
            if (m->links.across[corner] == EDGE_BORDER && m->faces[corner / 3].area > 0)
                LIST_ADD(points, (border_point){dvec3_dot(measured_position(m, corner), direction), corner, piece});
        }
    }
    if (points.count)
        qsort(points.items, points.count, sizeof *points.items, by_place);
    return points;
}

static double median_border_edge(const measured_mesh *m, const border_points *points) {
    float *lengths = NEW(float, points->count);
    for (size_t i = 0; i < points->count; i++)
        lengths[i] = (float)(dvec3_length(measured_edge(m, points->items[i].corner)) / m->links.extent);
    const double median = points->count ? stats_percentile(lengths, points->count, 50) * m->links.extent : 0;
    free(lengths);
    return median;
}

/* Returns whether it united any. */
static bool unite_neighbours(const measured_mesh *m, const border_points *points, uint32_t *parents) {
    const double gap = WIDEST_SEAM_GAP * median_border_edge(m, points);
    bool has_united = false;
    for (size_t i = 0; i < points->count; i++) {
        const border_point *here = &points->items[i];
        for (size_t k = i + 1; k < points->count && k <= i + MOST_TRIED; k++) {
            const border_point *there = &points->items[k];
            if (there->along - here->along > gap)
                break;
            if (there->piece == here->piece ||
                dvec3_distance(measured_position(m, here->corner), measured_position(m, there->corner)) > gap)
                continue;
            const uint32_t a = forest_root(parents, topology_point(&m->links, here->corner));
            const uint32_t b = forest_root(parents, topology_point(&m->links, there->corner));
            parents[b] = a;
            has_united |= a != b;
        }
    }
    return has_united;
}

void *open_seams_close(const measured_mesh *m) {
    const model_mesh *part = m->part;
    border_points points = list_border_points(m);
    uint32_t *parents = forest_create(m->links.point_count);
    float(*closed)[3] = NULL;
    if (unite_neighbours(m, &points, parents)) {
        uint32_t *vertex_at = NEW(uint32_t, m->links.point_count);
        for (uint32_t i = 0; i < part->vertex_count; i++)
            vertex_at[m->links.point_of[i]] = i;
        closed = memory_new(part->vertex_count, sizeof *closed);
        for (size_t i = 0; i < part->vertex_count; i++)
            memcpy(closed[i], part->positions[vertex_at[forest_root(parents, m->links.point_of[i])]], sizeof *closed);
        free(vertex_at);
    }
    free(parents);
    free(points.items);
    return closed;
}
