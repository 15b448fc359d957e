/* One mesh under audit, in its own space, and the rules that look at it. */
#pragma once

#include "assets/audit/audited_map.h"
#include "geometry/consistency/normal_faults.h"
#include "geometry/mesh/bitangent_way.h"

/* Where findings lie on a mesh. A triangle's bit counts only if the mesh has it too. */
typedef struct {
    finding_set mesh, *triangles;
    finding_set severe; /* those of the mesh's that are errors */
    bitangent_way way;  /* of most of its own bitangents */
    deviation_kind deviation;
    dmat3 lost_transform; /* with DEVIATE_TRANSFORMED: what would put its normals right */
} mesh_marks;

typedef struct {
    const model_mesh *part;
    model_format format;
    const char *where;
    audited_map *map;       /* NULL unless the material has a normal map that could be read */
    const mapped_mesh *use; /* NULL unless that is in tangent space, and the mesh has UVs */
    const char *map_where;
    bool mapped;           /* the material has a normal map, read or not */
    bool green_down;       /* the renderer expects DirectX maps */
    bool alone;            /* the model has no other mesh that could continue this one */
    bool reversals_cancel; /* the model's other maps show that green is reversed wherever the bitangents are */
    double weight;         /* its part in the model; see area_weight.h */
    dvec3 up;              /* the scene's +Y, in the space of the mesh where it is first placed */
    const uint8_t *sides;  /* from face_sides_classify_together, or NULL */
    finding_list *findings;
    mesh_marks *marks;
    measured_mesh mesh;
    uint8_t *own_sides; /* by triangle, while it is open: `sides` where those are known, and otherwise its own */
} audited_mesh;

/* Measures the mesh. The caller sets the members above `mesh`. */
void audited_mesh_open(audited_mesh *job);
void audited_mesh_close(audited_mesh *job);

/* The share of the mesh's area that is marked so. */
double audited_mesh_marked_share(const audited_mesh *job, finding_kind kind);

/* Runs every rule. */
void audited_mesh_check(const audited_mesh *job);

/* Adds a finding, at the mesh unless it has a `where` of its own. Mark its triangles first: an error in the direction
 * of faces, normals or tangents becomes a warning if they are a mere speck. */
PRINTF_LIKE(3) void audited_mesh_report(const audited_mesh *job, finding item, const char *format, ...);

/* A running count of faulty things, their area and their worst angle. */
typedef struct {
    size_t count;
    double area, degrees;
} fault_count;

/* Marks the triangle, and counts it in `faulty`. */
void audited_mesh_mark(const audited_mesh *job, finding_kind kind, size_t triangle, double degrees,
                       fault_count *faulty);
void audited_mesh_mark_all(const audited_mesh *job, finding_kind kind);

/* Marks the triangles that use a flagged vertex. */
void audited_mesh_mark_vertices(const audited_mesh *job, finding_kind kind, const bool *flagged);

static inline const char *audited_mesh_triangles(const audited_mesh *job, size_t count) {
    return findings_share(job->findings, count, job->part->triangle_count, "triangle");
}

/* The rules. */
void attributes_check(const audited_mesh *job);
void normals_check(const audited_mesh *job);
void cards_check(const audited_mesh *job);
void winding_check(const audited_mesh *job);
void smoothing_check(const audited_mesh *job);
void morphs_check(const audited_mesh *job);
void tangents_check(const audited_mesh *job);
void degenerate_check(const audited_mesh *job);

/* By a sample of its triangles. False if it has no tangents. */
bool tangents_mostly_point_down(const model_mesh *part);

/* The part of them that a change of material can alter. */
void attributes_check_map_needs(const audited_mesh *job);
void tangents_check_variant(const audited_mesh *job);
