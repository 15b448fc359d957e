#include "draw/uniform_values.h"

#include <cglm/mat4.h>
#include <string.h>

static matrix4 normal_matrix_of(dmat3 linear) {
    return matrix4_from_affine((affine){.linear = dmat3_inverse_transpose(linear)});
}

static matrix4 matrix_of(builtin which, affine model, affine view, matrix4 projection) {
    matrix4 model_view = matrix4_from_affine(affine_mul(view, model));
    switch (which) {
    case BUILTIN_MODEL: return matrix4_from_affine(model);
    case BUILTIN_VIEW: return matrix4_from_affine(view);
    case BUILTIN_MODEL_VIEW: return model_view;
    case BUILTIN_PROJECTION: return projection;
    case BUILTIN_VIEW_PROJECTION: return matrix4_mul(projection, matrix4_from_affine(view));
    case BUILTIN_MODEL_VIEW_PROJECTION: return matrix4_mul(projection, model_view);
    case BUILTIN_NORMAL_MATRIX: return normal_matrix_of(dmat3_mul(view.linear, model.linear));
    default: return normal_matrix_of(model.linear);
    }
}

static matrix4 in_form(matrix4 matrix, matrix_form form) {
    mat4 aligned;
    memcpy(aligned, matrix.m, sizeof aligned);
    if (form.inverse)
        glm_mat4_inv(aligned, aligned);
    if (form.transpose)
        glm_mat4_transpose(aligned);
    memcpy(matrix.m, aligned, sizeof aligned);
    return matrix;
}

/* A shader that has glTF's own UVs needs the image's first row at v = 0. */
static void add_normal_map(const draw *d, const char *name, size_t part, uniforms *set) {
    normal_map map = draw_given_map(d, part);
    uniform value = {.name = name, .image = map.image, .wrap = {map.wrap[0], map.wrap[1]}};
    for (size_t i = 0; i < d->stream_count; i++)
        value.from_top |= d->streams[i].source == SOURCE_UV_FROM_TOP;
    if (map.image)
        uniforms_add(set, value);
}

static void add_matrices(uniforms *set, const supplied_uniform *to, matrix4 matrix) {
    const size_t each = to->side * to->side, count = each * (to->elements ? to->elements : 1);
    double *numbers = ARENA_NEW(&set->pool, double, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = matrix.m[i % each / to->side][i % to->side];
    uniforms_add(set, (uniform){.name = to->name, .numbers = numbers, .count = count});
}

uniforms draw_uniforms_under(const draw *d, const camera *cam, matrix4 projection, size_t part) {
    uniforms set = {0};
    uniforms_add_all(&set, &d->values);
    for (const supplied_uniform *each = d->supplied; each < d->supplied + d->supplied_count; each++) {
        if (each->which == BUILTIN_NORMAL_MAP) {
            add_normal_map(d, each->name, part, &set);
        } else if (each->which == BUILTIN_CAMERA_POSITION) {
            uniforms_add_vector(&set, each->name, cam->eye);
        } else {
            const matrix4 matrix = matrix_of(each->which, d->transform, camera_view(cam), projection);
            add_matrices(&set, each, in_form(matrix, each->form));
        }
    }
    uniforms_add_affine(&set, "normaModel", d->transform);
    uniforms_add_mat3(&set, "normaBefore", dmat3_inverse_transpose(d->transform.linear));
    uniforms_add_mat3(&set, "normaAfter", DMAT3_IDENTITY);
    return set;
}

uniforms draw_uniforms(const draw *d, const camera *cam, size_t part) {
    return draw_uniforms_under(d, cam, camera_projection(cam), part);
}

uniforms draw_unprojected_uniforms(const draw *d, const camera *cam) {
    const matrix4 depth_to_w = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}};
    return draw_uniforms_under(d, cam,
                               d->bindings.position.depth_in_w ? depth_to_w : matrix4_from_affine(AFFINE_IDENTITY), 0);
}

const supplied_uniform *draw_supplied(const draw *d, const char *name) {
    for (size_t i = 0; i < d->supplied_count; i++)
        if (!strcmp(d->supplied[i].name, name))
            return &d->supplied[i];
    return NULL;
}

char *draw_sampler_name(const shader_variable *variable, size_t element) {
    return string_format(variable->elements ? "%s[%zu]" : "%s", variable->name, element);
}

char *draw_missing_message(const draw *d, const shader_variable *variable) {
    const char *name = variable->name;
    if (string_starts_with(name, "gl_"))
        return string_format("%s has no value here; use position or uv", name);
    if (variable->storage == STORAGE_INPUT && (variable->columns > 1 || variable->rows == 1))
        return string_format("the attribute '%s' has no value; give it a constant under 'attributes', or with --set "
                             "objects.0.shader.attributes.%s=VALUE",
                             name, name);
    if (variable->storage == STORAGE_INPUT)
        return string_format("the attribute '%s' has no value; bind it, as in --bind %s=position, or give it a "
                             "constant under 'attributes'",
                             name, name);
    if (draw_supplied(d, name))
        return string_format("the sampler '%s' has no image; give the object a 'normal_map'", name);
    if (variable->kind == SCALAR_SAMPLER)
        return string_format("the sampler '%s' has no image; give it {image: FILE} under 'uniforms' or with -u", name);
    if (variable->kind == SCALAR_OTHER)
        return string_format("the uniform '%s' has no value: norma can give none to a cube map, a shadow sampler, a "
                             "double and their kin",
                             name);
    if (draw_is_users(d) && variable->columns > 2)
        return string_format("the uniform '%s' has no value; bind it, as in --bind %s=modelMatrix, or set it with -u",
                             name, name);
    return string_format("the uniform '%s' has no value; set it under 'uniforms', or with -u %s=VALUE", name, name);
}
