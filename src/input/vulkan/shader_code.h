/* The little that the layer needs to know of a shader's SPIR-V, and the one change that it makes to it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

typedef struct {
    uint32_t *words;
    size_t count;
} shader_code;

typedef struct {
    uint32_t set, binding;
    const char *name; /* or "" */
    bool for_vertices;
} used_binding;
typedef LIST(used_binding) used_bindings;

/* Adds those that its functions use, unless they are listed already. Their names point into the code. */
void shader_code_list_bindings(shader_code code, bool for_vertices, used_bindings *list);

bool shader_code_reads_draw_index(shader_code code);

enum { POSITION_BYTES = sizeof(float[4]) };

/* A copy, to free(), whose vertex shader `entry` also gives its position to transform feedback buffer 0. It has no
 * words if the shader has no position, or has feedback of its own. */
shader_code shader_code_with_feedback(shader_code code, const char *entry);
