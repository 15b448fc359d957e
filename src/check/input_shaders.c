#include "check/input_shaders.h"

#include <stdlib.h>

static void add_stage(input_shaders *out, program_request request, shader_stage stage) {
    if (glsl_is_given(request.ref))
        LIST_ADD(out->list, (input_shader){program_load(&request, stage, &(error){0}), stage});
}

static void add_object(input_shaders *out, const object_spec *object, const scene_overrides *overrides) {
    const shader_spec *shader = &object->shader;
    program_request request = {&shader->vertex, shader->defines, &overrides->defines, &overrides->include_dirs,
                               .binds = shader->binds};
    string_list entries = {0};
    if (shader->vertex.path && !shader->vertex.entry)
        program_list_entries(&request, &entries, &out->pool, &(error){0});
    if (entries.count < 2)
        add_stage(out, request, STAGE_VERTEX);
    for (size_t i = 0; entries.count > 1 && i < entries.count; i++) {
        glsl_ref *entry = ARENA_NEW(&out->pool, glsl_ref, 1);
        *entry = shader->vertex;
        entry->entry = entries.items[i];
        request.ref = entry;
        add_stage(out, request, STAGE_VERTEX);
    }
    free(entries.items);
    request.ref = &shader->fragment;
    add_stage(out, request, STAGE_FRAGMENT);
}

input_shaders input_shaders_load(const char *path, const scene_overrides *overrides) {
    input_shaders out = {0};
    const scene *read = scene_load(path, overrides, &out.pool, &(error){0});
    for (size_t i = 0; read && i < read->variant_count; i++) {
        const setting *own = read->variants[i].setting;
        for (size_t k = 0; (!i || own != read->variants[i - 1].setting) && k < own->object_count; k++)
            add_object(&out, &own->objects[k], overrides);
    }
    return out;
}

void input_shaders_free(input_shaders *shaders) {
    for (size_t i = 0; i < shaders->list.count; i++)
        program_destroy(shaders->list.items[i].compiled);
    free(shaders->list.items);
    arena_free(&shaders->pool);
}

patch_effect input_shaders_effect(const input_shaders *before, const input_shaders *after, error *why) {
    patch_effect worst = EFFECT_NONE;
    for (size_t i = 0; i < before->list.count && worst != EFFECT_HARM; i++) {
        const input_shader *was = &before->list.items[i];
        const program *now = i < after->list.count ? after->list.items[i].compiled : NULL;
        const patch_effect effect =
            was->compiled ? patched_shader_effect(was->compiled, now, was->stage, why) : EFFECT_NONE;
        if (effect > worst)
            worst = effect;
    }
    return worst;
}
