/* A render pass as a command buffer holds it: its draws, and where the copies of what they read will be. */
#pragma once

#include "base/digest.h"
#include "input/vulkan/descriptors.h"
#include "input/vulkan/pipelines.h"
#include "input/vulkan/staging.h"

enum { MOST_LEVELS = 16, PUSH_CONSTANT_BYTES = 256 };

/* The arguments of one draw, as VkDrawIndexedIndirectCommand has them. */
typedef struct {
    uint32_t count, instances, first;
    int32_t base_vertex;
    uint32_t base_instance;
} draw_arguments;

/* What was bound at one set and binding. */
typedef struct {
    used_binding at;
    const descriptor *elements;
    const uint32_t *offsets; /* one for each element, if they are dynamic; otherwise NULL */
    uint32_t count;
    const descriptor *live; /* the set's own, which may yet be changed; NULL if they were pushed */
} bound_descriptors;

/* It lies in its command buffer's pool. */
typedef struct {
    const layer_pipeline *pipeline; /* may be NULL if it is `unread` */
    const char *unread, *label;
    pipeline_state state;
    buffer_range vertices[MOST_VERTEX_INPUTS]; /* by binding */
    bool is_indexed;
    buffer_range indices;
    uint32_t index_bytes;

    draw_arguments given; /* unless it is indirect */
    buffer_range arguments, argument_count;
    uint32_t most_draws, argument_stride;

    bound_descriptors *bound;
    size_t bound_count;
    unsigned char push_constants[PUSH_CONSTANT_BYTES];
    staged positions; /* what transform feedback writes; empty if it cannot */
} recorded_draw;

typedef struct {
    const layer_buffer *buffer;
    VkDeviceSize start, end;
    staged to;
    digest stored;
} buffer_copy;

/* As RGBA, with its layers one after another. */
typedef struct {
    const layer_view *view;
    VkImageLayout layout;
    const char *name;
    bool for_vertices;
    VkFormat format;
    uint32_t level_count; /* 0 if it is left out */
    staged levels[MOST_LEVELS];
    digest stored[MOST_LEVELS];
} image_copy;

/* The attachment that shows what a pass has drawn. */
typedef struct {
    const layer_view *view; /* may be NULL */
    VkImageLayout layout;   /* after the pass */
    bool loads;             /* the pass draws over what was there */
} pass_target;

typedef struct {
    pass_target target;
    LIST(const layer_image *) attachments;
    LIST(const recorded_draw *) draws;
    bool is_suspended, is_copied;
    LIST(buffer_copy) buffers;
    LIST(image_copy) images;
    image_copy picture;
} recorded_pass;

static inline bool topology_is_of_triangles(VkPrimitiveTopology topology) {
    return topology >= VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST && topology <= VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN;
}
