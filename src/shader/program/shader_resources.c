#include "shader/program/shader_resources.h"

#include <stdlib.h>
#include <string.h>

#include "base/string_map.h"

/* Each name has its place in the list, from 1. */
static string_map index_uniforms(const shader_resources *resources) {
    string_map places = {0};
    for (size_t i = 0; i < resources->uniforms.count; i++)
        string_map_set(&places, resources->uniforms.items[i].name, i + 1);
    return places;
}

static bool is_size_of_buffer(const shader_resources *resources, const char *name) {
    for (size_t i = 0; i < resources->buffers.count; i++)
        if (!strcmp(resources->buffers.items[i].size_name, name))
            return true;
    return false;
}

bool shader_resources_match(shader_resources *resources, const module *m, error *err) {
    string_map places = index_uniforms(resources);
    shader_resources read = {0};
    bool ok = true;
    for (const shader_variable *v = m->variables.items; ok && v < m->variables.items + m->variables.count; v++) {
        if (v->storage != STORAGE_UNIFORM || !v->first_use || v->kind >= SCALAR_SAMPLER)
            continue;
        const size_t place = string_map_get(&places, v->name);
        if (place)
            LIST_ADD(read.uniforms, resources->uniforms.items[place - 1]);
        else if (!string_starts_with(v->name, "norma") && !is_size_of_buffer(resources, v->name))
            ok = error_at(err, module_locate(m, v->first_use),
                          "norma cannot find '%s' in its buffer: it follows no array of buffers, and no array whose "
                          "length is computed",
                          v->name);
    }
    free(resources->uniforms.items);
    memcpy(&resources->uniforms, &read.uniforms, sizeof read.uniforms);
    string_map_free(&places);
    return ok;
}

static bool same_point(binding_point a, binding_point b) { return a.set == b.set && a.binding == b.binding; }

static bool same_place(const buffer_uniform *a, const buffer_uniform *b) {
    return same_point(a->at, b->at) && a->offset == b->offset && a->elements == b->elements && a->stride == b->stride &&
           !memcmp(&a->numbers, &b->numbers, sizeof a->numbers);
}

bool shader_resources_clash(const shader_resources *a, const shader_resources *b) {
    string_map places = index_uniforms(a);
    bool clash = false;
    for (const buffer_uniform *own = b->uniforms.items; own && own < b->uniforms.items + b->uniforms.count; own++) {
        const size_t place = string_map_get(&places, own->name);
        clash |= place && !same_place(own, &a->uniforms.items[place - 1]);
    }
    for (const sampled_texture *own = b->textures.items; own && own < b->textures.items + b->textures.count; own++) {
        clash |= string_map_has(&places, own->name);
        for (const sampled_texture *other = a->textures.items; other && other < a->textures.items + a->textures.count;
             other++)
            clash |= !strcmp(own->name, other->name) &&
                     !(same_point(own->image, other->image) && same_point(own->sampler, other->sampler));
    }
    string_map_free(&places);
    return clash;
}

void shader_resources_free(shader_resources *resources) {
    free(resources->uniforms.items);
    free(resources->buffers.items);
    free(resources->textures.items);
}
