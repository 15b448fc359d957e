/* A command buffer, from when it is allocated until it is freed. */
#pragma once

#include "input/vulkan/recorded_pass.h"

enum { MOST_SETS = 32 };

/* What its commands have set so far. */
typedef struct {
    const layer_pipeline *pipeline;
    pipeline_state dynamic;
    buffer_range vertices[MOST_VERTEX_INPUTS], indices;
    uint32_t index_bytes;
    struct {
        const descriptor_set *set;
        const uint32_t *offsets;
    } sets[MOST_SETS];
    unsigned char push_constants[PUSH_CONSTANT_BYTES];
    bool has_own_feedback;
} command_state;

typedef struct layer_command_buffer {
    VkCommandBuffer handle;
    VkCommandPool pool_handle;
    VkDevice device;
    bool is_secondary;

    /* The rest is of its present recording. */
    command_state state;
    descriptor_set pushed;
    string_list labels;
    recorded_pass *open_pass; /* which takes the draws; may be NULL */
    LIST(recorded_pass *) own_passes;
    LIST(recorded_pass *) passes; /* in order, with those of the secondary buffers that it executes */
    LIST(struct layer_command_buffer *) executed;
    size_t submission; /* the number of the last recorded one that it was in, or 0 */
    staging memory;
    arena pool;
} layer_command_buffer;

layer_command_buffer *command_buffer_of(VkCommandBuffer handle);
recorded_pass *command_buffer_start_pass(layer_command_buffer *commands);

/* A zeroed draw in its open pass, which has the present label. */
recorded_draw *command_buffer_add_draw(layer_command_buffer *commands);

extern const hook command_buffer_hooks[], command_state_hooks[], draw_hooks[];
