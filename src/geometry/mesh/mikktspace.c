/* The corners round a vertex form a group when their triangles share edges and are mirrored alike. A group's tangent is
 * the mean of its triangles' directions of u, each projected into the vertex's tangent plane and weighted by the
 * corner's angle there. */
#include "geometry/mesh/mikktspace.h"

#include <stdlib.h>

#include "base/forest.h"
#include "base/memory.h"
#include "geometry/mesh/distinct_rows.h"
#include "geometry/mesh/weld.h"

typedef struct {
    const mesh_vertex *vertices;
    const uint32_t *indices;
    size_t corner_count;
    uint32_t *welded;    /* by vertex: the same for the same position, normal and UV */
    int8_t *orientation; /* by triangle: 1, -1 when mirrored, or 0 when it has no area */
    uint32_t *leader;    /* by corner: a union-find forest */
} grouping;

uv_gradient uv_gradient_of(const dvec3 positions[3], const dvec2 uvs[3]) {
    dvec3 a = dvec3_sub(positions[1], positions[0]), b = dvec3_sub(positions[2], positions[0]);
    dvec2 s = {uvs[1].x - uvs[0].x, uvs[1].y - uvs[0].y}, t = {uvs[2].x - uvs[0].x, uvs[2].y - uvs[0].y};
    double area = (s.x * t.y - s.y * t.x) / 2, sign = area < 0 ? -1 : 1;
    uv_gradient gradient = {dvec3_add_scaled(dvec3_scale(a, sign * t.y), b, -sign * s.y),
                            dvec3_add_scaled(dvec3_scale(b, sign * s.x), a, -sign * t.x), area};
    double sizes = dvec3_length(gradient.along_u) * dvec3_length(gradient.along_v);
    if (!(sizes > 0 && isfinite(sizes) && isfinite(area)))
        gradient.area = 0;
    return gradient;
}

static uint32_t vertex_at(const grouping *job, size_t corner) { return job->welded[job->indices[corner]]; }

static uv_gradient triangle_gradient(const grouping *job, size_t triangle, dvec3 positions[3]) {
    dvec2 uvs[3];
    for (size_t c = 0; c < 3; c++) {
        const mesh_vertex *vertex = &job->vertices[job->indices[3 * triangle + c]];
        positions[c] = dvec3_load(vertex->position);
        uvs[c] = (dvec2){vertex->uv[0], vertex->uv[1]};
    }
    return uv_gradient_of(positions, uvs);
}

static uint32_t *weld_equal_vertices(const mesh_vertex *vertices, size_t count) {
    const weld_request request = {VERTEX_FLOATS(vertices, position), count, WELD_EXACT,
                                  .normals = VERTEX_FLOATS(vertices, normal), .uvs = VERTEX_FLOATS(vertices, uv)};
    return weld_vertices(&request, NULL);
}

static uint32_t find_leader(const grouping *job, size_t corner) { return forest_root(job->leader, (uint32_t)corner); }

static void join_corners(const grouping *job, size_t a, size_t b) {
    job->leader[find_leader(job, a)] = find_leader(job, b);
}

static void join_across_edges(const grouping *job) {
    uint32_t(*ends)[2] = memory_new(job->corner_count, sizeof *ends), *edges = NEW(uint32_t, job->corner_count);
    for (size_t corner = 0; corner < job->corner_count; corner++) {
        uint32_t from = vertex_at(job, corner), to = vertex_at(job, corner_next(corner));
        ends[corner][0] = from < to ? from : to;
        ends[corner][1] = from < to ? to : from;
    }
    size_t edge_count = distinct_rows(ends, job->corner_count, sizeof *ends, edges);
    free(ends);
    uint32_t *waiting = NEW(uint32_t, edge_count); /* the corner that starts the edge, plus one */
    for (size_t corner = 0; corner < job->corner_count; corner++) {
        if (!job->orientation[corner / 3])
            continue;
        uint32_t *slot = &waiting[edges[corner]], other = *slot - 1;
        if (!*slot) {
            *slot = (uint32_t)corner + 1;
        } else if (vertex_at(job, other) != vertex_at(job, corner)) {
            *slot = 0;
            if (job->orientation[other / 3] == job->orientation[corner / 3]) {
                join_corners(job, corner, corner_next(other));
                join_corners(job, corner_next(corner), other);
            }
        }
    }
    free(waiting);
    free(edges);
}

static void add_triangle(const grouping *job, size_t triangle, float (*sums)[4]) {
    dvec3 positions[3];
    uv_gradient gradient = triangle_gradient(job, triangle, positions);
    for (size_t c = 0; c < 3; c++) {
        dvec3 normal = dvec3_load(job->vertices[job->indices[3 * triangle + c]].normal);
        double angle = dvec3_angle(dvec3_reject(dvec3_sub(positions[(c + 1) % 3], positions[c]), normal),
                                   dvec3_reject(dvec3_sub(positions[(c + 2) % 3], positions[c]), normal));
        dvec3 tangent = dvec3_normalize(dvec3_reject(gradient.along_u, normal));
        float *sum = sums[find_leader(job, 3 * triangle + c)];
        if (dvec3_is_finite(tangent))
            dvec3_store(sum, dvec3_add_scaled(dvec3_load(sum), tangent, angle));
    }
}

/* `tangents` holds each group's sum at its leader. A corner with no area borrows from another at its vertex. */
static void spread_tangents(const grouping *job, size_t vertex_count, float (*tangents)[4]) {
    uint32_t *lender = NEW(uint32_t, vertex_count); /* a leader, plus one */
    for (size_t corner = 0; corner < job->corner_count; corner++) {
        if (find_leader(job, corner) != corner)
            continue;
        dvec3 normal = dvec3_load(job->vertices[job->indices[corner]].normal);
        dvec3 tangent = dvec3_normalize(dvec3_reject(dvec3_load(tangents[corner]), normal));
        bool found = dvec3_is_finite(tangent);
        dvec3_store(tangents[corner], found ? tangent : dvec3_perpendicular(normal));
        tangents[corner][3] = job->orientation[corner / 3] < 0 ? -1 : 1;
        if (found && !lender[vertex_at(job, corner)])
            lender[vertex_at(job, corner)] = (uint32_t)corner + 1;
    }
    for (size_t corner = 0; corner < job->corner_count; corner++) {
        uint32_t lent = job->orientation[corner / 3] ? 0 : lender[vertex_at(job, corner)];
        uint32_t from = lent ? lent - 1 : find_leader(job, corner);
        for (size_t c = 0; c < 4; c++)
            tangents[corner][c] = tangents[from][c];
    }
    free(lender);
}

void mikktspace_generate(const mesh_vertex *vertices, size_t vertex_count, const uint32_t *indices,
                         size_t triangle_count, float (*tangents)[4]) {
    grouping job = {vertices,
                    indices,
                    3 * triangle_count,
                    weld_equal_vertices(vertices, vertex_count),
                    NEW(int8_t, triangle_count),
                    forest_create(3 * triangle_count)};
    for (size_t triangle = 0; triangle < triangle_count; triangle++) {
        dvec3 p[3];
        double area = triangle_gradient(&job, triangle, p).area;
        bool collapsed = !(dvec3_distance(p[0], p[1]) * dvec3_distance(p[1], p[2]) * dvec3_distance(p[2], p[0]) > 0);
        job.orientation[triangle] = (int8_t)(collapsed ? 0 : (area > 0) - (area < 0));
    }
    for (size_t corner = 0; corner < job.corner_count; corner++)
        dvec3_store(tangents[corner], (dvec3){0, 0, 0});
    join_across_edges(&job);
    for (size_t triangle = 0; triangle < triangle_count; triangle++)
        if (job.orientation[triangle])
            add_triangle(&job, triangle, tangents);
    spread_tangents(&job, vertex_count, tangents);
    free(job.leader);
    free(job.orientation);
    free(job.welded);
}
