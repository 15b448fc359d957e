/* An object's undisplaced shape: its mesh, and the smooth surface that the mesh stands for. */
#pragma once

#include "base/messages.h"
#include "geometry/mesh/triangles.h"

struct mesh_request;

/* X(id, name, the shape's shape_type) */
#define SHAPES(X)                                                                                                      \
    X(PLANE, "plane", shape_plane)                                                                                     \
    X(SPHERE, "sphere", shape_sphere)                                                                                  \
    X(TORUS, "torus", shape_torus)                                                                                     \
    X(CYLINDER, "cylinder", shape_cylinder)                                                                            \
    X(CUBE, "cube", shape_cube)                                                                                        \
    X(LETTER_F, "letter-f", shape_letter_f)                                                                            \
    X(MESH, "mesh", shape_model)

#define SHAPE_CONSTANT(id, name, type) SHAPE_##id,
typedef enum { SHAPES(SHAPE_CONSTANT) SHAPE_COUNT } shape_kind;
#undef SHAPE_CONSTANT

enum { FACING_Z, FACING_X, FACING_Y, FACING_BACK, PLANE_FACING_COUNT };
extern const char *const facing_names[PLANE_FACING_COUNT];

typedef struct {
    shape_kind kind;
    double size[3], radius, tube;
    double segments[2];
    int facing; /* of a plane */
    const char *file;
    const char *animation; /* NULL leaves a model at rest */
    double time;
    location at;
} shape_spec;

/* How a point's attributes change for a unit step along t (index 0) and b (index 1). */
typedef struct {
    dvec3 n[2], t[2];
    dvec2 uv[2];
} base_rates;

/* A point of the undisplaced surface. t, b and n are orthonormal, with t x b = n; a map's bitangent is w b. */
typedef struct {
    dvec3 p, n, t, b;
    dvec2 uv;
    double w;
    base_rates rate;
    uint32_t vertex; /* the nearest one */
    bool pole;       /* u has no derivative here */
} base_point;

/* What makes a shape: one of these, and a row in SHAPES. */
typedef struct {
    shape_spec defaults; /* a key is offered when its default is not zero */
    size_t size_count, segment_count;
    int least_segments[2];
    bool rows_run_up; /* for grids: whether v grows from one row to the next */
    image_wrap wrap[2];
    double (*count_vertices)(const shape_spec *spec);
    mesh *(*build)(const shape_spec *spec);

    /* Only for grids, whose surface is known in closed form. */
    base_point (*at_uv)(const shape_spec *spec, dvec2 uv);

    /* Optional: the true point for a position near the surface; `near` picks the side of the seam. */
    base_point (*at_position)(const shape_spec *spec, dvec3 position, dvec2 near);
} shape_type;

extern const shape_type *const shape_types[SHAPE_COUNT];
extern const char *const shape_names[SHAPE_COUNT];

typedef struct {
    shape_spec spec;
    const shape_type *type;
    mesh *mesh;
    size_t columns, rows;     /* of vertices; 0 unless the shape is a grid */
    size_t instance_vertices; /* all of them, unless the shape is repeated */
    bool normals_from_faces;  /* none came with the mesh, so they are only estimates */
    dvec3 low, high;
    double extent;     /* the longest side of the bounds */
    base_rates *rates; /* at each vertex; NULL for grids */
} shape;

/* `wanted`, whose file and pose come from `spec`, and `warnings` are for a model; see mesh_load. */
shape *shape_create(const shape_spec *spec, const struct mesh_request *wanted, messages *warnings, error *err);

/* The same for any shape but a model, which cannot fail. */
shape *shape_generate(const shape_spec *spec);

/* Takes over `geometry`, whose normals are unit vectors. Its tangents may be zero. */
shape *shape_from_mesh(mesh *geometry);

/* Gives the shape `count` copies of its vertices, one after another. In each part, the first copy's triangles come
 * first. */
void shape_repeat(shape *base, size_t count);
void shape_destroy(shape *base);

/* The columns t, b and n of a plane. */
dmat3 shape_plane_frame(const shape_spec *spec);

/* p, n and uv are exactly the attributes that GL gets. */
base_point shape_vertex_point(const shape *base, size_t vertex);

/* `second` and `third` are the weights of the triangle's second and third corners. */
base_point shape_triangle_point(const shape *base, size_t triangle, double second, double third);

/* The point a very short way along t and b from `from`. */
base_point shape_nearby_point(const shape *base, const base_point *from, double along_t, double along_b);

/* Each vertex's point (see mesh/weld.h) when the vertices are at `positions`, to free(). Seams are closed, and hard
 * edges too if `across_hard_edges`. Instances stay apart. */
uint32_t *shape_weld(const shape *base, strided_floats positions, bool across_hard_edges);

/* For each vertex, whether it lies on a border or a seam. To free(). */
bool *shape_find_borders(const shape *base);
