#include "input/assemble/model_inputs.h"

#include <string.h>

#include "base/limits.h"

/* Each may have a number after it. */
static const char *const known_names[] = {"skinIndex",
                                          "skinWeight",
                                          "morphTarget",
                                          "morphNormal",
                                          "morphTangent",
                                          "color",
                                          "uv",
                                          "instanceMatrix",
                                          "boneMatrices",
                                          "boneTexture",
                                          "bindMatrix",
                                          "bindMatrixInverse",
                                          "morphTargetInfluences",
                                          "morphTargetBaseInfluence"};

static bool is_numbered(const char *name, const char *stem) {
    return string_starts_with(name, stem) && !name[strlen(stem) + strspn(name + strlen(stem), "0123456789")];
}

bool model_inputs_include(const char *name) {
    for (size_t i = 0; i < COUNT_OF(known_names); i++)
        if (is_numbered(name, known_names[i]))
            return true;
    return false;
}

/* The name that a variable stands for, or "" if it needs nothing from the model. */
static const char *meaning_of(const assembly *a, const shader_variable *variable) {
    const named_texts *binds = &a->spec->shader.binds;
    if (!variable->first_use || variable->storage == STORAGE_OUTPUT || uniforms_find(&a->draw.values, variable->name))
        return "";
    for (size_t i = 0; i < binds->count; i++)
        if (builtin_is_bound_as(variable->name, binds->items[i].name))
            return binds->items[i].value;
    return variable->name;
}

void model_inputs_request(const assembly *a, mesh_request *request) {
    request->with_streams = draw_is_users(&a->draw);
    for (size_t i = 0; request->with_streams && i < a->vertex->module->variables.count; i++) {
        const shader_variable *variable = &a->vertex->module->variables.items[i];
        const char *name = variable->storage == STORAGE_INPUT ? meaning_of(a, variable) : "";
        request->shader_skins |= is_numbered(name, "skinIndex") || is_numbered(name, "skinWeight");
        request->shader_morphs |= is_numbered(name, "morphTarget");
        request->shader_instances |= !strcmp(name, "instanceMatrix");
    }
}

static location place_of(const assembly *a, const shader_variable *variable) {
    return source_locate_word(&a->vertex->source, variable->first_use, variable->name);
}

static float *matrices_of(assembly *a, const affine *from, size_t count) {
    matrix4 *matrices = ARENA_NEW(&a->pool, matrix4, count);
    for (size_t i = 0; i < count; i++)
        matrices[i] = matrix4_from_affine(from[i]);
    return matrices->m[0];
}

static void add_floats(assembly *a, const char *name, const float *values, size_t count) {
    double *numbers = ARENA_NEW(&a->pool, double, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = values[i];
    uniforms_add(&a->draw.values, (uniform){.name = name, .numbers = numbers, .count = count});
}

static bool supply_joints(assembly *a, const shader_variable *variable, error *err) {
    const mesh *geometry = a->base->mesh;
    size_t count = geometry->joint_count;
    float *matrices = matrices_of(a, geometry->joints, count);
    if (variable->kind == SCALAR_SAMPLER) { /* as three.js has it: four texels for each */
        image *texture = image_create(4 * (int)count, 1, 4, IMAGE_F32);
        memcpy(texture->data, matrices, count * sizeof(matrix4));
        LIST_ADD(a->images, texture);
        uniforms_add(&a->draw.values, (uniform){.name = variable->name, .image = texture, .nearest = true});
        return true;
    }
    if (variable->rows != 4 || variable->columns != 4 || variable->elements < count)
        return error_at(err, place_of(a, variable),
                        "the model has %zu joints, so declare '%s' as an array of at least %zu mat4", count,
                        variable->name, count);
    add_floats(a, variable->name, matrices, 16 * count);
    return true;
}

static bool supply_uniform(assembly *a, const shader_variable *variable, const char *name, error *err) {
    const mesh *geometry = a->base->mesh;
    if ((!strcmp(name, "boneMatrices") || !strcmp(name, "boneTexture")) && geometry->joint_count)
        return supply_joints(a, variable, err);
    if (string_starts_with(name, "bindMatrix") && geometry->joint_count)
        uniforms_add_affine(&a->draw.values, variable->name, AFFINE_IDENTITY);
    else if (!strcmp(name, "morphTargetInfluences") && geometry->morph_count)
        add_floats(a, variable->name, geometry->morph_weights, geometry->morph_count);
    else if (!strcmp(name, "morphTargetBaseInfluence")) /* the targets are offsets */
        uniforms_add_number(&a->draw.values, variable->name, 1);
    return true;
}

/* For a shape with no instances of its own. An identity would hide a normal that ignores its instance, so these turn.
 * They scale unevenly only where the object's transform does, which tells the two faults apart. */
static const affine *default_instances(assembly *a, size_t *count) {
    const dmat3 m = a->draw.transform.linear;
    double x = dvec3_length(m.x), y = dvec3_length(m.y), z = dvec3_length(m.z), apart = 1.3 * a->base->extent;
    bool uneven = fabs(x - y) + fabs(y - z) > 1e-3 * x;
    const dmat3 stretch = {{uneven ? 0.6 : 0.8, 0, 0}, {0, uneven ? 1.1 : 0.8, 0}, {0, 0, 0.8}};
    affine *instances = ARENA_NEW(&a->pool, affine, *count = 2);
    instances[0] = (affine){{{0.8, 0.6, 0}, {-0.48, 0.64, 0.6}, {0.36, -0.48, 0.8}}, {-apart / 2, 0, 0}};
    instances[1] = (affine){dmat3_mul((dmat3){{0.8, 0, -0.6}, {0.168, 0.96, 0.224}, {0.576, -0.28, 0.768}}, stretch),
                            {apart / 2, 0, 0}};
    return instances;
}

static bool supply_instances(assembly *a, const shader_variable *variable, error *err) {
    const mesh *geometry = a->base->mesh;
    size_t count = geometry->instance_count;
    const affine *instances = count ? geometry->instances : default_instances(a, &count);
    if (count * geometry->vertex_count > LIMIT_VERTICES)
        return error_at(err, a->spec->shape.at, "with its %zu instances, this shape passes the limit of %d vertices",
                        count, LIMIT_VERTICES);
    bool *mirrored = ARENA_NEW(&a->pool, bool, count);
    for (size_t i = 0; i < count; i++)
        mirrored[i] = dmat3_determinant(instances[i].linear) < 0;
    LIST_ADD(a->streams,
             (stream){variable->name, SOURCE_HELD, matrices_of(a, instances, count), 16, count, .divisor = 1});
    a->draw.mirrored_instances = mirrored;
    shape_repeat(a->base, a->draw.instance_count = count);
    return true;
}

static stream stream_of(assembly *a, const shader_variable *variable, const mesh_stream *stored) {
    size_t count = stored->per_instance ? a->base->mesh->instance_count : a->base->instance_vertices;
    stream held = {variable->name,      SOURCE_HELD, stored->values,
                   stored->components,  count,       variable->kind != SCALAR_FLOAT,
                   stored->per_instance};
    if (held.integers) {
        int32_t *whole = ARENA_NEW(&a->pool, int32_t, count * stored->components);
        for (size_t i = 0; i < count * stored->components; i++)
            whole[i] = fabsf(stored->values[i]) < 0x1p31f ? (int32_t)stored->values[i] : 0;
        held.data = whole;
    }
    return held;
}

/* A shader gets UVs as they are stored. Mostly those are the shape's own, or upside down, and so have exact rates. */
static stream stored_uvs(assembly *a, const shader_variable *variable, const mesh_stream *stored) {
    size_t count = a->base->instance_vertices, same = 0, from_top = 0;
    for (size_t i = 0; i < count; i++) {
        const float *own = a->base->mesh->vertices[i].uv, *uv = stored->values + i * stored->components;
        same += uv[0] == own[0] && uv[1] == own[1];
        from_top += uv[0] == own[0] && fabsf(1 - uv[1] - own[1]) <= 1e-6f * (1 + fabsf(uv[1]));
    }
    if (same == count || from_top == count)
        return (stream){variable->name, .source = same == count ? SOURCE_UV : SOURCE_UV_FROM_TOP};
    return stream_of(a, variable, stored);
}

static bool supply_attribute(assembly *a, const shader_variable *variable, const char *name, error *err) {
    if (!strcmp(name, "instanceMatrix"))
        return a->draw.instance_count > 1 || supply_instances(a, variable, err);
    const mesh_stream *stored = mesh_find_stream(a->base->mesh, name);
    if (!stored)
        return true;
    for (stream *given = a->streams.items; given < a->streams.items + a->streams.count; given++) {
        if (!strcmp(given->name, variable->name)) {
            if (given->source == SOURCE_UV)
                *given = stored_uvs(a, variable, stored);
            return true;
        }
    }
    /* GL would pad it in silence. Only a fourth component of 1 is likely to be meant. */
    if (variable->columns > 1 || (variable->rows > stored->components && stored->components != 3))
        return error_at(err, place_of(a, variable), "the model's '%s' has %zu component%s, but the shader declares %zu",
                        name, stored->components, stored->components == 1 ? "" : "s", variable->count);
    LIST_ADD(a->streams, stream_of(a, variable, stored));
    return true;
}

bool model_inputs_supply(assembly *a, error *err) {
    bool ok = true;
    for (size_t i = 0; ok && draw_is_users(&a->draw) && i < a->vertex->module->variables.count; i++) {
        const shader_variable *variable = &a->vertex->module->variables.items[i];
        const char *name = meaning_of(a, variable);
        ok = (variable->storage == STORAGE_INPUT ? supply_attribute : supply_uniform)(a, variable, name, err);
    }
    a->draw.streams = a->streams.items;
    a->draw.stream_count = a->streams.count;
    return ok;
}
