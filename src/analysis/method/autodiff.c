/* `auto`: the displacement's derivatives, written by norma and run on GL. */
#include <stdlib.h>

#include "analysis/derive/derive.h"
#include "analysis/method/private.h"
#include "draw/traced_shader.h"

/* Works on any shape and in any space, because the shape's rates come as attributes. Frees `values`. */
static bool run_differentiated(const method_input *in, uniforms values, dmat3 after, vec4_array *normal,
                               vec4_array *along_t, error *err) {
    const draw *d = in->draw;
    traced surface;
    bool ok = traced_create(&surface, d, d->vertex, &values, in->tracing, err);
    if (ok && traced_holds_inputs(&surface))
        ok = error_at(err, in->spec->at,
                      "this method cannot run on '%s', whose shader moves each vertex by data of its own; use the "
                      "method shader or mesh",
                      d->name);
    if (ok) {
        glsl_source source = traced_to_shader(&surface, &values);
        uniforms_add_mat3(&values, "normaCofactor", dmat3_cofactor(draw_position_to_object(d, in->cam).linear));
        uniforms_add_mat3(&values, "normaAfter", after);
        const feedback_outputs wanted = {{"normaResult", "normaAlongT"}, {normal, along_t}};
        ok = traced_check_length(&surface, err) &&
             draw_run_source(d, in->gl, &source, in->arrays, &values, &wanted, err);
        source_free(&source);
    }
    traced_free(&surface);
    uniforms_free(&values);
    return ok;
}

bool method_auto(const method_input *in, normals *out, error *err) {
    const draw *d = in->draw;
    if (d->bindings.position.space != SPACE_OBJECT || !derive_is_exact_on(d->base->spec.kind)) {
        dmat3 after = d->bindings.position.space == SPACE_WORLD ? dmat3_inverse_transpose(d->transform.linear)
                                                                : method_matrix(in);
        return run_differentiated(in, method_uniforms(in), after, out->at_vertices, NULL, err);
    }
    char *code = derive_function(d, in->tracing, "normaMethod", err);
    bool ok = code && method_run_displaced(in, (method_glsl){.after = code}, method_uniforms(in), out, err);
    free(code);
    return ok;
}

bool method_find_frames(const method_input *in, normals *out, error *err) {
    const draw *d = in->draw;
    size_t count = draw_vertex_count(d);
    out->frame_normals = NEW(vec4_array, count);
    out->frame_tangents = NEW(vec4_array, count);
    bool displaced = d->vertex;
    if (displaced && !run_differentiated(in, draw_unprojected_uniforms(d, in->cam), DMAT3_IDENTITY, out->frame_normals,
                                         out->frame_tangents, err))
        return false;
    dmat3 to_object = draw_position_to_object(d, in->cam).linear, matrix = method_matrix(in);
    for (size_t i = 0; i < count; i++) {
        const mesh_vertex *vertex = &d->base->mesh->vertices[i];
        dvec3 normal = dvec3_load(displaced ? out->frame_normals[i] : vertex->normal);
        dvec3 tangent = displaced ? dmat3_apply(to_object, dvec3_load(out->frame_tangents[i]))
                                  : dvec3_reject(dvec3_load(vertex->tangent), normal);
        dvec3_store(out->frame_normals[i], normal);
        dvec3_store(out->frame_tangents[i], dvec3_normalize(tangent));
        out->frame_tangents[i][3] = vertex->tangent[3];
        dvec3_store(out->at_vertices[i], dmat3_apply(matrix, normal));
    }
    uniforms_add_buffer(&out->values, "normaFrameNormals", out->frame_normals, count);
    uniforms_add_buffer(&out->values, "normaFrameTangents", out->frame_tangents, count);
    return true;
}
