/* The methods that start from the displaced triangles: `mesh` and `flat`. */
#include <stdlib.h>
#include <string.h>

#include "method/private.h"

typedef struct {
    int32_t cell[6];
    uint32_t vertex;
} weld_key;

static int compare_keys(const void *a, const void *b) { return memcmp(a, b, offsetof(weld_key, vertex)); }

/* For each vertex, the one that stands for all its copies. A hard edge is no seam: its normals differ. */
static uint32_t *find_welds(const shape *base) {
    size_t count = base->mesh->vertex_count;
    weld_key *keys = NEW(weld_key, count);
    for (uint32_t i = 0; i < count; i++) {
        const mesh_vertex *vertex = &base->mesh->vertices[i];
        const double low[3] = {base->low.x, base->low.y, base->low.z}, off_round_numbers = 0.3183;
        keys[i].vertex = i;
        for (int k = 0; k < 3; k++) {
            keys[i].cell[k] = (int32_t)((vertex->position[k] - low[k]) / base->extent * 1e6 + off_round_numbers);
            keys[i].cell[3 + k] = (int32_t)((vertex->normal[k] + 1) * 500 + off_round_numbers);
        }
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    uint32_t *welds = NEW(uint32_t, count);
    for (size_t i = 0, first = 0; i < count; i++) {
        first = compare_keys(&keys[first], &keys[i]) ? i : first;
        welds[keys[i].vertex] = keys[first].vertex;
    }
    free(keys);
    return welds;
}

/* Its length is twice the triangle's area. */
static dvec3 face_normal(const method_input *in, const working_space *space, size_t triangle, dvec3 corners[3]) {
    for (size_t k = 0; k < 3; k++)
        corners[k] = affine_apply(space->from_output,
                                  dvec3_load(in->positions[in->draw->base->mesh->indices[3 * triangle + k]]));
    return dvec3_cross(dvec3_sub(corners[1], corners[0]), dvec3_sub(corners[2], corners[0]));
}

/* A sphere has a copy of each pole that no triangle uses: the last of its top row, and the first of its bottom one. */
static size_t used_copy(const shape *base, size_t vertex) {
    if (base->spec.kind != SHAPE_SPHERE)
        return vertex;
    return vertex == base->columns - 1 ? vertex - 1 : vertex == (base->rows - 1) * base->columns ? vertex + 1 : vertex;
}

bool method_mesh(const method_input *in, normals *out, error *err) {
    const mesh *geometry = in->draw->base->mesh;
    const working_space space = method_working_space(in);
    uint32_t *welds = in->spec->weld ? find_welds(in->draw->base) : NULL;
    dvec3 *sums = NEW(dvec3, geometry->vertex_count);
    for (size_t triangle = 0; triangle < geometry->triangle_count; triangle++) {
        dvec3 corners[3], normal = face_normal(in, &space, triangle, corners);
        double area = dvec3_length(normal);
        for (size_t k = 0; k < 3 && area != 0; k++) {
            double weight = in->spec->weight == WEIGHT_AREA ? 1 : 1 / area;
            if (in->spec->weight == WEIGHT_ANGLE)
                weight *= dvec3_angle(dvec3_sub(corners[(k + 1) % 3], corners[k]),
                                      dvec3_sub(corners[(k + 2) % 3], corners[k]));
            uint32_t vertex = geometry->indices[3 * triangle + k];
            dvec3 *sum = &sums[welds ? welds[vertex] : vertex];
            *sum = dvec3_add_scaled(*sum, normal, weight);
        }
    }
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        dvec3 sum = sums[welds ? welds[i] : used_copy(in->draw->base, i)];
        dvec3_store(out->at_vertices[i], dmat3_apply(space.normal_to_world, dvec3_normalize(sum)));
    }
    free(sums);
    free(welds);
    (void)err;
    return true;
}

/* A vertex has no normal of its own here, so only pixels are measured. */
bool method_flat(const method_input *in, normals *out, error *err) {
    const working_space space = method_working_space(in);
    free(out->at_vertices);
    *out = (normals){.pixel_shader = "flat.glsl", .judged_at_pixels = true};
    uniforms_add_mat3(&out->values, "normaToWorking", space.from_output.linear);
    uniforms_add_mat3(&out->values, "normaFromWorking", space.normal_to_world);
    (void)err;
    return true;
}
