/* The text that norma has composed is given to glslang under its own #version. Some of norma's lines are errors there,
 * so errors are counted, and a patch must add none.
 *
 * An engine may put a #version before a shader that states none. Such a shader is held to the oldest version in which
 * its own lines have the fewest errors: `attribute` and `varying` alone mean GLSL ES 1.00, but with a call of inverse()
 * they cannot. */
#include "analysis/mend/own_version.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <stdlib.h>
#include <string.h>

#include "shader/program/line_reader.h"

typedef struct {
    int number;
    bool es;
} glsl_version;

static const glsl_version unstated_versions[] = {{100, true}, {120, false}, {300, true}, {330, false}};

/* A WebGL 1 shader that calls these must have asked for their extension. */
static const char *const extensions[][2] = {
    {"dFdx", "GL_OES_standard_derivatives"},           {"dFdy", "GL_OES_standard_derivatives"},
    {"fwidth", "GL_OES_standard_derivatives"},         {"texture2DLodEXT", "GL_EXT_shader_texture_lod"},
    {"texture2DGradEXT", "GL_EXT_shader_texture_lod"}, {"textureCubeLodEXT", "GL_EXT_shader_texture_lod"},
};

typedef struct {
    size_t all, in_users_lines;
} error_count;

/* As shader/program/dialect.c tells it to the shader. */
static glsl_version stated_version(const glsl_source *source) {
    static const char macro[] = "\n#define Gl_VERSION_ ";
    const char *code = text_string(&source->code), *stated = strstr(code, macro);
    return (glsl_version){stated ? (int)strtol(stated + strlen(macro), NULL, 10) : 330,
                          strstr(code, "\n#define Gl_ES 1\n")};
}

/* The source's lines follow `*header_lines` others. To free(). */
static char *text_in_version(const glsl_source *source, const glsl_source *original, glsl_version version,
                             long *header_lines) {
    const bool is_old = version.number < 130;
    text out = {0};
    text_format(&out, "#version %d%s\n%s\n", version.number, version.es && !is_old ? " es" : "",
                is_old ? "#define NORMA_WEBGL1" : ""); /* which leaves out norma's own texture2D() */
    *header_lines = 2;
    for (size_t i = 0; version.es && is_old && i < COUNT_OF(extensions); i++) {
        if (source_mentions(original, extensions[i][0])) {
            text_format(&out, "#extension %s : enable\n", extensions[i][1]);
            ++*header_lines;
        }
    }
    for (const char *start = text_string(&source->code); *start; start += strcspn(start, "\n") + 1) {
        const text_span line = line_from(start);
        const bool is_bridge = span_is(line, "#define attribute in") || span_is(line, "#define varying out") ||
                               span_is(line, "#define varying in");
        if (!line_directive(start, "version") && !(is_old && is_bridge))
            text_add_bytes(&out, start, span_length(line));
        text_add(&out, "\n");
    }
    return out.chars;
}

/* glslang has been started, since `original` has been compiled. */
static error_count count_errors(const glsl_source *source, const glsl_source *original, glsl_version version,
                                shader_stage stage) {
    long header_lines;
    char *code = text_in_version(source, original, version, &header_lines);
    const glslang_input_t input = {.language = GLSLANG_SOURCE_GLSL,
                                   .stage = stage == STAGE_VERTEX ? GLSLANG_STAGE_VERTEX : GLSLANG_STAGE_FRAGMENT,
                                   .code = code,
                                   .default_version = 100,
                                   .default_profile = GLSLANG_NO_PROFILE,
                                   .messages = GLSLANG_MSG_CASCADING_ERRORS_BIT,
                                   .resource = glslang_default_resource()};
    glslang_shader_t *shader = glslang_shader_create(&input);
    if (glslang_shader_preprocess(shader, &input))
        glslang_shader_parse(shader, &input);
    static const char mark[] = "ERROR: 0:";
    error_count count = {0};
    for (const char *at = glslang_shader_get_info_log(shader); (at = strstr(at, mark)); at += strlen(mark)) {
        count.all++;
        count.in_users_lines += source_line(source, strtol(at + strlen(mark), NULL, 10) - header_lines).at.column != 0;
    }
    glslang_shader_delete(shader);
    free(code);
    return count;
}

bool own_version_accepts(const glsl_source *original, const glsl_source *patched, shader_stage stage, error *why) {
    glsl_version version = stated_version(original);
    if ((!version.es && version.number >= 330) || !strcmp(text_string(&original->code), text_string(&patched->code)))
        return true;
    error_count before = count_errors(original, original, version, stage);
    const bool may_be_unstated = version.es && version.number <= 300;
    for (size_t i = 0; may_be_unstated && before.in_users_lines && i < COUNT_OF(unstated_versions); i++) {
        if (unstated_versions[i].number <= version.number)
            continue;
        const error_count there = count_errors(original, original, unstated_versions[i], stage);
        if (there.in_users_lines < before.in_users_lines) {
            version = unstated_versions[i];
            before = there;
        }
    }
    return count_errors(patched, original, version, stage).all <= before.all ||
           error_set(why, ERR_INPUT, "would not compile as GLSL %s%d.%02d", version.es ? "ES " : "",
                     version.number / 100, version.number % 100);
}
