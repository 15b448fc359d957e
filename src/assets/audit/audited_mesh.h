/* One mesh under audit, in its own space, and the rules that look at it. */
#pragma once

#include "assets/audit/audited_map.h"
#include "assets/audit/topology.h"

/* Where a triangle's normals point, seen from its front. */
typedef enum { FACING_UNKNOWN, FACING_WITH, FACING_SIDEWAYS, FACING_AGAINST, FACING_COUNT } face_facing;

typedef struct {
    float normal[3]; /* unit, from the winding; zero with no area */
    float area;
    uint8_t facing;
    bool reliable; /* large enough for rounding in the file not to have turned it */
    bool turned;   /* wound against the rest of its piece */
    bool bent;     /* its normals are bent on purpose */
} audited_face;

/* Triangles that hang together by edges which only two of them share. */
typedef struct {
    uint32_t *triangles, count;
    uint32_t rim;   /* edges that lead to no other of them; 0 when it is closed */
    bool one_sided; /* like a Moebius strip */
} mesh_piece;

/* Where a triangle's bitangents point in the image. */
typedef enum { BITANGENT_UNKNOWN, BITANGENT_UP, BITANGENT_DOWN } bitangent_way;

/* Where findings lie on a mesh. A triangle's bit counts only if the mesh has it too. */
typedef struct {
    finding_set mesh, *triangles;
    finding_set severe; /* those of the mesh's that are errors */
    bitangent_way way;  /* of most of its own bitangents */
} mesh_marks;

typedef struct {
    const model_mesh *part;
    model_format format;
    const char *where;
    audited_map *map;   /* NULL unless the material has a normal map that could be read */
    const map_use *use; /* NULL unless that is in tangent space, and the mesh has UVs */
    const char *map_where;
    bool mapped;          /* the material has a normal map, read or not */
    bool green_down;      /* the renderer expects DirectX maps */
    bool alone;           /* the model has no other mesh that could continue this one */
    const uint8_t *sides; /* from winding_classify_together, or NULL */
    finding_list *findings;
    mesh_marks *marks;
    audited_face *faces;
    bool *drawn; /* by vertex: a face with some area uses it */
    double area;
    topology links;
    LIST(mesh_piece) pieces;
    uint32_t *by_piece; /* all triangles, piece after piece */
} audited_mesh;

/* Measures the mesh. The caller sets the members above `faces`. */
void audited_mesh_open(audited_mesh *job);
void audited_mesh_close(audited_mesh *job);

/* Runs every rule. */
void audited_mesh_check(const audited_mesh *job);

/* Adds a finding, at the mesh unless it has a `where` of its own. */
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

static inline dvec3 audited_mesh_position(const audited_mesh *job, size_t corner) {
    return dvec3_load(job->part->positions[job->part->indices[corner]]);
}

static inline void audited_mesh_corners(const audited_mesh *job, size_t triangle, dvec3 positions[3]) {
    for (size_t c = 0; c < 3; c++)
        positions[c] = audited_mesh_position(job, 3 * triangle + c);
}

static inline dvec3 audited_mesh_face(const audited_mesh *job, size_t triangle) {
    return dvec3_load(job->faces[triangle].normal);
}

/* Whether two vertices store the same normal, but for rounding. */
static inline bool audited_mesh_normals_match(const audited_mesh *job, size_t a, size_t b) {
    dvec3 apart = dvec3_sub(dvec3_load(job->part->normals[a]), dvec3_load(job->part->normals[b]));
    return a == b || dvec3_dot(apart, apart) < 1e-6;
}

static inline bool audited_mesh_is_flat_shaded(const audited_mesh *job, size_t triangle) {
    const uint32_t *corners = &job->part->indices[3 * triangle];
    return audited_mesh_normals_match(job, corners[0], corners[1]) &&
           audited_mesh_normals_match(job, corners[0], corners[2]);
}

/* NaN when the stored one has no direction. */
static inline dvec3 audited_mesh_normal(const audited_mesh *job, size_t vertex) {
    return dvec3_normalize(dvec3_load(job->part->normals[vertex]));
}

/* The rules. */
void attributes_check(const audited_mesh *job);
void normals_check(const audited_mesh *job);
void winding_check(const audited_mesh *job);
void morphs_check(const audited_mesh *job);
void tangents_check(const audited_mesh *job);
void degenerate_check(const audited_mesh *job);

/* The part of them that a change of material can alter. */
void attributes_check_map_needs(const audited_mesh *job);
void tangents_check_variant(const audited_mesh *job);
