/* Render passes, framebuffers and dynamic rendering: where a pass starts and ends, and what it draws on. */
#pragma once

#include "input/vulkan/device.h"

typedef struct {
    bool has_color, has_views;
    uint32_t unsigned_targets; /* as the capture has them */
} subpass_layout;

subpass_layout subpass_of_pipeline(const VkGraphicsPipelineCreateInfo *info);

extern const hook render_pass_hooks[];
