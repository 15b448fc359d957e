/* The border is divided into runs at its corners. A cut changes the normals along the whole of a run, so a run counts
 * as cut if many of its normals match no recipe. Where nearly all of them match, the surface truly ends, and the few
 * that do not are as wrong as they would be anywhere else. A short run says little by itself, and counts as cut only if
 * much of the whole border is unmatched too. */
#include "geometry/consistency/cut_borders.h"

#include <stdlib.h>

#include "base/forest.h"
#include "base/thresholds/consistency.h"

/* A union-find forest over the corners, in which the border edges of a run have one root. To free(). */
static uint32_t *join_runs(const measured_mesh *m) {
    const topology *links = &m->links;
    uint32_t *runs = forest_create(3 * m->part->triangle_count);
    uint32_t *leaving = NEW(uint32_t, links->point_count); /* a border edge that starts there, plus one */
    for (uint32_t edge = 0; edge < 3 * m->part->triangle_count; edge++)
        if (links->across[edge] == EDGE_BORDER)
            leaving[topology_point(links, edge)] = edge + 1;
    for (uint32_t edge = 0; edge < 3 * m->part->triangle_count; edge++) {
        const uint32_t next = leaving[topology_point(links, corner_next(edge))];
        if (links->across[edge] == EDGE_BORDER && next &&
            dvec3_angle(measured_edge(m, edge), measured_edge(m, next - 1)) < BORDER_CORNER_DEGREES)
            runs[forest_root(runs, edge)] = forest_root(runs, next - 1);
    }
    free(leaving);
    return runs;
}

typedef struct {
    uint32_t ends, unmatched;
} run_counts;

static void count_edge(const measured_mesh *m, const recipe_fit *fits, size_t edge, run_counts *counts) {
    counts->ends += 2;
    counts->unmatched += !fits[m->part->indices[edge]].matched;
    counts->unmatched += !fits[m->part->indices[corner_next(edge)]].matched;
}

static bool is_run_cut(run_counts run, run_counts whole) {
    return run.unmatched > CUT_RUN_SHARE * run.ends &&
           (run.ends >= 2 * SHORTEST_CUT_RUN || whole.unmatched > CUT_BORDER_SHARE * whole.ends);
}

bool *cut_borders_find(const measured_mesh *m, const recipe_fit *fits) {
    const size_t corner_count = 3 * m->part->triangle_count;
    uint32_t *runs = join_runs(m);
    run_counts *counts = NEW(run_counts, corner_count), whole = {0};
    for (uint32_t edge = 0; edge < corner_count; edge++) {
        if (m->links.across[edge] == EDGE_BORDER) {
            count_edge(m, fits, edge, &counts[forest_root(runs, edge)]);
            count_edge(m, fits, edge, &whole);
        }
    }
    bool *is_cut = NEW(bool, m->links.point_count);
    for (uint32_t edge = 0; edge < corner_count; edge++)
        if (is_run_cut(counts[forest_root(runs, edge)], whole))
            is_cut[topology_point(&m->links, edge)] = is_cut[topology_point(&m->links, corner_next(edge))] = true;
    free(counts);
    free(runs);
    return is_cut;
}
