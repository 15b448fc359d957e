#include "input/capture/shaders.h"

#include <stdlib.h>

#include "input/capture/decode_call.h"

static cached_shader *compile(shader_cache *cache, const blob *source, shader_form form) {
    cached_shader *made = ARENA_NEW(&cache->pool, cached_shader, 1);
    *made = (cached_shader){
        .text = source,
        .form = form,
        .ref = {.code = source->bytes, .at = {form == FORM_FRAGMENT ? "fragment shader" : "vertex shader", 1, 0}}};
    static const string_list no_folders = {0};
    program_request request = {.ref = &made->ref, .include_dirs = &no_folders};
    /* Only the vertices that a draw uses are kept, so their old numbers come as an attribute. */
    request.rewrites.vertex_id_attribute = CALL_VERTEX_ID;
    if (form & FORM_LATER_BATCH)
        request.rewrites.first_instance = CALL_FIRST_INSTANCE;
    if (form & FORM_DIVIDED)
        request.rewrites.position_divisor = SHADER_DIVISOR;
    made->compiled = program_load(&request, form == FORM_FRAGMENT ? STAGE_FRAGMENT : STAGE_VERTEX, &made->fault);
    LIST_ADD(cache->list, made);
    return made;
}

const program *shader_cache_get(shader_cache *cache, const blob *source, shader_form form, error *err) {
    pthread_mutex_lock(&cache->lock);
    const cached_shader *found = NULL;
    for (size_t i = 0; i < cache->list.count && !found; i++)
        if (cache->list.items[i]->text == source && cache->list.items[i]->form == form)
            found = cache->list.items[i];
    if (!found)
        found = compile(cache, source, form);
    pthread_mutex_unlock(&cache->lock);
    if (!found->compiled)
        *err = found->fault;
    return found->compiled;
}

void shader_cache_free(shader_cache *cache) {
    for (size_t i = 0; i < cache->list.count; i++)
        program_destroy(cache->list.items[i]->compiled);
    free(cache->list.items);
    arena_free(&cache->pool);
}
