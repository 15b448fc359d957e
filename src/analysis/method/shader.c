/* `shader`: whatever the user's own shader computes. */
#include <stdlib.h>
#include <string.h>

#include "analysis/method/private.h"

bool method_shader(const method_input *in, normals *out, error *err) {
    const draw *d = in->draw;
    if (in->spec->matrix != MATRIX_INVERSE_TRANSPOSE)
        return error_at(err, in->spec->at, "the shader of '%s' transforms its own normals; remove 'normal_matrix'",
                        d->name);
    free(out->at_vertices);
    out->at_vertices = NULL;
    if (in->own_normals) {
        size_t count = draw_normal_count(d);
        vec4_array *in_world = memcpy(NEW(vec4_array, count), in->own_normals, count * sizeof(vec4_array));
        draw_normals_to_world(d, in->cam, in_world, count);
        if (d->bindings.normal.nodes.per_face)
            out->at_faces = in_world;
        else
            out->at_vertices = in_world;
    }
    out->judged_at_pixels = draw_normal_is_color(d);
    if (draw_normal_is_color(d))
        out->pixel_shader = NULL;
    return true;
}
