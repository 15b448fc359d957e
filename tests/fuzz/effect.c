/* The input is shader text, which is cut down and corrected as HLSL, and rewritten as GLSL, up to where glslang would
 * get it. */
#include "fuzz.h"
#include "shader/program/dialect.h"
#include "shader/program/hlsl_effect.h"
#include "shader/program/hlsl_text.h"
#include "shader/program/storage_buffers.h"
#include "shader/program/unroll.h"

static void require_whole_lines(glsl_source *source) {
    size_t lines = 0;
    for (const char *at = text_string(&source->code); *at; at++)
        lines += *at == '\n';
    assert(lines == source->lines.count);
    source_free(source);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    arena pool = {0};
    glsl_source code = {0}, source = {0};
    source_add(&code, arena_copy(&pool, (const char *)bytes, size), (location){"shader.fx", 1, 1});
    string_list names = {0};
    hlsl_effect_list_entries(&code, STAGE_VERTEX, &names, &pool);
    hlsl_initialisers initialisers = {0};
    hlsl_effect_append(&source, &code, names.count ? names.items[0] : "main", &initialisers);
    require_whole_lines(&source);
    free(hlsl_text_corrected(&code, text_string(&code.code), &(error){0}));
    unroll_loops(&code, &(error){0});
    storage_buffers_to_uniforms(&code);
    dialect_append(&source, &code, (dialect){STAGE_VERTEX, 100});
    require_whole_lines(&source);
    hlsl_initialisers_free(&initialisers);
    free(names.items);
    source_free(&code);
    arena_free(&pool);
    return 0;
}
