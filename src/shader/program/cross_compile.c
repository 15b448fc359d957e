#include "shader/program/cross_compile.h"

#include <stdlib.h>
#include <string.h>

#include "shader/program/plain_spirv.h"

/* Ends the names of a stage that has its own. */
#define OWN_ENDING "_fragment"

typedef struct {
    const spirv_stage *how;
    spirv_index original; /* with the layouts and the bindings that the compiler is not shown */
    spvc_compiler compiler;
    spvc_resources resources;
    arena *pool;
} cross_compiler;

typedef struct {
    const spvc_reflected_resource *items;
    size_t count;
} resource_list;

static resource_list list_of(const cross_compiler *c, spvc_resource_type type) {
    resource_list list = {0};
    spvc_resources_get_resource_list_for_type(c->resources, type, &list.items, &list.count);
    return list;
}

static const char *name_of(const cross_compiler *c, uint32_t id) {
    const char *name = spvc_compiler_get_name(c->compiler, id);
    return *name ? arena_format(c->pool, "%s", name) : arena_format(c->pool, "_%u", id);
}

static void give_own_name(const cross_compiler *c, uint32_t id) {
    const char *name = name_of(c, id); /* SPIRV-Cross keeps those that start with an underscore for itself */
    spvc_compiler_set_name(c->compiler, id, arena_format(c->pool, "%s%s" OWN_ENDING, *name == '_' ? "id" : "", name));
}

/* glslang calls HLSL's results "@entryPointOutput.Normal". */
static void tidy_name(const cross_compiler *c, const spvc_reflected_resource *resource, spvc_resource_type type) {
    const char *name = spvc_compiler_get_name(c->compiler, resource->id), *member = strrchr(name, '.');
    const bool is_block = type == SPVC_RESOURCE_TYPE_UNIFORM_BUFFER || type == SPVC_RESOURCE_TYPE_STORAGE_BUFFER;
    if (c->how->has_own_names && type != SPVC_RESOURCE_TYPE_STAGE_OUTPUT)
        give_own_name(c, is_block ? resource->base_type_id : resource->id);
    else if (*name == '@')
        spvc_compiler_set_name(c->compiler, resource->id, arena_format(c->pool, "%s", member ? member + 1 : "result"));
    else if (!*name && is_block && *spvc_compiler_get_member_name(c->compiler, resource->base_type_id, 0))
        spvc_compiler_set_name(c->compiler, resource->id, arena_format(c->pool, NAMELESS_BLOCK "%u", resource->id));
}

/* GL has no descriptor sets, so bindings from two of them would clash. */
static void tidy_resources(const cross_compiler *c) {
    static const spvc_resource_type types[] = {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, SPVC_RESOURCE_TYPE_STORAGE_BUFFER,
                                               SPVC_RESOURCE_TYPE_PUSH_CONSTANT,  SPVC_RESOURCE_TYPE_SAMPLED_IMAGE,
                                               SPVC_RESOURCE_TYPE_SEPARATE_IMAGE, SPVC_RESOURCE_TYPE_STORAGE_IMAGE,
                                               SPVC_RESOURCE_TYPE_SUBPASS_INPUT,  SPVC_RESOURCE_TYPE_STAGE_OUTPUT};
    for (size_t k = 0; k < COUNT_OF(types); k++) {
        const resource_list list = list_of(c, types[k]);
        for (size_t i = 0; i < list.count; i++) {
            spvc_compiler_unset_decoration(c->compiler, list.items[i].id, SpvDecorationDescriptorSet);
            spvc_compiler_unset_decoration(c->compiler, list.items[i].id, SpvDecorationBinding);
            tidy_name(c, &list.items[i], types[k]);
        }
    }
}

static bool combine_samplers(const cross_compiler *c) {
    const spvc_combined_image_sampler *pairs = NULL;
    size_t count = 0;
    spvc_variable_id unused;
    if (spvc_compiler_build_dummy_sampler_for_combined_images(c->compiler, &unused) ||
        spvc_compiler_build_combined_image_samplers(c->compiler) ||
        spvc_compiler_get_combined_image_samplers(c->compiler, &pairs, &count))
        return false;
    for (size_t i = 0; i < count; i++)
        spvc_compiler_set_name(c->compiler, pairs[i].combined_id,
                               arena_format(c->pool, "%s", spvc_compiler_get_name(c->compiler, pairs[i].image_id)));
    return true;
}

/* A capture holds values only for what the entry point uses. A file's other inputs tell what it is meant for. */
static bool find_resources(cross_compiler *c, spvc_set *used) {
    if (!c->how->is_captured)
        return !spvc_compiler_create_shader_resources(c->compiler, &c->resources);
    return !spvc_compiler_get_active_interface_variables(c->compiler, used) &&
           !spvc_compiler_create_shader_resources_for_active_variables(c->compiler, &c->resources, *used);
}

static bool set_options(const cross_compiler *c) {
    spvc_compiler_options options;
    if (spvc_compiler_create_compiler_options(c->compiler, &options))
        return false;
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, 450);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES, false);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_EMIT_LINE_DIRECTIVES, true);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_SUPPORT_NONZERO_BASE_INSTANCE, false);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_FLIP_VERTEX_Y, c->how->y_runs_down);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_FORCE_TEMPORARY, c->how->has_temporaries);
    return !spvc_compiler_install_compiler_options(c->compiler, options);
}

static const char *write_glsl(cross_compiler *c) {
    spvc_set used = NULL;
    if (!find_resources(c, &used))
        return NULL;
    tidy_resources(c);
    /* Combining adds variables, so those that are used are found again. */
    const bool ok = combine_samplers(c) && set_options(c) &&
                    (!used || (!spvc_compiler_get_active_interface_variables(c->compiler, &used) &&
                               !spvc_compiler_set_enabled_interface_variables(c->compiler, used)));
    const char *glsl = NULL;
    return ok && !spvc_compiler_compile(c->compiler, &glsl) ? glsl : NULL;
}

static binding_point binding_of(const cross_compiler *c, uint32_t id) {
    return (binding_point){spirv_decoration(&c->original, id, SPIRV_NO_MEMBER, SpvDecorationDescriptorSet),
                           spirv_decoration(&c->original, id, SPIRV_NO_MEMBER, SpvDecorationBinding)};
}

static void list_blocks(const cross_compiler *c, spvc_resource_type type, cross_compiled *out) {
    const resource_list list = list_of(c, type);
    const bool is_pushed = type == SPVC_RESOURCE_TYPE_PUSH_CONSTANT;
    for (const spvc_reflected_resource *each = list.items; each && each < list.items + list.count; each++) {
        translated_block block = {
            .at = is_pushed ? (binding_point){PUSH_CONSTANTS_SET, 0} : binding_of(c, each->id),
            .block = arena_format(c->pool, "%s", spvc_compiler_get_remapped_declared_block_name(c->compiler, each->id)),
            .instance = name_of(c, each->id),
            .type = buffer_type_read(&c->original, each->base_type_id, c->compiler, c->pool),
            .is_storage = type == SPVC_RESOURCE_TYPE_STORAGE_BUFFER};
        block.prefix = string_starts_with(block.instance, NAMELESS_BLOCK)
                           ? ""
                           : arena_format(c->pool, "%s.", is_pushed ? block.instance : block.block);
        LIST_ADD(out->blocks, block);
    }
}

static void list_textures(const cross_compiler *c, shader_resources *into) {
    const resource_list whole = list_of(c, SPVC_RESOURCE_TYPE_SAMPLED_IMAGE);
    for (const spvc_reflected_resource *each = whole.items; each && each < whole.items + whole.count; each++)
        LIST_ADD(into->textures,
                 (sampled_texture){name_of(c, each->id), binding_of(c, each->id), binding_of(c, each->id)});
    const spvc_combined_image_sampler *pairs = NULL;
    size_t count = 0;
    spvc_compiler_get_combined_image_samplers(c->compiler, &pairs, &count);
    for (const spvc_combined_image_sampler *pair = pairs; pair && pair < pairs + count; pair++) {
        const bool has_sampler = spirv_definition(&c->original, pair->sampler_id).length;
        LIST_ADD(into->textures, (sampled_texture){name_of(c, pair->combined_id), binding_of(c, pair->image_id),
                                                   binding_of(c, has_sampler ? pair->sampler_id : pair->image_id)});
    }
}

static bool choose_entry(const cross_compiler *c, shader_stage stage, location at, error *err) {
    const SpvExecutionModel wanted = stage == STAGE_VERTEX ? SpvExecutionModelVertex : SpvExecutionModelFragment;
    const spvc_entry_point *entries = NULL;
    size_t count = 0;
    spvc_compiler_get_entry_points(c->compiler, &entries, &count);
    for (size_t i = 0; i < count; i++)
        if (entries[i].execution_model == wanted && (!c->how->entry || !strcmp(entries[i].name, c->how->entry)))
            return !spvc_compiler_set_entry_point(c->compiler, entries[i].name, wanted);
    return error_at(err, at, "this SPIR-V has no %s shader%s%s", stage == STAGE_VERTEX ? "vertex" : "fragment",
                    c->how->entry ? " called " : "", c->how->entry ? c->how->entry : "");
}

static bool parse(cross_compiler *c, spvc_context context, spirv binary) {
    spirv plain = {.words = NEW(uint32_t, binary.count), .count = binary.count};
    memcpy(plain.words, binary.words, binary.count * sizeof *binary.words);
    plain_spirv_make(plain);
    spvc_parsed_ir parsed;
    const bool ok = !spvc_context_parse_spirv(context, plain.words, plain.count, &parsed) &&
                    !spvc_context_create_compiler(context, SPVC_BACKEND_GLSL, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP,
                                                  &c->compiler);
    free(plain.words);
    return ok;
}

bool cross_compile(spirv binary, const spirv_stage *how, shader_stage stage, cross_compiled *out,
                   shader_resources *resources, arena *pool, location at, error *err) {
    *out = (cross_compiled){0};
    spvc_context context;
    if (spvc_context_create(&context))
        return error_set(err, ERR_MACHINE, "SPIRV-Cross does not start");
    cross_compiler c = {.how = how, .original = spirv_index_create(binary.words, binary.count), .pool = pool};
    const bool is_parsed = parse(&c, context, binary), has_entry = is_parsed && choose_entry(&c, stage, at, err);
    const char *glsl = has_entry ? write_glsl(&c) : NULL;
    if (glsl)
        out->glsl = memory_copy_string(glsl);
    else if (has_entry || !is_parsed)
        error_write_at(err, at, "this shader uses what OpenGL lacks: %s", spvc_context_get_last_error_string(context));
    if (glsl && how->is_captured) {
        list_blocks(&c, SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, out);
        list_blocks(&c, SPVC_RESOURCE_TYPE_STORAGE_BUFFER, out);
        list_blocks(&c, SPVC_RESOURCE_TYPE_PUSH_CONSTANT, out);
        list_textures(&c, resources);
    }
    spirv_index_free(&c.original);
    spvc_context_destroy(context);
    return out->glsl;
}

void cross_compiled_free(cross_compiled *compiled) {
    free(compiled->glsl);
    free(compiled->blocks.items);
}
