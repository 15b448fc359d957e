/* Which large textures a frame records. browser/budget.js is the same for pages, and docs/capture-format.md has the
 * rule. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *sampler; /* the uniform's name */
    bool for_vertices;   /* the vertex shader samples it */
    size_t texels, texel_bytes;
} texture_cost;

/* Whether to record the texture. If so, its bytes are spent, so ask once for each that is stored. */
bool texture_budget_admits(texture_cost texture);

/* Call it at the end of each frame. */
void texture_budget_renew(void);
