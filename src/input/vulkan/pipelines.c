#include "input/vulkan/pipelines.h"

#include <stdlib.h>
#include <string.h>

#include "input/preload/writer.h"
#include "input/vulkan/render_passes.h"

static bool is_dynamic(const layer_pipeline *pipeline, VkDynamicState state) {
    for (size_t i = 0; i < pipeline->dynamic.count; i++)
        if (pipeline->dynamic.items[i] == state)
            return true;
    return false;
}

static bool has_dynamic_viewport(const layer_pipeline *pipeline) {
    return is_dynamic(pipeline, VK_DYNAMIC_STATE_VIEWPORT) ||
           is_dynamic(pipeline, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT);
}

pipeline_state pipeline_state_of_draw(const layer_pipeline *pipeline, const pipeline_state *set) {
    pipeline_state state = pipeline->state;
    if (has_dynamic_viewport(pipeline))
        state.viewport = set->viewport;
    if (is_dynamic(pipeline, VK_DYNAMIC_STATE_CULL_MODE))
        state.cull = set->cull;
    if (is_dynamic(pipeline, VK_DYNAMIC_STATE_FRONT_FACE))
        state.front = set->front;
    if (is_dynamic(pipeline, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY))
        state.topology = set->topology;
    if (is_dynamic(pipeline, VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE))
        state.restarts = set->restarts;
    if (is_dynamic(pipeline, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE))
        state.discards = set->discards;
    if (is_dynamic(pipeline, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT))
        state.input = set->input;
    if (is_dynamic(pipeline, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT) ||
        is_dynamic(pipeline, VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE))
        memcpy(state.strides, set->strides, sizeof state.strides);
    return state;
}

static shader_code copy_code(const VkShaderModuleCreateInfo *info) {
    const size_t count = info->codeSize / sizeof(uint32_t);
    return (shader_code){memcpy(NEW(uint32_t, count), info->pCode, count * sizeof(uint32_t)), count};
}

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *made) {
    const VkResult result = NEXT(device, CreateShaderModule)(device, info, allocator, made);
    if (result == VK_SUCCESS)
        *(shader_code *)objects_add(VK_OBJECT_TYPE_SHADER_MODULE, *made, sizeof(shader_code)) = copy_code(info);
    return result;
}

static void write_settings(text *out, const VkPipelineShaderStageCreateInfo *info) {
    const VkSpecializationInfo *constants = info->pSpecializationInfo;
    text_add(out, "{");
    writer_text_member(out, "entry", info->pName);
    writer_key(out, "constants");
    text_add(out, "{");
    for (uint32_t i = 0; constants && i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
        uint32_t bits = 0;
        memcpy(&bits, (const char *)constants->pData + entry->offset,
               entry->size < sizeof bits ? entry->size : sizeof bits);
        text_format(out, "%s\"%u\":%u", i ? "," : "", entry->constantID, bits);
    }
    text_add(out, "}}");
}

static void describe_stage(layer_pipeline *pipeline, const VkPipelineShaderStageCreateInfo *info) {
    const bool is_vertex = info->stage == VK_SHADER_STAGE_VERTEX_BIT;
    if (!is_vertex && info->stage != VK_SHADER_STAGE_FRAGMENT_BIT) {
        pipeline->unread = "it has a tessellation, geometry or mesh shader";
        pipeline->has_meshes |= info->stage == VK_SHADER_STAGE_MESH_BIT_EXT;
        return;
    }
    pipeline_stage *stage = is_vertex ? &pipeline->vertex : &pipeline->fragment;
    const shader_code *known = objects_find(VK_OBJECT_TYPE_SHADER_MODULE, info->module);
    const VkShaderModuleCreateInfo *given = chain_find(info->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    if (!known && !given) {
        pipeline->unread = "one of its shaders was given by an identifier, with no code";
        return;
    }
    stage->code = known ? *known : copy_code(given);
    write_settings(&stage->settings, info);
    shader_code_list_bindings(stage->code, is_vertex, &pipeline->bindings);
    pipeline->reads_draw_index |= shader_code_reads_draw_index(stage->code);
}

static void describe_vertex_input(pipeline_state *state, const VkPipelineVertexInputStateCreateInfo *info) {
    vertex_input *input = &state->input;
    for (uint32_t i = 0; i < info->vertexAttributeDescriptionCount && i < MOST_VERTEX_INPUTS; i++)
        input->attributes[input->attribute_count++] = info->pVertexAttributeDescriptions[i];
    for (uint32_t i = 0; i < info->vertexBindingDescriptionCount; i++) {
        const VkVertexInputBindingDescription *given = &info->pVertexBindingDescriptions[i];
        if (given->binding >= MOST_VERTEX_INPUTS)
            continue;
        state->strides[given->binding] = given->stride;
        input->bindings[given->binding].is_per_instance = given->inputRate == VK_VERTEX_INPUT_RATE_INSTANCE;
        input->bindings[given->binding].divisor = 1;
    }
    const VkPipelineVertexInputDivisorStateCreateInfoEXT *divisors =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT);
    for (uint32_t i = 0; divisors && i < divisors->vertexBindingDivisorCount; i++)
        if (divisors->pVertexBindingDivisors[i].binding < MOST_VERTEX_INPUTS)
            input->bindings[divisors->pVertexBindingDivisors[i].binding].divisor =
                divisors->pVertexBindingDivisors[i].divisor;
}

/* It has colour attachments, and may rasterise. */
static bool has_color_mask(const layer_pipeline *pipeline, const VkPipelineColorBlendStateCreateInfo *blend) {
    bool writes = is_dynamic(pipeline, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT);
    for (uint32_t i = 0; !writes && i < blend->attachmentCount; i++)
        writes = blend->pAttachments[i].colorWriteMask;
    return writes;
}

/* Vulkan ignores the state that a pipeline does not need, whose pointers may then be anything. */
static void describe_state(layer_pipeline *pipeline, const VkGraphicsPipelineCreateInfo *info) {
    pipeline_state *state = &pipeline->state;
    state->discards = info->pRasterizationState->rasterizerDiscardEnable &&
                      !is_dynamic(pipeline, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
    const subpass_layout subpass = subpass_of_pipeline(info);
    pipeline->writes_color = !state->discards && subpass.has_color &&
                             has_color_mask(pipeline, info->pColorBlendState) &&
                             (pipeline->fragment.code.words || pipeline->unread);
    pipeline->unsigned_targets = subpass.unsigned_targets;
    if (subpass.has_views)
        pipeline->unread = "it draws several views at once";
    if (pipeline->unread || !pipeline->writes_color)
        return;
    state->cull = info->pRasterizationState->cullMode;
    state->front = info->pRasterizationState->frontFace;
    if (info->pInputAssemblyState) {
        state->topology = info->pInputAssemblyState->topology;
        state->restarts = info->pInputAssemblyState->primitiveRestartEnable;
    }
    if (!has_dynamic_viewport(pipeline))
        state->viewport = info->pViewportState->pViewports[0];
    if (!is_dynamic(pipeline, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT))
        describe_vertex_input(state, info->pVertexInputState);
}

static layer_pipeline describe(const VkGraphicsPipelineCreateInfo *info) {
    if (chain_find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT) ||
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR) || !info->pRasterizationState)
        return (layer_pipeline){.unread = "its pipeline is linked from libraries", .writes_color = true};
    layer_pipeline pipeline = {0};
    for (uint32_t i = 0; info->pDynamicState && i < info->pDynamicState->dynamicStateCount; i++)
        LIST_ADD(pipeline.dynamic, info->pDynamicState->pDynamicStates[i]);
    for (uint32_t i = 0; i < info->stageCount; i++)
        describe_stage(&pipeline, &info->pStages[i]);
    describe_state(&pipeline, info);
    return pipeline;
}

/* Gives `info` a vertex shader with feedback, where it can. Returns that shader, to destroy, or a null handle. */
static VkShaderModule add_feedback(VkDevice device, layer_pipeline *pipeline, VkGraphicsPipelineCreateInfo *info,
                                   arena *pool) {
    if (!device_of(device)->has_feedback || pipeline->unread || !pipeline->writes_color)
        return VK_NULL_HANDLE;
    VkPipelineShaderStageCreateInfo *stages = ARENA_NEW(pool, VkPipelineShaderStageCreateInfo, info->stageCount);
    info->pStages = memcpy(stages, info->pStages, info->stageCount * sizeof *stages);
    VkPipelineShaderStageCreateInfo *vertex = stages + (stages->stage != VK_SHADER_STAGE_VERTEX_BIT);
    const shader_code code = shader_code_with_feedback(pipeline->vertex.code, vertex->pName);
    const VkShaderModuleCreateInfo request = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                              .codeSize = code.count * sizeof *code.words,
                                              .pCode = code.words};
    VkShaderModule made = VK_NULL_HANDLE;
    pipeline->has_feedback =
        code.words && NEXT(device, CreateShaderModule)(device, &request, NULL, &made) == VK_SUCCESS;
    free(code.words);
    if (pipeline->has_feedback) {
        vertex->pNext = vertex->module ? vertex->pNext : NULL;
        vertex->module = made;
    }
    return made;
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const VkGraphicsPipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
                                 VkPipeline *made) {
    arena pool = {0};
    VkGraphicsPipelineCreateInfo *changed = ARENA_NEW(&pool, VkGraphicsPipelineCreateInfo, count);
    layer_pipeline *pipelines = ARENA_NEW(&pool, layer_pipeline, count);
    VkShaderModule *added = ARENA_NEW(&pool, VkShaderModule, count);
    for (uint32_t i = 0; i < count; i++) {
        changed[i] = infos[i];
        pipelines[i] = describe(&infos[i]);
        added[i] = add_feedback(device, &pipelines[i], &changed[i], &pool);
    }
    const VkResult result = NEXT(device, CreateGraphicsPipelines)(device, cache, count, changed, allocator, made);
    for (uint32_t i = 0; i < count; i++) {
        NEXT(device, DestroyShaderModule)(device, added[i], NULL);
        pipelines[i].handle = made[i];
        if (made[i])
            *(layer_pipeline *)objects_add(VK_OBJECT_TYPE_PIPELINE, made[i], sizeof *pipelines) = pipelines[i];
    }
    arena_free(&pool);
    return result;
}

const hook pipeline_hooks[] = {
    {"vkCreateShaderModule", create_module}, {"vkCreateGraphicsPipelines", create_pipelines}, {0}};
