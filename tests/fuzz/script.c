/* The input is a script, or after a '<' a page, up to where its shaders would be handed to glslang. */
#include "shader/script/script.h"
#include "fuzz.h"
#include "shader/program/glslify.h"

static void require_a_place_for_each_line(const located_text *located) {
    size_t lines = 0;
    for (size_t i = 0; i < located->code.length; i++)
        lines += located->code.chars[i] == '\n' || i + 1 == located->code.length;
    assert(lines == located->lines.count);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    arena pool = {0};
    char *code = arena_copy(&pool, (const char *)bytes, size);
    for (char *from = code; (from = strstr(from, "from"));) /* so that no import opens a file */
        *from = 'F';
    error err = {0};
    script *s = script_parse(code, *code == '<' ? "page.html" : "script.js", &pool, &err);
    require_outcome(s, &err);
    size_t count = 0;
    const script_string *strings = s ? script_strings(s, &count) : NULL;
    for (size_t i = 0; i < count && i < 8; i++) {
        const char *shader = text_string(&strings[i].text.code);
        require_a_place_for_each_line(&strings[i].text);
        assert(script_uniform(s, &strings[i], "time").count <= SCRIPT_MOST_NUMBERS);
        string_list defines = {0};
        script_defines(s, &strings[i], &defines, &pool);
        free(defines.items);
        json_t *names = glslify_names(shader, &(glslify_pragma){.mappings = span_of(shader)}, "exported", NULL, 1);
        glslify_rename(span_of(shader), names, &pool);
        json_decref(names);
    }
    script_destroy(s);
    arena_free(&pool);
    return 0;
}
