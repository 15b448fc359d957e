/* The exact normal as GLSL for a patch to add: the derivative of the shader's own source, which keeps its functions,
 * loops, names and macros. */
#pragma once

#include "analysis/mend/displacing_code.h"
#include "analysis/mend/surface_directions.h"

/* Start it zeroed. It must not move. */
typedef struct {
    const parsed_shader *parsed;
    displacing_code code;
    bool in_world; /* otherwise it is in object space */

    const char *functions;     /* the derivatives of the shader's own, each after those that it calls; may be "" */
    const char *last_function; /* where the last of the originals starts in the parsed shader's code, or NULL */
    const char *body;  /* lines that compute `slope` from the attributes' derivatives; NULL if none could be written */
    const char *slope; /* a vec3: how the displaced point moves */

    /* The derivatives of attributes that `body` reads. */
    struct {
        const char *declared, *values[2]; /* as "vec3 d_position", along each of the two directions */
    } inputs[VARYING_ATTRIBUTES];
    size_t input_count;
    surface_directions directions;
    const char *prefix;

    const char *missing; /* if there is no body: a note that says what stood in the way, or NULL */
    arena pool;
} exact_normal;

/* False if it cannot be written, would be too long to read, or would build in a shape that is only a guess. */
bool exact_normal_write(exact_normal *out, const draw *d, bool shape_is_guessed, const parsed_shader *parsed,
                        line_origin_cache *known);
void exact_normal_free(exact_normal *exact);
