/* `shader`: whatever the user's own shader computes. */
#include <stdlib.h>
#include <string.h>

#include "method/private.h"

bool method_shader(const method_input *in, normals *out, error *err) {
    const draw *d = in->draw;
    if (in->spec->matrix != MATRIX_INVERSE_TRANSPOSE)
        return error_at(err, in->spec->at, "the shader of '%s' transforms its own normals; remove 'normal_matrix'",
                        d->name);
    if (in->own_normals) {
        memcpy(out->at_vertices, in->own_normals, draw_vertex_count(d) * sizeof(vec4_array));
        draw_normals_to_world(d, in->lens, out->at_vertices, draw_vertex_count(d));
    } else {
        free(out->at_vertices);
        out->at_vertices = NULL;
    }
    out->judged_at_pixels = d->fragment;
    out->pixel_shader = d->fragment ? NULL : out->pixel_shader;
    return true;
}
