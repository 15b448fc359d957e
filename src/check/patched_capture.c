#include "check/patched_capture.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/patch_source.h"
#include "base/digest.h"
#include "check/patched_shader.h"

static char *program_key(const json_t *listed) {
    return string_format("%s %s", json_get_text(listed, "vertex"), json_get_text(listed, "fragment"));
}

bool patched_capture_has_draw(const json_t *programs, const json_t *listed) {
    char *key = program_key(listed);
    const bool has_it = json_object_get(programs, key);
    free(key);
    return has_it;
}

/* If the patch changes the shader, `outcome` gains the digest of its new text. */
static bool patch_shader(const captured_shader *shader, shader_cache *shaders, const source_patch *changes,
                         text *outcome, error *why) {
    const shader_stage stage = shader->stage;
    const bool has_text = captured_shader_code(shader) && !captured_draw_is_spirv(shader->draw);
    const program *before = has_text ? shader_cache_get(shaders, shader, &(error){0}) : NULL;
    if (!before)
        return true;
    glsl_source source = patch_source(changes, &before->source);
    if (!strcmp(text_string(&source.code), text_string(&before->source.code))) {
        source_free(&source);
        return true;
    }
    text_add(outcome, digest_of(source.code.chars, source.code.length).hex);
    program *after = program_compile(source, stage, &(error){0});
    const bool ok = patched_shader_effect(before, after, stage, why) != EFFECT_HARM;
    program_destroy(after);
    return ok;
}

json_t *patched_capture_programs(const capture *from, shader_cache *shaders, const source_patch *changes,
                                 const json_t *earlier, error *why) {
    json_t *changed = json_object();
    string_map seen = {0};
    bool ok = true;
    for (size_t i = 0; i < from->frames.count; i++) {
        for (size_t k = 0; ok && k < json_array_size(from->frames.items[i].draws); k++) {
            const json_t *listed = json_array_get(from->frames.items[i].draws, k);
            const captured_shader vertex = {.from = from, .draw = listed, .stage = STAGE_VERTEX},
                                  fragment = {.from = from, .draw = listed, .stage = STAGE_FRAGMENT};
            char *key = program_key(listed);
            text outcome = {0};
            ok = string_map_count_up(&seen, key) > 1 || (patch_shader(&vertex, shaders, changes, &outcome, why) &&
                                                         patch_shader(&fragment, shaders, changes, &outcome, why));
            if (ok && outcome.length && !json_object_get(earlier, key))
                json_object_set_new(changed, key, json_string(outcome.chars));
            else if (ok && outcome.length && strcmp(json_get_text(earlier, key), outcome.chars) != 0)
                ok = error_set(why, ERR_INPUT, "would change a shader that an earlier result's patch changes");
            free(outcome.chars);
            free(key);
        }
    }
    string_map_free(&seen);
    if (ok)
        return changed;
    json_decref(changed);
    return NULL;
}
