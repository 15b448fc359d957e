/* The table of methods, and which of them an object runs. */
#include <stdlib.h>

#include "analysis/method/private.h"

#define NO_ANALYTIC_NORMAL "its GLSL does not define vec3 displacedNormal(vec3 p, vec3 n, vec2 uv)"

static method_function *const functions[METHOD_COUNT] = {
    [METHOD_ORIGINAL] = method_original,   [METHOD_ANALYTIC] = method_analytic,   [METHOD_AUTO] = method_auto,
    [METHOD_FORWARD] = method_differences, [METHOD_CENTRAL] = method_differences, [METHOD_GRID] = method_grid,
    [METHOD_MESH] = method_mesh,           [METHOD_FLAT] = method_flat,           [METHOD_MAP] = method_map,
    [METHOD_BUMP] = method_bump,           [METHOD_SHADER] = method_shader};

/* What the object lacks for the method to be about it, or NULL. */
static const char *lacking(const draw *d, const method_spec *spec) {
    switch (spec->kind) {
    case METHOD_MAP: return draw_has_normal_map(d) ? NULL : "a 'normal_map'";
    case METHOD_BUMP: return d->detail.relief || spec->height_file ? NULL : "a 'relief', or a height map as its 'file'";
    case METHOD_SHADER: return draw_is_users(d) ? NULL : "a 'shader'";
    case METHOD_GRID: return d->base->columns ? NULL : "a grid of vertices: a plane, a sphere or a torus";
    default: return NULL;
    }
}

bool method_check_scene(const draw *const *draws, size_t count, const method_spec *spec, error *err) {
    for (size_t i = 0; i < count; i++)
        if (!lacking(draws[i], spec))
            return true;
    return error_at(err, spec->at, "the method %s needs an object with %s", method_names[spec->kind],
                    lacking(draws[0], spec));
}

static bool choose_default(const draw *d, bool judge, method_kind *chosen, error *err) {
    *chosen = draw_is_users(d)          ? METHOD_SHADER
              : draw_has_normal_map(d)  ? METHOD_MAP
              : !d->vertex              ? METHOD_ORIGINAL
              : d->displace->has_normal ? METHOD_ANALYTIC
                                        : METHOD_AUTO;
    return *chosen != METHOD_AUTO || !judge ||
           error_at(err, d->displace->named_at,
                    "there is nothing to judge for '%s': %s; add it (norma derive writes one), or name a method under "
                    "'variants', such as {normals: forward}",
                    d->name, NO_ANALYTIC_NORMAL);
}

bool method_choose(const draw *d, const method_spec *spec, bool judge, method_kind *chosen, error *err) {
    if (spec->kind == METHOD_DEFAULT || lacking(d, spec))
        return choose_default(d, judge, chosen, err);
    bool needs_displace = spec->kind == METHOD_ANALYTIC || spec->kind == METHOD_FORWARD || spec->kind == METHOD_CENTRAL;
    *chosen = (needs_displace || spec->kind == METHOD_AUTO) && !d->vertex ? METHOD_ORIGINAL : spec->kind;
    if (needs_displace && draw_is_users(d))
        return error_at(err, spec->at,
                        "the method %s needs a 'displace', but '%s' has a whole 'shader'; use the method shader",
                        method_names[spec->kind], d->name);
    if (*chosen == METHOD_ANALYTIC && !d->displace->has_normal)
        return error_at(err, spec->at,
                        "the method analytic cannot run on '%s': %s; add it, or let norma derive write it", d->name,
                        NO_ANALYTIC_NORMAL);
    return true;
}

bool method_run(method_kind kind, const method_input *in, normals *out, error *err) {
    *out = (normals){.at_vertices = NEW(vec4_array, draw_vertex_count(in->draw)), .pixel_shader = METHOD_INTERPOLATED};
    if (!functions[kind](in, out, err))
        return false;
    if (out->at_vertices)
        uniforms_add_buffer(&out->values, "normaNormals", out->at_vertices, draw_vertex_count(in->draw));
    uniforms_add_mat3(&out->values, "normaMatrix", method_matrix(in));
    return true;
}

void normals_free(gl_context *gl, normals *computed) {
    vec4_array *arrays[] = {computed->at_vertices, computed->at_faces, computed->frame_normals,
                            computed->frame_tangents};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        gl_forget(gl, arrays[i]);
        free(arrays[i]);
    }
    uniforms_free(&computed->values);
    *computed = (normals){0};
}

char *method_describe(method_kind kind, const method_spec *spec) {
    const struct {
        bool applies;
        const char *words;
    } options[] = {{spec->arbitrary_basis, "arbitrary basis"},
                   {!spec->curvature, "no curvature"},
                   {spec->wrap_edges, "wrapped"},
                   {spec->flip_y, "Y flipped"},
                   {kind == METHOD_MESH, face_weight_names[spec->weight]},
                   {!spec->weld, "not welded"},
                   {spec->flip_green, "green flipped"},
                   {spec->srgb, "as sRGB"},
                   {spec->ignore_handedness, "no handedness"},
                   {spec->world_tangents, "world tangents"}};
    text out = {0};
    text_add(&out, method_names[kind]);
    if (kind == METHOD_FORWARD || kind == METHOD_CENTRAL)
        text_format(&out, " %g", spec->step);
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i].applies)
            text_format(&out, ", %s", options[i].words);
    if (spec->matrix != MATRIX_INVERSE_TRANSPOSE)
        text_format(&out, ", %s matrix", spec->matrix == MATRIX_NONE ? "no" : normal_matrix_names[spec->matrix]);
    return out.chars;
}

dmat3 method_matrix(const method_input *in) {
    dmat3 model = in->draw->transform.linear;
    switch (in->spec->matrix) {
    case MATRIX_WORLD: return model;
    case MATRIX_COFACTOR: return dmat3_cofactor(model);
    case MATRIX_NONE: return DMAT3_IDENTITY;
    default: return dmat3_inverse_transpose(model);
    }
}

working_space method_working_space(const method_input *in) {
    affine model = in->draw->transform;
    if (in->draw->bindings.position.space != SPACE_WORLD)
        return (working_space){draw_position_to_object(in->draw, in->cam), AFFINE_IDENTITY, method_matrix(in)};
    return (working_space){AFFINE_IDENTITY, model,
                           dmat3_scale(DMAT3_IDENTITY, dmat3_determinant(model.linear) < 0 ? -1 : 1)};
}
