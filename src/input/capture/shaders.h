/* A capture's shaders, each compiled once. */
#pragma once

#include <pthread.h>

#include "input/capture/capture.h"
#include "shader/program/program.h"

/* A set of these. The last two are changes to a vertex shader. */
typedef unsigned shader_form;
enum {
    FORM_VERTEX = 0,
    FORM_FRAGMENT = 1,
    FORM_DIVIDED = 2,     /* it ends by dividing gl_Position by its product with the uniform SHADER_DIVISOR */
    FORM_LATER_BATCH = 4, /* it adds the uniform CALL_FIRST_INSTANCE to gl_InstanceID */
};
#define SHADER_DIVISOR "normaDivisor"

typedef struct {
    const blob *text;
    shader_form form;
    glsl_ref ref;
    program *compiled; /* NULL if `fault` says why not */
    error fault;
} cached_shader;

/* Start it zeroed. Threads may share it. */
typedef struct {
    pthread_mutex_t lock;
    LIST(cached_shader *) list;
    arena pool;
} shader_cache;

const program *shader_cache_get(shader_cache *cache, const blob *source, shader_form form, error *err);
void shader_cache_free(shader_cache *cache);
