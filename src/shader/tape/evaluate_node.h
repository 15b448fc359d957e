/* One node at a time, in fp32 alone, for callers that keep every value and change a few. See evaluate.h for the rest.
 */
#pragma once

#include "shader/tape/tape.h"

enum { NODE_LANE_BLOCK = 8 };

/* Fills `count` lanes, a multiple of NODE_LANE_BLOCK, from those of the node's operands. An input is left as it is. */
void tape_evaluate_node(const tape *t, ref r, word *restrict out, const word *const operands[3], size_t count);
