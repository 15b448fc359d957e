/* The input is GLSL as a user saved it, up to where it would be handed to glslang. */
#include "fuzz.h"
#include "shader/program/include.h"
#include "shader/program/macro_growth.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    arena pool = {0};
    char *code = arena_copy(&pool, (const char *)bytes, size);
    /* With no way to name a file, the fuzzer cannot make an #include open one. */
    for (char *quote = code; (quote = strpbrk(quote, "\"<"));)
        *quote = '>';
    glsl_source source = {0};
    error err = {0};
    const include_opts opts = {&(string_list){0}, &pool};
    bool ok = include_code(&source, code, (location){"shader.glsl", 1, 1}, &opts, &err);
    require_outcome(ok && macro_growth_check(&source, &err), &err);
    size_t lines = 0;
    for (const char *at = text_string(&source.code); *at; at++)
        lines += *at == '\n';
    assert(lines == source.lines.count);
    source_free(&source);
    arena_free(&pool);
    return 0;
}
