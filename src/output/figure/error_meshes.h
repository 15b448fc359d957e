/* The meshes of one variant with their errors, from which come the page's 3D view and a figure's turned one. */
#pragma once

#include "analysis/result/result.h"
#include "geometry/image/image.h"
#include "output/figure/viewer_data.h"

typedef struct {
    const float (*positions)[4];
    affine to_world;
    const uint32_t *indices;
    size_t vertex_count, triangle_count;
    const float *angles; /* degrees at each vertex; NULL if the mesh is judged at its pixels */
} judged_mesh;

typedef struct {
    judged_mesh *meshes;
    size_t mesh_count;
    dvec3 center; /* of a sphere round them all, in the world */
    double radius;
    camera cam;
} judged_scene;

/* How the meshes' vertices, taken in order, become those of the page's surface. */
typedef struct {
    int32_t *merged; /* NULL if each is its own; to free() */
    size_t count;
} judged_vertices;

viewer_surface *judged_copy_surface(const judged_scene *all, judged_vertices *vertices);

/* Its pixels are left for the caller. Merged vertices have the worst of their angles. */
viewer_angles *judged_copy_angles(const judged_scene *all, const judged_vertices *vertices, int width, int height);

/* An image of the angles, seen from straight above the variant's worst point, with whatever covers it cut away. NULL if
 * it has no fault to show, as when it is within its tolerance. */
image *judged_turn_to_worst(const judged_scene *all, const variant_result *variant);
