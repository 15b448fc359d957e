#include "input/capture/shaders.h"

#include <stdlib.h>
#include <string.h>

#include "input/capture/decode_call.h"

typedef struct cached_shader {
    glsl_ref ref;
    program *compiled; /* NULL if `fault` says why not */
    error fault;
} cached_shader;

static const char *key_of_stage(const captured_shader *shader) {
    return shader->stage == STAGE_VERTEX ? "vertex" : "fragment";
}

const blob *captured_shader_code(const captured_shader *shader) {
    return capture_blob(shader->from, json_object_get(shader->draw, key_of_stage(shader)));
}

bool captured_draw_runs_down(const json_t *entry, const char *axis) {
    return !strcmp(json_get_text(json_object_get(entry, "axes"), axis), "down");
}

static uint32_t most_elements(const captured_shader *shader) {
    size_t most = 1;
    const char *key;
    json_t *elements;
    json_object_foreach(json_object_get(shader->draw, "resources"), key, elements) {
        most = json_array_size(elements) > most ? json_array_size(elements) : most;
    }
    return (uint32_t)most;
}

static spirv_stage describe_spirv(const captured_shader *shader, arena *pool) {
    const json_t *entry = json_object_get(json_object_get(shader->draw, "spirv"), key_of_stage(shader));
    const blob *code = captured_shader_code(shader),
               *source = capture_blob(shader->from, json_object_get(json_object_get(entry, "source"), "data"));
    json_t *listed = json_object_get(entry, "constants"), *bits;
    specialisation *constants = ARENA_NEW(pool, specialisation, json_object_size(listed));
    size_t count = 0;
    const char *id;
    json_object_foreach(listed, id, bits) {
        constants[count++] = (specialisation){(uint32_t)strtoul(id, NULL, 10),
                                              (uint32_t)fmin(fmax(json_number_value(bits), 0), UINT32_MAX)};
    }
    return (spirv_stage){.bytes = code->bytes,
                         .size = code->size,
                         .entry = json_string_value(json_object_get(entry, "entry")),
                         .constants = constants,
                         .constant_count = count,
                         .source = source ? source->bytes : NULL,
                         .y_runs_down = shader->stage == STAGE_VERTEX && captured_draw_runs_down(shader->draw, "y"),
                         .rows_run_down = captured_draw_runs_down(shader->draw, "rows"),
                         .is_captured = true,
                         .has_own_names = shader->form & FORM_OWN_NAMES,
                         .has_temporaries = shader->sites,
                         .most_elements = most_elements(shader)};
}

/* It differs for shaders that may compile differently. To free(). */
static char *key_of(const captured_shader *shader, const spirv_stage *given) {
    text key = {0};
    text_format(&key, "%p %d %u", (const void *)captured_shader_code(shader), shader->stage, shader->form);
    if (!given)
        return key.chars;
    text_format(&key, " %p %d %d %u", (const void *)given->source, given->y_runs_down, given->rows_run_down,
                given->most_elements);
    for (size_t i = 0; i < given->constant_count; i++)
        text_format(&key, " %u=%u", given->constants[i].id, given->constants[i].bits);
    const value_site_edits *sites = shader->sites;
    if (sites)
        text_format(&key, " sites %d %s", sites->watches, sites->declarations ? sites->declarations : "");
    for (size_t i = 0; sites && i < sites->count; i++)
        text_format(&key, ";%s", sites->values[i] ? sites->values[i] : "");
    text_format(&key, "\n%s", given->entry ? given->entry : "");
    return key.chars;
}

static cached_shader *compile(shader_cache *cache, const captured_shader *shader, const spirv_stage *given) {
    cached_shader *made = ARENA_NEW(&cache->pool, cached_shader, 1);
    made->ref = (glsl_ref){.code = captured_shader_code(shader)->bytes,
                           .at = {shader->stage == STAGE_FRAGMENT ? "fragment shader" : "vertex shader", 1, 0}};
    static const string_list no_folders = {0};
    program_request request = {.ref = &made->ref, .spirv = given, .include_dirs = &no_folders};
    /* Only the vertices that a draw uses are kept, so their old numbers come as an attribute. */
    request.rewrites.vertex_id_attribute = CALL_VERTEX_ID;
    request.rewrites.sites = shader->sites;
    if (shader->form & FORM_FIRST_INSTANCE)
        request.rewrites.first_instance = CALL_FIRST_INSTANCE;
    if (shader->form & FORM_DIVIDED)
        request.rewrites.position_divisor = SHADER_DIVISOR;
    made->compiled = program_load(&request, shader->stage, &made->fault);
    return made;
}

const program *shader_cache_get(shader_cache *cache, const captured_shader *shader, error *err) {
    arena pool = {0};
    const bool is_spirv = captured_draw_is_spirv(shader->draw);
    const spirv_stage given = is_spirv ? describe_spirv(shader, &pool) : (spirv_stage){0};
    char *key = key_of(shader, is_spirv ? &given : NULL);
    pthread_mutex_lock(&cache->lock);
    if (!string_map_has(&cache->index, key)) {
        string_map_set(&cache->index, key, cache->list.count);
        LIST_ADD(cache->list, compile(cache, shader, is_spirv ? &given : NULL));
    }
    const cached_shader *found = cache->list.items[string_map_get(&cache->index, key)];
    pthread_mutex_unlock(&cache->lock);
    free(key);
    arena_free(&pool);
    if (!found->compiled)
        *err = found->fault;
    return found->compiled;
}

void shader_cache_free(shader_cache *cache) {
    for (size_t i = 0; i < cache->list.count; i++)
        program_destroy(cache->list.items[i]->compiled);
    free(cache->list.items);
    string_map_free(&cache->index);
    arena_free(&cache->pool);
}
