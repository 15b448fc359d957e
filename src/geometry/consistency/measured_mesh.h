/* A mesh with its faces measured and joined up, ready to be asked whether its normals and winding agree with them. */
#pragma once

#include "geometry/consistency/topology.h"

/* Where a triangle's normals point, seen from its front. */
typedef enum { FACING_UNKNOWN, FACING_WITH, FACING_SIDEWAYS, FACING_AGAINST, FACING_COUNT } face_facing;

typedef struct {
    float normal[3]; /* unit, from the winding; zero with no area */
    float area;
    uint8_t facing;
    bool reliable; /* large enough for rounding in the file not to have turned it, and no skirt */
    bool skirt;    /* it hangs from a border, with the normals of that */
    bool turned;   /* wound against the rest of its piece */
    bool bent;     /* its normals are bent on purpose */
} measured_face;

/* Triangles that hang together by edges which only two of them share. */
typedef struct {
    uint32_t *triangles, count;
    uint32_t rim;   /* edges that lead to no other of them; 0 when it is closed */
    bool one_sided; /* like a Moebius strip */
} mesh_piece;

typedef struct {
    const model_mesh *part;
    bool alone; /* no other mesh could continue this one past its border */
    measured_face *faces;
    bool *drawn;        /* by vertex: a face with some area uses it */
    float *off_polygon; /* by vertex: degrees from any normal of its warped polygon; 180 if it is in none */
    double area;
    topology links;
    LIST(mesh_piece) pieces;
    uint32_t *by_piece; /* all triangles, piece after piece */
} measured_mesh;

/* Borrows `part`, whose normals may be NULL. */
measured_mesh measured_mesh_create(const model_mesh *part, bool alone);

/* Accepts a zeroed one, and leaves it so. */
void measured_mesh_free(measured_mesh *m);

static inline dvec3 measured_position(const measured_mesh *m, size_t corner) {
    return dvec3_load(m->part->positions[m->part->indices[corner]]);
}

static inline void measured_corners(const measured_mesh *m, size_t triangle, dvec3 positions[3]) {
    for (size_t c = 0; c < 3; c++)
        positions[c] = measured_position(m, 3 * triangle + c);
}

/* From the corner to the next one of its triangle. */
static inline dvec3 measured_edge(const measured_mesh *m, size_t corner) {
    return dvec3_sub(measured_position(m, corner_next(corner)), measured_position(m, corner));
}

static inline bool measured_face_is_judged(const measured_face *face) { return face->reliable && !face->bent; }

static inline dvec3 measured_face_normal(const measured_mesh *m, size_t triangle) {
    return dvec3_load(m->faces[triangle].normal);
}

/* Whether two vertices store the same normal, but for rounding. */
static inline bool measured_normals_match(const measured_mesh *m, size_t a, size_t b) {
    dvec3 apart = dvec3_sub(dvec3_load(m->part->normals[a]), dvec3_load(m->part->normals[b]));
    return a == b || dvec3_dot(apart, apart) < 1e-6;
}

static inline bool measured_is_flat_shaded(const measured_mesh *m, size_t triangle) {
    const uint32_t *corners = &m->part->indices[3 * triangle];
    return measured_normals_match(m, corners[0], corners[1]) && measured_normals_match(m, corners[0], corners[2]);
}

/* NaN when the stored one has no direction. */
static inline dvec3 measured_normal(const measured_mesh *m, size_t vertex) {
    return dvec3_normalize(dvec3_load(m->part->normals[vertex]));
}

/* Degrees by which the edge from `corner` is off square to the mean of the normals at its ends. On a sphere, a cylinder
 * or a cone with exact normals that is 0, however coarse the mesh. */
static inline double measured_off_square(const measured_mesh *m, size_t corner) {
    const dvec3 from = measured_normal(m, m->part->indices[corner]);
    const dvec3 to = measured_normal(m, m->part->indices[corner_next(corner)]);
    return fabs(90 - dvec3_angle(measured_edge(m, corner), dvec3_add(from, to)));
}

/* Some of a mesh's triangles. Start it zeroed. */
typedef struct {
    double count, area;
} mesh_portion;

static inline void portion_add(mesh_portion *portion, const measured_face *face) {
    portion->count++;
    portion->area += (double)face->area;
}

/* Whether a fault on so much of the mesh is more than a speck. */
bool portion_is_notable(const measured_mesh *m, mesh_portion portion);
