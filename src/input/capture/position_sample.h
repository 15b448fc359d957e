/* One record of a draw's `positions`, as docs/capture-format.md has it. The preloaded library writes these too. */
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t instance; /* gl_InstanceID */
    uint32_t vertex;   /* gl_VertexID */
    float clip[4];     /* gl_Position */
} position_sample;

enum { MOST_POSITION_SAMPLES = 64 };
