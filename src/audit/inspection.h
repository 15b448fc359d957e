/* One mesh under audit, in its own space, and the rules that look at it. */
#pragma once

#include "audit/finding.h"
#include "audit/map.h"
#include "model/model.h"

typedef struct {
    float normal[3]; /* unit, from the winding; zero with no area */
    float area;
    bool sound; /* large enough for rounding in the file not to have turned it */
} inspected_face;

/* Where findings lie on a mesh. A triangle's bit counts only if the mesh has it too. */
typedef struct {
    finding_set mesh, *triangles;
} mesh_marks;

typedef struct {
    const model_mesh *part;
    model_format format;
    const char *where;
    const map_survey *map; /* NULL unless the material has a normal map that could be read */
    const char *map_where;
    bool mapped;     /* the material has a normal map, read or not */
    bool green_down; /* the renderer expects DirectX maps */
    finding_list *findings;
    mesh_marks *marks;
    inspected_face *faces;
    bool *drawn; /* by vertex: a face with some area uses it */
    double area;
} inspection;

/* Runs every rule. The caller sets the members above `faces`, and frees `marks->triangles`. */
void inspection_run(inspection *job);

/* Adds a finding, at the mesh unless it has a `where` of its own. */
PRINTF_LIKE(3) void inspection_report(const inspection *job, finding item, const char *format, ...);

/* A running count of faulty things, their area and their worst angle. */
typedef struct {
    size_t count;
    double area, degrees;
} tally;

/* Marks the triangle, and counts it in `faulty`. */
void inspection_mark(const inspection *job, finding_kind kind, size_t triangle, double degrees, tally *faulty);
void inspection_mark_all(const inspection *job, finding_kind kind);

/* Marks the triangles that use a flagged vertex. */
void inspection_mark_vertices(const inspection *job, finding_kind kind, const bool *flagged);

static inline const char *inspection_triangles(const inspection *job, size_t count) {
    return findings_share(job->findings, count, job->part->triangle_count, "triangle");
}

static inline void inspection_corners(const inspection *job, size_t triangle, dvec3 positions[3]) {
    for (size_t c = 0; c < 3; c++)
        positions[c] = dvec3_load(job->part->positions[job->part->indices[3 * triangle + c]]);
}

/* NaN when the stored one has no direction. */
static inline dvec3 inspection_normal(const inspection *job, size_t vertex) {
    return dvec3_normalize(dvec3_load(job->part->normals[vertex]));
}

/* The rules. */
void attributes_inspect(const inspection *job);
void normals_inspect(const inspection *job);
void morphs_inspect(const inspection *job);
void tangents_inspect(const inspection *job);
void degenerate_inspect(const inspection *job);
