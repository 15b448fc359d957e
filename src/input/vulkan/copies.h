/* The commands that copy, at the end of a render pass, what its draws have read and what it has drawn. */
#pragma once

#include "input/vulkan/command_buffer.h"

void copies_add(layer_command_buffer *commands, recorded_pass *pass);

/* Each is NULL if the pass has none. */
const buffer_copy *copies_find_buffer(const recorded_pass *pass, const layer_buffer *buffer);
const image_copy *copies_find_image(const recorded_pass *pass, const layer_view *view);

/* What that element of a binding lets a shader read. */
buffer_range bound_buffer_range(const bound_descriptors *bound, uint32_t element);
