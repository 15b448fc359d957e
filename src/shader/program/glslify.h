/* glslify's modules: each has names of its own, and exports one of them. */
#pragma once

#include "base/json.h"
#include "base/memory.h"
#include "shader/program/token.h"

/* `#pragma glslify: NAME = require(MODULE, THEIRS=OURS...)`, or `#pragma glslify: VERB(MODULE)`. */
typedef struct {
    text_span name, verb, module, mappings;
} glslify_pragma;

/* False if the line is no such pragma. */
bool glslify_read_pragma(const char *line, glslify_pragma *pragma);

/* A new object of the names that a required module declares, each with what it is called in the whole shader:
 * `exported` for its export, and otherwise a name that `id` sets apart. `outer` is the same for the file that requires
 * it. */
json_t *glslify_names(const char *code, const glslify_pragma *require, const char *exported, const json_t *outer,
                      size_t id);

/* `code` under those names, or NULL if none occurs in it. `names` may be NULL. */
const char *glslify_rename(text_span code, const json_t *names, arena *pool);
