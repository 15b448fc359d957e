/* glslang compiles the original to SPIR-V, and SPIRV-Cross writes that out as GLSL 4.50. On the way, what only
 * Vulkan has is taken out: descriptor sets, and samplers that are separate from their images. So are layouts and hints
 * (plain_spirv.h). SPIRV-Cross writes #line directives with the original's numbers, and those become the line map of
 * the new text. */
#include "shader/program/translate.h"

#include <spirv-tools/libspirv.h>
#include <spirv_cross_c.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "shader/program/line_reader.h"
#include "shader/program/plain_spirv.h"

/* SPIRV-Cross gives every block an instance name. Blocks that had none get this, which is then taken out again. */
#define NAMELESS "normaNameless"

typedef struct {
    spvc_compiler compiler;
    spvc_resources resources;
    arena pool;
} cross_compiler;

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

/* glslang calls HLSL's results "@entryPointOutput.Normal". */
static void tidy_name(cross_compiler *c, const spvc_reflected_resource *resource, spvc_resource_type type) {
    const char *name = spvc_compiler_get_name(c->compiler, resource->id), *member = strrchr(name, '.');
    const bool is_block = type == SPVC_RESOURCE_TYPE_UNIFORM_BUFFER || type == SPVC_RESOURCE_TYPE_STORAGE_BUFFER;
    if (*name == '@')
        spvc_compiler_set_name(c->compiler, resource->id, arena_format(&c->pool, "%s", member ? member + 1 : "result"));
    else if (!*name && is_block && *spvc_compiler_get_member_name(c->compiler, resource->base_type_id, 0))
        spvc_compiler_set_name(c->compiler, resource->id, arena_format(&c->pool, NAMELESS "%u", resource->id));
}

/* GL has no descriptor sets, so bindings from two of them would clash. */
static void tidy_resources(cross_compiler *c, spvc_resource_type type) {
    const spvc_reflected_resource *list = NULL;
    size_t count = 0;
    spvc_resources_get_resource_list_for_type(c->resources, type, &list, &count);
    for (size_t i = 0; i < count; i++) {
        spvc_compiler_unset_decoration(c->compiler, list[i].id, SpvDecorationDescriptorSet);
        spvc_compiler_unset_decoration(c->compiler, list[i].id, SpvDecorationBinding);
        tidy_name(c, &list[i], type);
    }
}

static bool combine_samplers(cross_compiler *c) {
    const spvc_combined_image_sampler *pairs = NULL;
    size_t count = 0;
    spvc_variable_id unused;
    if (spvc_compiler_build_dummy_sampler_for_combined_images(c->compiler, &unused) ||
        spvc_compiler_build_combined_image_samplers(c->compiler) ||
        spvc_compiler_get_combined_image_samplers(c->compiler, &pairs, &count))
        return false;
    for (size_t i = 0; i < count; i++)
        spvc_compiler_set_name(c->compiler, pairs[i].combined_id,
                               arena_format(&c->pool, "%s", spvc_compiler_get_name(c->compiler, pairs[i].image_id)));
    return true;
}

static const char *cross_compile(cross_compiler *c) {
    static const spvc_resource_type types[] = {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, SPVC_RESOURCE_TYPE_STORAGE_BUFFER,
                                               SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, SPVC_RESOURCE_TYPE_STAGE_OUTPUT};
    spvc_compiler_options options;
    if (spvc_compiler_create_shader_resources(c->compiler, &c->resources) ||
        spvc_compiler_create_compiler_options(c->compiler, &options) || !combine_samplers(c))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        tidy_resources(c, types[i]);
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, 450);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES, false);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_EMIT_LINE_DIRECTIVES, true);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_SUPPORT_NONZERO_BASE_INSTANCE, false);
    const char *glsl = NULL;
    return spvc_compiler_install_compiler_options(c->compiler, options) || spvc_compiler_compile(c->compiler, &glsl)
               ? NULL
               : glsl;
}

static void drop_instance_names(char *line) {
    for (char *name; (name = strstr(line, NAMELESS));) {
        const char *after = name + strlen(NAMELESS);
        after += strspn(after, "0123456789");
        after += *after == '.';
        memmove(name, after, strlen(after) + 1);
    }
}

static void add_translation(glsl_source *code, const char *glsl, const glsl_source *original, location start) {
    line_reader reader = {.rest = glsl};
    for (location at = start; line_next(&reader);) {
        char *line = reader.line.chars;
        const char *number = line_directive(line, "line");
        drop_instance_names(line);
        if (number && original)
            at = source_line(original, strtol(number, NULL, 10)).at;
        else if (!number && !line_directive(line, "version") && !line_directive(line, "extension"))
            source_add(code, line, at);
    }
    code->version = 450;
    free(reader.line.chars);
}

static bool translate(spirv module, const glsl_source *original, location start, shader_stage stage, glsl_source *code,
                      error *err) {
    spvc_context context;
    if (spvc_context_create(&context))
        return error_set(err, ERR_MACHINE, "SPIRV-Cross does not start");
    plain_spirv_make(module);
    cross_compiler c = {0};
    spvc_parsed_ir parsed;
    const bool read = !spvc_context_parse_spirv(context, module.words, module.count, &parsed) &&
                      !spvc_context_create_compiler(context, SPVC_BACKEND_GLSL, parsed,
                                                    SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &c.compiler);
    const spvc_entry_point *entries = NULL;
    size_t count = 0, entry = 0;
    if (read)
        spvc_compiler_get_entry_points(c.compiler, &entries, &count);
    const SpvExecutionModel wanted = stage == STAGE_VERTEX ? SpvExecutionModelVertex : SpvExecutionModelFragment;
    while (entry < count && entries[entry].execution_model != wanted)
        entry++;
    const char *glsl = entry < count && !spvc_compiler_set_entry_point(c.compiler, entries[entry].name, wanted)
                           ? cross_compile(&c)
                           : NULL;
    if (glsl)
        add_translation(code, glsl, original, start);
    else if (read && entry == count)
        error_write_at(err, start, "this SPIR-V has no %s shader", stage == STAGE_VERTEX ? "vertex" : "fragment");
    else
        error_write_at(err, start, "this shader uses what OpenGL lacks: %s",
                       spvc_context_get_last_error_string(context));
    arena_free(&c.pool);
    spvc_context_destroy(context);
    return glsl;
}

bool translate_text(const glsl_source *original, shader_language language, shader_stage stage, glsl_source *code,
                    error *err) {
    const spirv module = compile_shader(original, language, stage, err);
    const location start = {.file = source_line(original, 1).at.file};
    const bool ok = module.words && translate(module, original, start, stage, code, err);
    free(module.words);
    return ok;
}

/* SPIRV-Cross trusts its input. */
static bool validate(spirv module, const char *path, error *err) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetSkipBlockLayout(options, true);
    spvValidatorOptionsSetBeforeHlslLegalization(options, true);
    spv_diagnostic fault = NULL;
    const bool valid = spvValidateWithOptions(context, options, &(spv_const_binary_t){module.words, module.count},
                                              &fault) == SPV_SUCCESS;
    const char *why = fault ? fault->error : "it is cut short";
    if (!valid)
        error_write_at(err, (location){.file = path}, "this is not valid SPIR-V: %.*s", (int)strcspn(why, "\n"), why);
    spvDiagnosticDestroy(fault);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return valid;
}

bool translate_spirv_file(const char *path, location named_at, shader_stage stage, glsl_source *code, error *err) {
    size_t size = 0;
    void *bytes = file_read(path, LIMIT_SCRIPT_BYTES, named_at, &size, err);
    const spirv module = {.words = bytes, .count = size / sizeof(uint32_t)};
    const bool ok =
        bytes && validate(module, path, err) && translate(module, NULL, (location){.file = path}, stage, code, err);
    free(bytes);
    return ok;
}
