#include "draw/draw.h"

#include <assert.h>
#include <string.h>

#include "geometry/mesh/bitangent_way.h"

#include "base/thresholds/reference.h"

const char *const coordinate_space_names[] = {
    [SPACE_VIEW] = "view", [SPACE_WORLD] = "world", [SPACE_OBJECT] = "object"};

draw draw_default(const char *name, const shape *base) {
    return (draw){.name = name,
                  .base = base,
                  .instance_count = 1,
                  .transform = AFFINE_IDENTITY,
                  .bindings.position = {"gl_Position", SPACE_VIEW, false, AFFINE_IDENTITY},
                  .bindings.normal = {.space = SPACE_VIEW, .to_space = DMAT3_IDENTITY},
                  .detail.map.strength = 1,
                  .material.finish = FINISH_DEFAULT};
}

static bool validate_stream(const draw *d, const stream *given, error *err) {
    const shader_variable *declared = module_find(d->vertex->module, STORAGE_INPUT, given->name);
    if (given->source != SOURCE_HELD || !declared)
        return true;
    location at = source_locate_word(&d->vertex->source, declared->first_use, declared->name);
    size_t needed =
        given->divisor ? (d->instance_count + given->divisor - 1) / given->divisor : draw_instance_vertices(d);
    if (given->count < needed)
        return error_at(err, at, "the attribute '%s' has %zu elements, but '%s' has %zu %s", given->name, given->count,
                        d->name, needed, given->divisor ? "instances" : "vertices");
    if (declared->columns > 1 ? given->components != declared->count : given->components - 1 > 3)
        return error_at(err, at, "the attribute '%s' has %zu components, which do not fill what the shader declares",
                        given->name, given->components);
    if (given->integers != (declared->kind != SCALAR_FLOAT))
        return error_at(err, at, "the attribute '%s' holds %s; declare it so", given->name,
                        given->integers ? "integers" : "floats");
    return true;
}

bool draw_validate(const draw *d, error *err) {
    assert(d->name && d->base && d->instance_count &&
           draw_vertex_count(d) == d->instance_count * d->base->instance_vertices);
    assert(d->vertex || (!d->fragment && !d->displace && !d->stream_count));
    assert(d->fragment || !draw_normal_is_color(d));
    if (!d->vertex)
        return true;
    for (size_t i = 0; i < d->stream_count; i++)
        if (!validate_stream(d, &d->streams[i], err))
            return false;
    const char *outputs[] = {d->bindings.position.name, d->bindings.normal.name};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (outputs[i] && !module_find(d->vertex->module, STORAGE_OUTPUT, outputs[i]))
            return error_in(err, source_line(&d->vertex->source, 1).at.file, "the shader never sets %s", outputs[i]);
    return true;
}

bool stream_adds_up_to_one(const stream *from) {
    for (size_t i = 0; i < from->count; i++) {
        const float *weights = (const float *)from->data + i * from->components;
        float sum = 0;
        for (size_t k = 0; k < from->components; k++) {
            if (weights[k] < 0)
                return false;
            sum += weights[k];
        }
        if (!(fabsf(sum - 1) < WEIGHT_SUM_SLACK))
            return false;
    }
    return true;
}

void stream_source_read(stream_source source, const mesh_vertex *vertex, float *values) {
    const float *n = vertex->normal, *t = vertex->tangent;
    switch (source) {
    case SOURCE_POSITION: memcpy(values, vertex->position, sizeof vertex->position); break;
    case SOURCE_NORMAL: memcpy(values, n, sizeof vertex->normal); break;
    case SOURCE_TANGENT: memcpy(values, t, sizeof vertex->tangent); break;
    case SOURCE_BITANGENT:
        for (int k = 0; k < 3; k++)
            values[k] = t[3] * (n[(k + 1) % 3] * t[(k + 2) % 3] - n[(k + 2) % 3] * t[(k + 1) % 3]);
        break;
    default: values[0] = vertex->uv[0]; values[1] = source == SOURCE_UV_FROM_TOP ? 1 - vertex->uv[1] : vertex->uv[1];
    }
}

const stream *stream_find(const stream *streams, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (!strcmp(streams[i].name, name))
            return &streams[i];
    return NULL;
}

const stream *draw_stream(const draw *d, const char *name) { return stream_find(d->streams, d->stream_count, name); }

normal_map draw_given_map(const draw *d, size_t part) {
    const mesh_part *own = &d->base->mesh->parts[part];
    normal_map map = d->detail.map;
    memcpy(map.wrap, own->wrap, sizeof map.wrap);
    if (!map.image) {
        map.image = own->normal_map;
        map.strength *= own->normal_strength;
    }
    map.is_undeclared = d->detail.found_green_down && d->detail.found_green_down[part];
    map.green_down |= map.is_undeclared;
    return map;
}

normal_map draw_normal_map(const draw *d, size_t part) {
    return d->detail.maps_are_shaders_own ? (normal_map){.strength = 1} : draw_given_map(d, part);
}

map_convention draw_map_convention(const draw *d, size_t part) {
    return draw_given_map(d, part).green_down != bitangents_point_down(d->base->mesh, part) ? MAP_DIRECTX : MAP_OPENGL;
}

bool draw_has_normal_map(const draw *d) {
    for (size_t part = 0; part < d->base->mesh->part_count; part++)
        if (draw_normal_map(d, part).image)
            return true;
    return false;
}

bool draw_declares(const draw *d, const char *uniform_name) {
    const program *stages[] = {d->vertex, d->fragment, d->detail.relief, d->material.painter};
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (stages[i] && module_find(stages[i]->module, STORAGE_UNIFORM, uniform_name))
            return true;
    return false;
}

affine draw_position_to_world(const draw *d, const camera *cam) {
    if (d->bindings.position.space == SPACE_WORLD)
        return d->bindings.position.to_space;
    return affine_mul(d->bindings.position.space == SPACE_VIEW ? affine_inverse(camera_view(cam)) : d->transform,
                      d->bindings.position.to_space);
}

affine draw_position_to_object(const draw *d, const camera *cam) {
    if (d->bindings.position.space == SPACE_OBJECT)
        return d->bindings.position.to_space;
    return affine_mul(affine_inverse(d->transform), draw_position_to_world(d, cam));
}

dmat3 draw_normal_to_world(const draw *d, const camera *cam) {
    if (d->bindings.normal.space == SPACE_WORLD)
        return d->bindings.normal.to_space;
    return dmat3_mul(d->bindings.normal.space == SPACE_VIEW ? dmat3_transpose(camera_view(cam).linear)
                                                            : dmat3_inverse_transpose(d->transform.linear),
                     d->bindings.normal.to_space);
}
