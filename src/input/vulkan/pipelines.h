/* Graphics pipelines and their shaders. */
#pragma once

#include "base/text.h"
#include "input/vulkan/device.h"
#include "input/vulkan/shader_code.h"

enum { MOST_VERTEX_INPUTS = 32 };

typedef struct {
    VkVertexInputAttributeDescription attributes[MOST_VERTEX_INPUTS];
    uint32_t attribute_count;
    struct {
        bool is_per_instance;
        uint32_t divisor;
    } bindings[MOST_VERTEX_INPUTS];
} vertex_input;

/* The state that either a pipeline or its command buffer gives. */
typedef struct {
    VkViewport viewport;
    VkCullModeFlags cull;
    VkFrontFace front;
    VkPrimitiveTopology topology;
    bool restarts, discards;
    vertex_input input;
    VkDeviceSize strides[MOST_VERTEX_INPUTS];
} pipeline_state;

typedef struct {
    shader_code code;
    text settings; /* its entry point and constants, as the capture has them */
} pipeline_stage;

typedef struct {
    VkPipeline handle;
    pipeline_stage vertex, fragment;
    used_bindings bindings;
    const char *unread; /* why its draws cannot be recorded, or NULL */
    bool has_meshes;    /* it has a mesh shader, and so is drawn by calls that the layer does not hook */
    bool writes_color, has_feedback, reads_draw_index;
    uint32_t unsigned_targets;
    pipeline_state state;
    LIST(VkDynamicState) dynamic;
} layer_pipeline;

/* What a draw gets, where `set` is what its command buffer has been given. */
pipeline_state pipeline_state_of_draw(const layer_pipeline *pipeline, const pipeline_state *set);

extern const hook pipeline_hooks[];
