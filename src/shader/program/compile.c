#include "shader/program/compile.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shader/program/hlsl_entry.h"
#include "shader/program/hlsl_spirv.h"
#include "shader/program/hlsl_text.h"
#include "shader/program/macro_growth.h"

static void start_glslang(void) { glslang_initialize_process(); }

/* The log's lines read "ERROR: 0:LINE: 'token' : what". */
static void report_first_error(const glsl_source *source, const char *log, spirv *result, error *err) {
    const char *start = strstr(log, "ERROR: ");
    start = start ? start + strlen("ERROR: ") : log;
    long line = 0;
    if (string_starts_with(start, "0:")) {
        char *after;
        line = strtol(start + 2, &after, 10);
        start = after + strspn(after, ": ");
    }
    char token[sizeof result->undeclared] = "", what[600];
    const char *token_end = *start == '\'' ? strstr(start + 1, "' : ") : NULL;
    if (token_end) {
        snprintf(token, sizeof token, "%.*s", (int)(token_end - start - 1), start + 1);
        start = token_end + strlen("' : ");
    }
    start += strspn(start, " ");
    int length = (int)strcspn(start, "\n");
    while (length && start[length - 1] == ' ')
        length--;
    snprintf(what, sizeof what, "%.*s", length, start);

    location at = line ? source_locate_word(source, line, token) : source_line(source, 1).at;
    const char *problem = source_line(source, line).problem;
    if (line && problem) {
        error_write_at(err, at, "%s", problem);
    } else if (string_starts_with(what, "undeclared identifier")) {
        memcpy(result->undeclared, token, sizeof token);
        error_write_at(err, at, "'%s' is not declared; check its spelling, or declare it first", token);
    } else if (string_starts_with(what, "no matching overloaded function")) {
        memcpy(result->undeclared, token, sizeof token);
        error_write_at(err, at, "'%s': %s", token, what);
    } else if (strstr(what, "Missing entry point")) {
        error_write_at(err, at, "this shader has no main(); give a complete shader, or a scene that ends in .yaml");
    } else if (*token) {
        error_write_at(err, at, "'%s': %s", token, what);
    } else {
        error_write_at(err, at, "%s", what);
    }
}

static void generate(glslang_program_t *program, glslang_stage_t stage, const glsl_source *source, spirv *result,
                     error *err) {
    glslang_spv_options_t options = {.generate_debug_info = true, .disable_optimizer = true};
    glslang_program_SPIRV_generate_with_options(program, stage, &options);
    /* glslang leaves out what it has no code for, and says so only here. */
    const char *log = glslang_program_SPIRV_get_messages(program);
    const char *missing = log ? strstr(log, "Missing functionality: ") : NULL;
    if (missing) {
        missing += strlen("Missing functionality: ");
        error_write_at(err, (location){.file = source_line(source, 1).at.file},
                       "norma's compiler lacks something that this shader uses: %.*s", (int)strcspn(missing, "\n"),
                       missing);
        return;
    }
    result->count = glslang_program_SPIRV_get_size(program);
    result->words = NEW(uint32_t, result->count);
    glslang_program_SPIRV_get(program, result->words);
}

/* glslang folds round(2.5) to 3, where drivers and the tape give 2. To free(). */
static char *with_even_rounding(const glsl_source *source) {
    text out = {0};
    text_span rest = source_span(source), before = {0};
    const char *copied = rest.start;
    bool is_built_in = !source_defines(source, "round");
    for (text_span token; is_built_in && span_length(token = token_next(&rest)); before = token) {
        if (span_is(token, "round") && span_is(token_peek_in_code(rest), "(")) {
            is_built_in = !token_is_numeric_type(before);
            text_format(&out, "%.*s%s", (int)(token.end - copied), copied, is_built_in ? "Even" : "");
            copied = token.end;
        }
    }
    text_add(&out, copied);
    return out.chars;
}

static glslang_input_t input_for(const char *code, shader_language language, shader_stage stage) {
    const bool for_gl = language == LANGUAGE_GLSL, is_hlsl = language == LANGUAGE_HLSL;
    return (glslang_input_t){.language = is_hlsl ? GLSLANG_SOURCE_HLSL : GLSLANG_SOURCE_GLSL,
                             .stage = stage == STAGE_VERTEX ? GLSLANG_STAGE_VERTEX : GLSLANG_STAGE_FRAGMENT,
                             .client = for_gl ? GLSLANG_CLIENT_OPENGL : GLSLANG_CLIENT_VULKAN,
                             .client_version = for_gl ? GLSLANG_TARGET_OPENGL_450 : GLSLANG_TARGET_VULKAN_1_0,
                             .target_language = GLSLANG_TARGET_SPV,
                             .target_language_version = GLSLANG_TARGET_SPV_1_0,
                             .code = code,
                             .default_version = 330,
                             .default_profile = GLSLANG_CORE_PROFILE,
                             .messages =
                                 GLSLANG_MSG_SPV_RULES_BIT | (for_gl ? 0 : GLSLANG_MSG_VULKAN_RULES_BIT) |
                                 (is_hlsl ? GLSLANG_MSG_READ_HLSL_BIT | GLSLANG_MSG_HLSL_DX9_COMPATIBLE_BIT : 0),
                             .resource = glslang_default_resource()};
}

static spirv compile_text(const char *code, const glsl_source *source, shader_language language, shader_stage stage,
                          error *err) {
    spirv result = {0};
    const glslang_input_t input = input_for(code, language, stage);
    glslang_shader_t *shader = glslang_shader_create(&input);
    if (language == LANGUAGE_HLSL)
        hlsl_set_entry_point(shader, "main");
    glslang_shader_set_options(shader, GLSLANG_SHADER_AUTO_MAP_BINDINGS | GLSLANG_SHADER_AUTO_MAP_LOCATIONS);
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);
    if (!glslang_shader_preprocess(shader, &input) || !glslang_shader_parse(shader, &input))
        report_first_error(source, glslang_shader_get_info_log(shader), &result, err);
    else if (!glslang_program_link(program, (int)input.messages))
        report_first_error(source, glslang_program_get_info_log(program), &result, err);
    else
        generate(program, input.stage, source, &result, err);
    glslang_program_delete(program);
    glslang_shader_delete(shader);
    return result;
}

/* To free(). NULL on an error. */
static char *corrected_hlsl(const glsl_source *source, shader_stage stage, error *err) {
    const glslang_input_t input = input_for(text_string(&source->code), LANGUAGE_HLSL, stage);
    glslang_shader_t *shader = glslang_shader_create(&input);
    char *code = NULL;
    if (glslang_shader_preprocess(shader, &input))
        code = hlsl_text_corrected(source, glslang_shader_get_preprocessed_code(shader), err);
    else
        report_first_error(source, glslang_shader_get_info_log(shader), &(spirv){0}, err);
    glslang_shader_delete(shader);
    return code;
}

spirv compile_shader(const glsl_source *source, shader_language language, shader_stage stage, error *err) {
    if (!macro_growth_check(source, err))
        return (spirv){0};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_glslang);
    char *code = language == LANGUAGE_HLSL ? corrected_hlsl(source, stage, err) : with_even_rounding(source);
    spirv result = code ? compile_text(code, source, language, stage, err) : (spirv){0};
    free(code);
    if (result.words && language == LANGUAGE_HLSL && !hlsl_spirv_correct(&result, source, err)) {
        free(result.words);
        return (spirv){0};
    }
    return result;
}
