/* A capture's shaders, each compiled once. */
#pragma once

#include <pthread.h>

#include "input/capture/capture.h"
#include "shader/program/program.h"

/* A set of changes to a shader. */
typedef unsigned shader_form;
enum {
    FORM_DIVIDED = 1,        /* it ends by dividing gl_Position by its product with the uniform SHADER_DIVISOR */
    FORM_FIRST_INSTANCE = 2, /* it adds the uniform CALL_FIRST_INSTANCE to gl_InstanceID */
    FORM_OWN_NAMES = 4,      /* see spirv_stage */
};
#define SHADER_DIVISOR "normaDivisor"

/* One stage of a draw. It borrows everything. */
typedef struct {
    const capture *from;
    const json_t *draw;
    shader_stage stage;
    shader_form form;
    const value_site_edits *sites; /* for SPIR-V; may be NULL */
} captured_shader;

/* Its text, or its SPIR-V. NULL if the draw names none. */
const blob *captured_shader_code(const captured_shader *shader);

static inline bool captured_draw_is_spirv(const json_t *entry) { return json_object_get(entry, "spirv"); }

/* `axis` is "y" or "rows". */
bool captured_draw_runs_down(const json_t *entry, const char *axis);

/* Start it zeroed. Threads may share it. */
typedef struct {
    pthread_mutex_t lock;
    LIST(struct cached_shader *) list;
    string_map index;
    arena pool;
} shader_cache;

/* The shader has code. */
const program *shader_cache_get(shader_cache *cache, const captured_shader *shader, error *err);
void shader_cache_free(shader_cache *cache);
