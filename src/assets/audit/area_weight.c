#include "assets/audit/area_weight.h"

#include <stdlib.h>

#include "base/thresholds/assets.h"
#include "geometry/mesh/face_normals.h"

static double area_of(const model_mesh *part) {
    const indexed_triangles triangles = {
        part->indices, part->triangle_count, part->vertex_count, {(const float *)part->positions, 3}};
    double sum = 0;
    for (size_t t = 0; t < part->triangle_count; t++) {
        const double area = dvec3_length(face_area_vector(face_edges_of(&triangles, t, &DMAT3_IDENTITY))) / 2;
        sum += isfinite(area) ? area : 0;
    }
    return sum;
}

double *area_weight_of_meshes(const model *asset) {
    double *weights = NEW(double, asset->mesh_count), all_area = 0, all_triangles = 0;
    for (const model_instance *each = asset->instances.items; each < asset->instances.items + asset->instances.count;
         each++)
        weights[each->mesh] += pow(fabs(dmat3_determinant(each->transform.linear)), 2.0 / 3);
    for (size_t i = 0; i < asset->mesh_count; i++) {
        weights[i] *= asset->mesh_count > 1 ? area_of(&asset->meshes[i]) : 1;
        all_area += weights[i];
        all_triangles += (double)asset->meshes[i].triangle_count;
    }
    for (size_t i = 0; i < asset->mesh_count; i++)
        weights[i] = fmax(weights[i] / all_area, (double)asset->meshes[i].triangle_count / all_triangles);
    return weights;
}

bool area_weight_is_more_than_speck(double share, size_t triangle_count, double weight) {
    const bool is_whole_face = share * (double)triangle_count >= 0.5;
    return share * weight >= (is_whole_face ? NEVER_ERROR_AREA : ALWAYS_ERROR_AREA);
}
