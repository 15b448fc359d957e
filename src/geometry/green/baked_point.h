/* A normal map at points of a mesh, in the frame that a baker would have used: for the tests of how the two fit. */
#pragma once

#include "geometry/green/uv_islands.h"
#include "geometry/image/map_statistics.h"

/* With more triangles than this, what needs the mesh welded is left out where it can be. */
enum { BAKE_LARGE_MESH = 100000 };

/* The bitangent points up the image. `texel` is a unit normal, or NaN where the map cannot be read. */
typedef struct {
    dvec3 tangent, bitangent, normal, face, texel;
    size_t triangle;
    double weights[3];
} baked_point;

/* The mesh must have normals and UVs. */
baked_point baked_point_at(const map_texels *map, const model_mesh *part, size_t triangle, const double weights[3]);

typedef void baked_point_visitor(void *context, const baked_point *point);

/* Each visits some thousands of points: the first as many on every triangle, and the second evenly over the area. */
void baked_points_visit(const map_texels *map, const model_mesh *part, baked_point_visitor *visit, void *context);
void baked_points_visit_by_area(const map_texels *map, const model_mesh *part, baked_point_visitor *visit,
                                void *context);

/* Sums of products, in x and in y, between the map and a direction that it might turn the normal to. */
typedef struct {
    double together[2], of_direction[2], of_map[2];
    size_t count;
} bake_sums;

/* Only the part of `direction` that lies across the normal counts. */
void bake_sums_add(bake_sums *sums, const baked_point *point, dvec3 direction);

/* Along x (0) or y (1); 0 if there are too few points, or the direction hardly leaves the normal that way. */
double bake_sums_correlation(const bake_sums *sums, size_t axis);
