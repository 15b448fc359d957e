#include <stdlib.h>
#include <string.h>

#include "draw/uniform_values.h"
#include "input/assemble/clip_space.h"
#include "input/assemble/map_convention.h"
#include "input/assemble/model_inputs.h"

program_request assemble_program_request(const object_spec *spec, const glsl_ref *ref,
                                         const scene_overrides *overrides) {
    return (program_request){.ref = ref,
                             .defines = spec->shader.defines,
                             .more_defines = &overrides->defines,
                             .include_dirs = &overrides->include_dirs,
                             .binds = spec->shader.binds};
}

static bool load_programs(assembly *a, const scene_overrides *overrides, error *err) {
    const object_spec *spec = a->spec;
    program_request request = assemble_program_request(spec, &spec->displace, overrides);
    if (glsl_is_given(request.ref) &&
        !(a->vertex = user_function_load_displace(&request, spec->displace_space == SPACE_WORLD, &a->displace, err)))
        return false;
    if (glsl_is_given(request.ref = &spec->shader.vertex) && !(a->vertex = program_load(&request, STAGE_VERTEX, err)))
        return false;
    const char *vertex_file = spec->shader.vertex.path, *fragment_file = spec->shader.fragment.path;
    request.paired = vertex_file && fragment_file && !strcmp(vertex_file, fragment_file) ? &spec->shader.vertex : NULL;
    if (glsl_is_given(request.ref = &spec->shader.fragment) &&
        !(a->fragment = program_load(&request, STAGE_FRAGMENT, err)))
        return false;
    if (glsl_is_given(request.ref = &spec->relief) &&
        !(a->relief = user_function_load_relief(&request, &a->relief_code, err)))
        return false;
    return !glsl_is_given(request.ref = &spec->material.paint) ||
           (a->painter = user_function_load_paint(&request, &a->paint, err));
}

static void describe_programs(assembly *a) {
    draw *d = &a->draw;
    d->vertex = a->vertex;
    d->fragment = a->fragment;
    d->bindings.normal.is_color = a->fragment;
    d->detail.relief = a->relief;
    d->material = (appearance){a->spec->material.finish, .paint = a->painter ? &a->paint : NULL, .painter = a->painter};
    if (glsl_is_given(&a->spec->shader.vertex)) {
        d->bindings.normal.space = a->spec->shader.space;
        return;
    }
    d->displace = a->vertex ? &a->displace : NULL;
    d->bindings.position = (position_binding){"normaMoved", a->spec->displace_space, false, AFFINE_IDENTITY};
    d->bindings.normal.space = SPACE_WORLD;
}

static const char *member_of(const char *name) { return strrchr(name, '.') ? strrchr(name, '.') + 1 : name; }

static bool find_judged_output(assembly *a, error *err) {
    const shader_spec *shader = &a->spec->shader;
    const char *name = shader->normal ? shader->normal : "vNormal";
    const module *m = a->vertex->module;
    text offered = {0};
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        if (variable_can_be_a_normal(v) &&
            (!strcmp(v->name, name) || (!a->draw.bindings.normal.name && !strcmp(member_of(v->name), member_of(name)))))
            a->draw.bindings.normal.name = v->name;
        if (variable_can_be_a_normal(v))
            text_format(&offered, "%s%s", offered.length ? ", " : "", v->name);
    }
    bool ok = a->draw.bindings.normal.name || (a->fragment && !shader->normal) || !strcmp(name, NORMAL_OF_LIGHTING);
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
static const image *read_color_image(assembly *a, const char *path, messages *warnings) {
    error problem;
    const image *picture = path ? assembly_read_image(a, path, a->spec->material.at, &problem) : NULL;
    if (path && !picture)
        messages_add(warnings, "%s", error_as_warning(&problem).text);
    return picture;
}

static bool load_images(assembly *a, messages *warnings, error *err) {
    static uint8_t blank_texel[4];
    static const image until_baked = {1, 1, 4, IMAGE_U8, .data = blank_texel};
    const normal_map_spec *spec = &a->spec->normal_map;
    draw *d = &a->draw;
    d->material.diffuse_map = read_color_image(a, a->spec->material.diffuse_map, warnings);
    d->material.specular_map = read_color_image(a, a->spec->material.specular_map, warnings);
    d->detail = (surface_detail_spec){a->relief, spec->convention, spec->bake, spec->bits,
                                      .engine_frame = a->spec->engine_frame};
    if (spec->bake)
        d->detail.map.image = &until_baked;
    else if (spec->file && !(d->detail.map.image = assembly_read_image(a, spec->file, spec->at, err)))
        return false;
    if (spec->given && !draw_has_normal_map(d))
        return error_at(err, spec->at, "the model has no normal map of its own; give 'normal_map' a 'file'");
    const mesh *geometry = d->base->mesh;
    for (size_t part = 0; part < geometry->part_count; part++)
        if (!geometry->parts[part].has_uvs && (a->relief || draw_normal_map(d, part).image))
            return error_at(err, a->spec->shape.at, "'%s' has no UVs (texture coordinates), which %s needs; unwrap it",
                            a->spec->shape.file, a->relief ? "relief" : "a normal map");
    map_convention_find(a, warnings);
    return true;
}

static bool are_same_names(const char *a, const char *b) { return a && b ? !strcmp(a, b) : a == b; }

/* A large model takes longer to load than to judge, and the poses of a shader all have the same one. */
static bool has_same_model(const assembly *earlier, const assembly *a) {
    const shape_spec *was = &earlier->spec->shape, *is = &a->spec->shape;
    const mesh_request *asked = &earlier->shape_request, *wanted = &a->shape_request;
    return was->kind == SHAPE_MESH && is->kind == SHAPE_MESH && are_same_names(was->file, is->file) &&
           are_same_names(was->animation, is->animation) && was->time == is->time &&
           asked->need_normal_maps == wanted->need_normal_maps && asked->with_streams == wanted->with_streams &&
           asked->shader_skins == wanted->shader_skins && asked->shader_morphs == wanted->shader_morphs &&
           !asked->shader_instances && !wanted->shader_instances &&
           earlier->base->instance_vertices == earlier->base->mesh->vertex_count;
}

static bool load_shape(assembly *a, assembly *earlier, messages *warnings, error *err) {
    const object_spec *spec = a->spec;
    a->shape_request.need_normal_maps = !spec->normal_map.file && !spec->normal_map.bake;
    model_inputs_request(a, &a->shape_request);
    if (earlier && has_same_model(earlier, a)) {
        a->base = earlier->base;
        earlier->base = NULL;
    } else {
        a->base = shape_create(&spec->shape, &a->shape_request, warnings, err);
    }
    a->draw.base = a->base;
    return a->base != NULL;
}

static bool takes_model_matrix(const assembly *a) {
    const module *m = a->vertex->module;
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        const supplied_uniform *given = v->first_use ? draw_supplied(&a->draw, v->name) : NULL;
        if (given && (given->which == BUILTIN_MODEL || given->which == BUILTIN_MODEL_VIEW ||
                      given->which == BUILTIN_MODEL_VIEW_PROJECTION))
            return true;
    }
    return false;
}

static bool fill(assembly *a, assembly *earlier, const scene_overrides *overrides, messages *warnings, error *err) {
    if (!load_programs(a, overrides, err))
        return false;
    describe_programs(a);
    if (draw_is_users(&a->draw) && !(assembly_check_builtins(a, err) && find_judged_output(a, err)))
        return false;
    if (!assembly_resolve_values(a, warnings, err) || !load_shape(a, earlier, warnings, err))
        return false;
    assembly_supply_builtins(a);
    if (draw_is_users(&a->draw) && !takes_model_matrix(a)) /* so no transform reaches it */
        a->draw.transform = AFFINE_IDENTITY;
    if (!model_inputs_supply(a, err) || !load_images(a, warnings, err) || !draw_validate(&a->draw, err))
        return false;
    if (draw_is_users(&a->draw))
        a->draw.bindings.position = clip_space_undo(&a->draw);
    return true;
}

assembly *assemble_after(assembly *earlier, const object_spec *spec, const scene_overrides *overrides,
                         messages *warnings, error *err) {
    assembly *a = NEW(assembly, 1);
    a->spec = spec;
    a->draw = draw_default(spec->name, NULL);
    a->draw.at = spec->at;
    a->draw.transform = spec->transform;
    if (fill(a, earlier, overrides, warnings, err))
        return a;
    assembly_destroy(a);
    return NULL;
}

assembly *assemble(const object_spec *spec, const scene_overrides *overrides, messages *warnings, error *err) {
    return assemble_after(NULL, spec, overrides, warnings, err);
}

void assembly_destroy(assembly *a) {
    if (!a)
        return;
    for (size_t i = 0; i < PROGRAM_COUNT; i++)
        program_destroy(a->stages[i]);
    user_function_free(&a->displace);
    user_function_free(&a->relief_code);
    user_function_free(&a->paint);
    for (size_t i = 0; i < a->images.count; i++)
        image_destroy(a->images.items[i]);
    free((void *)a->images.items);
    free(a->streams.items);
    free(a->supplied.items);
    uniforms_free(&a->draw.values);
    shape_destroy(a->base);
    arena_free(&a->pool);
    free(a);
}

const draw *assembly_draw(const assembly *a) { return &a->draw; }
