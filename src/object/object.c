#include "object/object.h"

#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"
#include "object/builtin.h"
#include "object/compose.h"
#include "object/values.h"

enum { FIRST_LOOP_CAP = 16 };

static bool can_be_a_normal(const shader_variable *variable) {
    return variable->storage == STORAGE_OUTPUT && variable->kind == SCALAR_FLOAT && variable->rows >= 3 &&
           variable->columns == 1 && !variable->elements && !string_starts_with(variable->name, "gl_");
}

static const char *member_of(const char *name) { return strrchr(name, '.') ? strrchr(name, '.') + 1 : name; }

static bool find_judged_output(object *o, error *err) {
    const shader_spec *shader = &o->spec->shader;
    const char *name = shader->normal ? shader->normal : "vNormal";
    const module *m = o->vertex->module;
    text offered = {0};
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        if (can_be_a_normal(v) &&
            (!strcmp(v->name, name) || (!o->judged && !strcmp(member_of(v->name), member_of(name)))))
            o->judged = v;
        if (can_be_a_normal(v))
            text_format(&offered, "%s%s", offered.length ? ", " : "", v->name);
    }
    bool ok = o->judged || (o->fragment && !shader->normal);
    if (!ok && offered.length)
        error_write_at(err, (location){.file = shader->vertex.path},
                       "there is no vec3 output '%s' to judge; the shader has %s: name one with --normal, or 'normal' "
                       "in a scene",
                       name, offered.chars);
    else if (!ok)
        error_write_at(err, (location){.file = shader->vertex.path},
                       "there is no vec3 output '%s' to judge, nor any other; write the normal to one, or judge a "
                       "fragment shader with --fragment",
                       name);
    free(offered.chars);
    return ok;
}

/* A picture can do without its colours. */
static const image *read_color_image(object *o, const char *path, json_t *warnings) {
    error problem;
    const image *picture = path ? values_read_image(o, path, o->spec->material.at, &problem) : NULL;
    if (path && !picture)
        json_array_append_new(warnings, json_text(error_as_warning(&problem).text));
    return picture;
}

static bool load_images(object *o, json_t *warnings, error *err) {
    const normal_map_spec *map = &o->spec->normal_map;
    o->diffuse_map = read_color_image(o, o->spec->material.diffuse_map, warnings);
    o->specular_map = read_color_image(o, o->spec->material.specular_map, warnings);
    if (map->bake) {
        o->map = image_create(map->bake, map->bake, 4, map->bits == 16 ? IMAGE_U16 : IMAGE_U8);
        LIST_ADD(o->images, o->map);
    } else if (map->file && !(o->map = values_read_image(o, map->file, map->at, err))) {
        return false;
    }
    if (map->given && !object_has_normal_map(o))
        return error_at(err, map->at, "the model has no normal map of its own; give 'normal_map' a 'file'");
    const mesh *geometry = o->base->mesh;
    for (size_t part = 0; part < geometry->part_count; part++)
        if (!geometry->parts[part].has_uvs && (o->relief || object_normal_map(o, part).image))
            return error_at(err, o->spec->shape.at, "'%s' has no UVs (texture coordinates), which %s needs; unwrap it",
                            o->spec->shape.file, o->relief ? "relief" : "a normal map");
    return true;
}

object *object_load(const object_spec *spec, const scene_overrides *overrides, json_t *warnings, error *err) {
    object *o = NEW(object, 1);
    o->spec = spec;
    o->loop_cap = FIRST_LOOP_CAP;
    bool ok = compose_units(o, overrides, err) &&
              (!object_has_shader(o) || (builtin_check(o, err) && find_judged_output(o, err))) &&
              values_resolve(o, warnings, err);
    bool needs_own_maps = !spec->normal_map.file && !spec->normal_map.bake;
    ok = ok && (o->base = shape_create(&spec->shape, needs_own_maps, warnings, err)) && load_images(o, warnings, err);
    if (!ok) {
        object_destroy(o);
        return NULL;
    }
    o->arrays = (vertex_arrays){.count = o->base->mesh->vertex_count, .vertices = o->base->mesh->vertices};
    return o;
}

void object_destroy(object *o) {
    if (!o)
        return;
    program *units[] = {o->vertex, o->fragment, o->relief, o->paint};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        program_destroy(units[i]);
    for (size_t i = 0; i < o->images.count; i++)
        image_destroy(o->images.items[i]);
    free(o->images.items);
    free(o->arrays.rates);
    free(o->arrays.bitangents);
    source_free(&o->displace_code);
    source_free(&o->paint_code);
    uniforms_free(&o->values);
    shape_destroy(o->base);
    arena_free(&o->pool);
    free(o);
}

normal_map object_normal_map(const object *o, size_t part) {
    const normal_map_spec *spec = &o->spec->normal_map;
    const mesh_part *own = &o->base->mesh->parts[part];
    return (normal_map){.image = o->map ? o->map : own->normal_map,
                        .wrap = {own->wrap[0], own->wrap[1]},
                        .green_down = spec->green_down,
                        .object_space = spec->object_space,
                        .two_channels = spec->two_channels,
                        .strength = spec->strength * (o->map ? 1 : own->normal_strength)};
}

bool object_has_normal_map(const object *o) {
    for (size_t part = 0; part < o->base->mesh->part_count; part++)
        if (object_normal_map(o, part).image)
            return true;
    return false;
}

affine object_output_to_world(const object *o, const camera *lens) {
    if (object_has_shader(o))
        return affine_inverse(camera_view(lens));
    return o->spec->displace_in_world ? AFFINE_IDENTITY : o->spec->transform;
}

affine object_output_to_object(const object *o, const camera *lens) {
    if (!object_has_shader(o) && !o->spec->displace_in_world)
        return AFFINE_IDENTITY;
    return affine_mul(affine_inverse(o->spec->transform), object_output_to_world(o, lens));
}

dmat3 object_judged_to_world(const object *o, const camera *lens) {
    if (!object_has_shader(o) || o->spec->shader.space == SPACE_WORLD)
        return DMAT3_IDENTITY;
    return o->spec->shader.space == SPACE_VIEW ? dmat3_transpose(camera_view(lens).linear)
                                               : dmat3_inverse_transpose(o->spec->transform.linear);
}

uniforms object_uniforms(const object *o, const camera *lens, bool project, size_t part) {
    uniforms set = {0};
    uniforms_add_all(&set, &o->values);
    if (object_has_shader(o))
        builtin_add_uniforms(o, lens, project, part, &set);
    dmat3 normal_matrix = dmat3_inverse_transpose(o->spec->transform.linear);
    uniforms_add_affine(&set, "normaModel", o->spec->transform);
    uniforms_add_mat3(&set, "normaBefore", normal_matrix);
    uniforms_add_mat3(&set, "normaAfter", DMAT3_IDENTITY);
    return set;
}
