/* The methods that run beside the user's displace(): `original`, `analytic`, `forward` and `central`. */
#include <stdlib.h>

#include "analysis/method/private.h"
#include "base/embedded.h"

uniforms method_uniforms(const method_input *in) {
    uniforms values = draw_unprojected_uniforms(in->draw, in->cam);
    uniforms_add_mat3(&values, in->draw->bindings.position.space == SPACE_WORLD ? "normaBefore" : "normaAfter",
                      method_matrix(in));
    return values;
}

bool method_run_displaced(const method_input *in, method_glsl method, uniforms values, normals *out, error *err) {
    glsl_source source = user_function_wrap_displace(in->draw->displace, method);
    /* `original` shares its program with draw_place. The others leave the position out, for the compiler to drop. */
    const feedback_outputs wanted = in->spec->kind == METHOD_ORIGINAL
                                        ? (feedback_outputs){{"normaMoved", "normaResult"}, {NULL, out->at_vertices}}
                                        : (feedback_outputs){{"normaResult"}, {out->at_vertices}};
    bool ok = draw_run_source(in->draw, in->gl, &source, in->arrays, &values, &wanted, err);
    source_free(&source);
    uniforms_free(&values);
    return ok;
}

bool method_original(const method_input *in, normals *out, error *err) {
    return method_run_displaced(in, METHOD_GLSL_ORIGINAL, method_uniforms(in), out, err);
}

bool method_analytic(const method_input *in, normals *out, error *err) {
    return method_run_displaced(in, METHOD_GLSL_ANALYTIC, method_uniforms(in), out, err);
}

bool method_differences(const method_input *in, normals *out, error *err) {
    const method_spec *spec = in->spec;
    char *code = string_format("%s%s%s%s", spec->curvature ? "#define NORMA_CURVATURE\n" : "",
                               spec->arbitrary_basis ? "#define NORMA_ARBITRARY\n" : "",
                               in->draw->base->spec.kind == SHAPE_SPHERE ? "#define NORMA_SPHERE\n" : "",
                               embedded_text("shader/program/shaders/differences.glsl"));
    uniforms values = method_uniforms(in);
    uniforms_add_number(&values, "normaStep", spec->step);
    uniforms_add_number(&values, "normaVisits", spec->kind == METHOD_CENTRAL ? 4 : 3);
    uniforms_add_mat3(&values, "normaInverseModel", affine_inverse(in->draw->transform).linear);
    bool ok = method_run_displaced(in, (method_glsl){.before = code}, values, out, err);
    free(code);
    return ok;
}
