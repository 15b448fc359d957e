/* A draw's buffers, textures, samplers and push constants, as the capture has them. */
#pragma once

#include "input/vulkan/recorded_pass.h"

/* Stores the pass's copies, once for each time that it has run, and before any of its draws is written. */
void write_resources_data(recorded_pass *pass);

void write_resources(text *out, const recorded_pass *pass, const recorded_draw *draw);
