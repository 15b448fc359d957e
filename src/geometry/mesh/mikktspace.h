/* Tangents by the method of Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008), which glTF asks for and
 * most bakers use. */
#pragma once

#include "base/vec.h"
#include "geometry/mesh/mesh.h"

/* The directions in which u and v grow on a triangle, of any length. */
typedef struct {
    dvec3 along_u, along_v;
    double area; /* in UV: negative where the image is mirrored, and 0 where there are no directions */
} uv_gradient;

uv_gradient uv_gradient_of(const dvec3 positions[3], const dvec2 uvs[3]);

/* Writes a unit tangent, at right angles to the normal, and its w for each of the 3 `triangle_count` corners. It reads
 * the positions, unit normals and UVs. */
void mikktspace_generate(const mesh_vertex *vertices, size_t vertex_count, const uint32_t *indices,
                         size_t triangle_count, float (*tangents)[4]);
