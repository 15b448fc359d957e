/* `shader`: whatever the user's own shader computes. */
#include <stdlib.h>
#include <string.h>

#include "method/private.h"

void method_judged_to_world(const object *o, const camera *lens, vec4_array *values, size_t count) {
    dmat3 to_world = object_judged_to_world(o, lens);
    for (size_t i = 0; i < count; i++) {
        dvec3 written = dvec3_load(values[i]), turned = dmat3_apply(to_world, written);
        if (o->spec->shader.space == SPACE_OBJECT && dvec3_length(turned) > 0)
            turned = dvec3_scale(turned, dvec3_length(written) / dvec3_length(turned));
        dvec3_store(values[i], turned);
    }
}

bool method_shader(const method_input *in, normals *out, error *err) {
    const object *o = in->object;
    if (in->spec->matrix != MATRIX_INVERSE_TRANSPOSE)
        return error_at(err, in->spec->at, "the shader of '%s' transforms its own normals; remove 'normal_matrix'",
                        o->spec->name);
    if (in->own_normals) {
        memcpy(out->at_vertices, in->own_normals, o->arrays.count * sizeof(vec4_array));
        method_judged_to_world(o, in->lens, out->at_vertices, o->arrays.count);
    } else {
        free(out->at_vertices);
        out->at_vertices = NULL;
    }
    out->judged_at_pixels = o->fragment;
    out->pixel_shader = o->fragment ? NULL : out->pixel_shader;
    return true;
}
