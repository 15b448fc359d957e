/* Runs a shader symbolically, writing what it computes to a tape. Calls are inlined, loops unrolled, and branches that
 * depend on the inputs become selects. */
#pragma once

#include "shader/program/module.h"
#include "shader/tape/tape.h"

typedef struct {
    ref overflow;           /* true where a loop wanted more iterations than it was unrolled to */
    uint32_t overflow_line; /* of the first such loop; 0 when there is none */
} trace_result;

/* The shader's memory before it runs, to free(): initialisers, and zero elsewhere. */
ref *trace_initial_memory(const module *m, tape *t);

/* `memory` holds the inputs and uniforms, and ends up holding the outputs. A loop whose length depends on the inputs is
 * unrolled `loop_cap` times. */
bool trace_run(const module *m, tape *t, ref *memory, uint32_t loop_cap, trace_result *result, error *err);

/* Fails, at the line that is to blame, if any of `outputs` rests on something unknown. */
bool trace_require_known(const module *m, const tape *t, const ref *outputs, size_t count, error *err);
