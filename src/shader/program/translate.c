/* glslang compiles the original to SPIR-V, unless it comes as that, and SPIRV-Cross writes it out as GLSL 4.50
 * (cross_compile.h). That text is then edited where GL still lacks something, or counts in another way. Its #line
 * directives have the original's numbers, and become the line map of the new text. */
#include "shader/program/translate.h"

#include <stdlib.h>
#include <string.h>

#include "shader/program/buffer_textures.h"
#include "shader/program/cross_compile.h"
#include "shader/program/debug_lines.h"
#include "shader/program/line_reader.h"
#include "shader/program/narrow_numbers.h"
#include "shader/program/plain_spirv.h"
#include "shader/program/split_matrices.h"

typedef struct {
    const spirv_stage *how;
    shader_stage stage;
    location start;
    const glsl_source *original; /* whose lines the module's are, if norma compiled it; otherwise NULL */
    debug_files files;
} translation;

bool translate_is_vulkan(const glsl_source *code) {
    text_span rest = span_of(code->version >= 310 ? text_string(&code->code) : ""), before = {0};
    for (text_span token; span_length(token = token_next(&rest)); before = token)
        if (span_is_among(token,
                          "push_constant constant_id gl_VertexIndex gl_InstanceIndex gl_ViewIndex subpassInput") ||
            (span_is(token, "set") && span_is_among(before, "( ,") && span_is(token_peek_in_code(rest), "=")) ||
            (span_is(before, "uniform") && span_is_among(token, "sampler texture2D")))
            return true;
    return false;
}

/* GL's rows run up. */
static void negate_derivatives_along_y(token_editor *glsl) {
    for (size_t i = 0; i < glsl->count; i++) {
        if (span_is_among(glsl->items[i], "dFdy dFdyCoarse dFdyFine") && glsl->partner[i + 1] < glsl->count) {
            text_add(&glsl->before[i], "(-");
            text_add(&glsl->before[glsl->partner[i + 1]], ")");
        }
    }
}

static void restore_discards(token_editor *glsl) {
    for (size_t i = 0; i + 2 < glsl->count; i++) {
        if (span_is(glsl->items[i], PLAIN_DISCARD)) {
            glsl->in_place[i] = "discard";
            glsl->in_place[i + 1] = glsl->in_place[i + 2] = "";
        }
    }
}

static void size_arrays_of_textures(token_editor *glsl, uint32_t length) {
    for (size_t i = 0; i + 4 < glsl->count; i++)
        if (span_is(glsl->items[i], "uniform") && span_is(glsl->items[i + 3], "[") && span_is(glsl->items[i + 4], "]"))
            text_format(&glsl->before[i + 4], "%u", length ? length : 1);
}

/* To free(). NULL on failure. */
static char *edit_for_gl(const translation *t, const cross_compiled *compiled, program *into, error *err) {
    token_editor glsl = token_editor_create(compiled->glsl);
    bool ok = true;
    for (size_t i = 0; ok && i < compiled->blocks.count; i++) {
        buffer_type_list_uniforms(&compiled->blocks.items[i], &into->resources, &into->pool);
        ok = buffer_textures_add(&glsl, &compiled->blocks.items[i], t->stage == STAGE_VERTEX ? "vertex" : "fragment",
                                 &into->resources, &into->pool, t->start, err);
    }
    split_matrices_join(&glsl);
    restore_discards(&glsl);
    into->resources.computes_in_half = narrow_numbers_widen(&glsl);
    size_arrays_of_textures(&glsl, t->how->most_elements);
    if (t->how->rows_run_down)
        negate_derivatives_along_y(&glsl);
    text edited = {0};
    if (ok)
        token_editor_write(&glsl, &edited);
    token_editor_free(&glsl);
    return edited.chars;
}

static void drop_instance_names(char *line) {
    for (char *name; (name = strstr(line, NAMELESS_BLOCK));) {
        const char *after = name + strlen(NAMELESS_BLOCK);
        after += strspn(after, "0123456789");
        after += *after == '.';
        memmove(name, after, strlen(after) + 1);
    }
}

/* norma draws each part by itself, and from instance 0, so these come as uniforms. */
static void rename_draw_parameters(char *line) {
    static const char *const names[][2] = {{"gl_BaseInstanceARB", "normaBaseInstance "},
                                           {"gl_DrawIDARB", "normaDrawID "}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (char *name; (name = strstr(line, names[i][0]));)
            memcpy(name, names[i][1], strlen(names[i][0]));
}

/* Extensions stand before all code, some within conditions that end in an #error if the driver has none of them. */
static bool is_about_extensions(const char *line, bool is_before_code) {
    return line_directive(line, "version") || line_directive(line, "extension") ||
           (is_before_code && line_directive(line, "error"));
}

static void add_lines(const translation *t, const char *glsl, glsl_source *code) {
    line_reader reader = {.rest = glsl};
    glsl_line place = {.at = t->start};
    for (bool is_before_code = true; line_next(&reader);) {
        char *line = reader.line.chars;
        const char *number = line_directive(line, "line");
        is_before_code &= *line == '#' || !*line;
        drop_instance_names(line);
        rename_draw_parameters(line);
        if (number && t->original)
            place = (glsl_line){.at = source_line(t->original, strtol(number, NULL, 10)).at};
        else if (number)
            place = debug_files_find(&t->files, number);
        /* A capture's shader that has no source is shown as it was translated. */
        if (!t->original && !place.original)
            place.at = (location){t->start.file, t->how->is_captured ? (int)code->lines.count + 1 : 0, 0};
        place.at.column = 0;
        place.is_translated = true;
        if (!number && !is_about_extensions(line, is_before_code))
            source_add_line(code, span_of(line), place);
    }
    code->version = 450;
    free(reader.line.chars);
}

static bool translate(const translation *t, spirv binary, program *into, glsl_source *code, error *err) {
    cross_compiled compiled;
    char *glsl = cross_compile(binary, t->how, t->stage, &compiled, &into->resources, &into->pool, t->start, err)
                     ? edit_for_gl(t, &compiled, into, err)
                     : NULL;
    const bool ok = glsl;
    if (ok)
        add_lines(t, glsl, code);
    free(glsl);
    cross_compiled_free(&compiled);
    return ok;
}

bool translate_text(const glsl_source *original, shader_language language, shader_stage stage, program *into,
                    glsl_source *code, error *err) {
    const spirv binary = compile_shader(original, language, stage, err);
    const translation t = {&(spirv_stage){0}, stage, {.file = source_line(original, 1).at.file}, .original = original};
    const bool ok = binary.words && translate(&t, binary, into, code, err);
    free(binary.words);
    return ok;
}

bool translate_spirv(const spirv_stage *given, const char *name, shader_stage stage, program *into, glsl_source *code,
                     error *err) {
    translation t = {given, stage, .start = {.file = name}};
    const spirv binary = spirv_stage_read(given, t.start, err);
    if (!binary.words)
        return false;
    t.files = debug_files_read(binary, given, t.start, &into->pool);
    const bool ok = translate(&t, binary, into, code, err);
    debug_files_free(&t.files);
    free(binary.words);
    return ok;
}
