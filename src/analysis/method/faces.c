/* The methods that start from the displaced triangles: `mesh` and `flat`. */
#include <stdlib.h>

#include "analysis/method/private.h"
#include "geometry/mesh/face_normals.h"

static const normal_weighting weightings[] = {
    [WEIGHT_AREA] = WEIGHTING_AREA, [WEIGHT_ANGLE] = WEIGHTING_ANGLE, [WEIGHT_UNIFORM] = WEIGHTING_UNIFORM};

/* A sphere has a copy of each pole that no triangle uses: the last of its top row, and the first of its bottom one. */
static size_t used_copy(const shape *base, size_t vertex) {
    if (base->spec.kind != SHAPE_SPHERE)
        return vertex;
    return vertex == base->columns - 1 ? vertex - 1 : vertex == (base->rows - 1) * base->columns ? vertex + 1 : vertex;
}

bool method_mesh(const method_input *in, normals *out, error *err) {
    const mesh *geometry = in->draw->base->mesh;
    const working_space space = method_working_space(in);
    uint32_t *welds = NULL;
    if (in->spec->weld)
        welds = shape_weld(in->draw->base, VERTEX_FLOATS(geometry->vertices, position), false);
    const indexed_triangles displaced = mesh_triangles_at(geometry, in->positions);
    dvec3 *sums = face_normal_sums(&displaced, space.from_output.linear, welds, weightings[in->spec->weight]);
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
