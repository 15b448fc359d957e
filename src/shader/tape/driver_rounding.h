/* Evaluates a tape as drivers may: each result is off by as much as GL allows it to be. */
#pragma once

#include "shader/tape/evaluate_node.h"

typedef enum {
    PRECISION_HIGH,
    PRECISION_RELAXED, /* fp32, but with roots only estimated, which is how Chromium's renderer takes mediump */
    PRECISION_HALF,    /* any value may be fp16 */
} float_precision;

/* `values` has `lanes` words for each node, a multiple of NODE_LANE_BLOCK, and the caller fills in those of the inputs.
 * Both compute the nodes that are `live`. The first does so in plain fp32. The second adds errors that differ from lane
 * to lane, and are the same in every run. */
void tape_evaluate_lanes(const tape *t, const bool *live, word *values, size_t lanes);
void tape_evaluate_with_errors(const tape *t, const bool *live, word *values, size_t lanes, float_precision precision);
