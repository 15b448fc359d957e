/* A sample of the positions that transform feedback caught, each with the vertex and the instance that it is of. */
#pragma once

#include "input/vulkan/recorded_pass.h"

typedef struct {
    const recorded_draw *draw;
    const unsigned char *indices; /* the copy of `draw->indices`, or NULL */
    uint64_t triangles;           /* those of the same command's earlier draws */
} feedback_reader;

/* Call it for each of a command's draws in turn. */
void write_positions(text *out, feedback_reader *reader, draw_arguments given);

static inline uint32_t restart_index(const recorded_draw *draw) { return UINT32_MAX >> (32 - 8 * draw->index_bytes); }
