/* Adds a render pass that has run to the frame, as docs/capture-format.md has it. */
#pragma once

#include "input/vulkan/recorded_pass.h"

typedef struct {
    recorded_pass *pass;
    bool
        *has_changed; /* for each draw, whether its descriptors were updated between its recording and its submission */
} submitted_pass;

void write_pass(const submitted_pass *submitted, bool has_window);
