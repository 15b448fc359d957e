/* `auto`: the displacement's derivatives, written by norma and run on GL. */
#include <stdlib.h>

#include "method/derive.h"
#include "method/private.h"
#include "object/traced.h"

/* Works on any shape and in any space, because the shape's rates come as attributes. Frees `values`. */
static bool run_differentiated(const method_input *in, uniforms values, dmat3 after, vec4_array *normal,
                               vec4_array *along_t, error *err) {
    object *o = in->object;
    traced surface;
    bool ok = traced_create(&surface, o, o->vertex, &values, SYMBOLIC_NONE, err);
    if (ok) {
        glsl_source source = traced_to_shader(&surface, &values);
        uniforms_add_mat3(&values, "normaCofactor", dmat3_cofactor(object_output_to_object(o, in->lens).linear));
        uniforms_add_mat3(&values, "normaAfter", after);
        const capture_list wanted = {{"normaResult", "normaAlongT"}, {normal, along_t}};
        ok =
            traced_check_length(&surface, err) && object_capture(o, in->gl, &source, &o->arrays, &values, &wanted, err);
        source_free(&source);
    }
    tape_destroy(surface.tape);
    uniforms_free(&values);
    return ok;
}

bool method_auto(const method_input *in, normals *out, error *err) {
    const object *o = in->object;
    if (object_has_shader(o) || o->spec->displace_in_world || !derive_is_exact_on(o->base->spec.kind)) {
        dmat3 after =
            o->spec->displace_in_world ? dmat3_inverse_transpose(o->spec->transform.linear) : method_matrix(in);
        return run_differentiated(in, method_uniforms(in), after, out->at_vertices, NULL, err);
    }
    char *code = derive_function(o, "normaMethod", err);
    bool ok = code && method_run_displaced(in, (method_glsl){.after = code}, method_uniforms(in), out, err);
    free(code);
    return ok;
}

bool method_find_frames(const method_input *in, normals *out, error *err) {
    const object *o = in->object;
    size_t count = o->arrays.count;
    out->frame_normals = NEW(vec4_array, count);
    out->frame_tangents = NEW(vec4_array, count);
    bool displaced = object_is_displaced(o);
    if (displaced && !run_differentiated(in, object_uniforms(o, in->lens, false, 0), DMAT3_IDENTITY, out->frame_normals,
                                         out->frame_tangents, err))
        return false;
    dmat3 to_object = object_output_to_object(o, in->lens).linear, matrix = method_matrix(in);
    for (size_t i = 0; i < count; i++) {
        const mesh_vertex *vertex = &o->arrays.vertices[i];
        dvec3 normal = dvec3_load(displaced ? out->frame_normals[i] : vertex->normal);
        dvec3 tangent =
            displaced ? dmat3_apply(to_object, dvec3_load(out->frame_tangents[i])) : dvec3_load(vertex->tangent);
        dvec3_store(out->frame_normals[i], normal);
        dvec3_store(out->frame_tangents[i], dvec3_normalize(tangent));
        out->frame_tangents[i][3] = vertex->tangent[3];
        dvec3_store(out->at_vertices[i], dmat3_apply(matrix, normal));
    }
    uniforms_add_buffer(&out->values, "normaFrameNormals", out->frame_normals, count);
    uniforms_add_buffer(&out->values, "normaFrameTangents", out->frame_tangents, count);
    return true;
}
