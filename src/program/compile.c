#include "program/compile.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "program/macros.h"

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
    } else if (strstr(what, "Missing entry point")) {
        error_write_at(err, at, "this shader has no main(); give a complete shader, or a scene that ends in .yaml");
    } else if (*token) {
        error_write_at(err, at, "'%s': %s", token, what);
    } else {
        error_write_at(err, at, "%s", what);
    }
}

static void generate(glslang_program_t *program, glslang_stage_t stage, spirv *result) {
    glslang_spv_options_t options = {.generate_debug_info = true, .disable_optimizer = true};
    glslang_program_SPIRV_generate_with_options(program, stage, &options);
    result->count = glslang_program_SPIRV_get_size(program);
    result->words = NEW(uint32_t, result->count);
    glslang_program_SPIRV_get(program, result->words);
}

spirv compile_glsl(const glsl_source *source, shader_stage stage, error *err) {
    spirv result = {0};
    if (!macros_check_growth(source, err))
        return result;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_glslang);
    const glslang_input_t input = {.language = GLSLANG_SOURCE_GLSL,
                                   .stage = stage == STAGE_VERTEX ? GLSLANG_STAGE_VERTEX : GLSLANG_STAGE_FRAGMENT,
                                   .client = GLSLANG_CLIENT_OPENGL,
                                   .client_version = GLSLANG_TARGET_OPENGL_450,
                                   .target_language = GLSLANG_TARGET_SPV,
                                   .target_language_version = GLSLANG_TARGET_SPV_1_0,
                                   .code = text_string(&source->code),
                                   .default_version = 330,
                                   .default_profile = GLSLANG_CORE_PROFILE,
                                   .messages = GLSLANG_MSG_SPV_RULES_BIT,
                                   .resource = glslang_default_resource()};
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_shader_set_options(shader, GLSLANG_SHADER_AUTO_MAP_BINDINGS | GLSLANG_SHADER_AUTO_MAP_LOCATIONS);
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);
    if (!glslang_shader_preprocess(shader, &input) || !glslang_shader_parse(shader, &input))
        report_first_error(source, glslang_shader_get_info_log(shader), &result, err);
    else if (!glslang_program_link(program, GLSLANG_MSG_SPV_RULES_BIT))
        report_first_error(source, glslang_program_get_info_log(program), &result, err);
    else
        generate(program, input.stage, &result);
    glslang_program_delete(program);
    glslang_shader_delete(shader);
    return result;
}
