/* A shader that comes as SPIR-V, with all that its API adds to the module. Everything is borrowed. */
#pragma once

#include "shader/program/compile.h"

typedef struct {
    uint32_t id, bits;
} specialisation;

typedef struct {
    const char *bytes; /* the module's words, or its assembly as text */
    size_t size;
    const char *entry; /* NULL for the first of the stage that is wanted */
    const specialisation *constants;
    size_t constant_count;
    const char *source; /* the text that its lines count in, if the module does not hold that; may be NULL */

    bool y_runs_down;   /* a larger gl_Position.y is lower on the screen */
    bool rows_run_down; /* so does the y of a pixel, along which derivatives are taken */

    /* The rest is for a shader of a capture, whose values come as bytes; see shader_resources.h. */
    bool is_captured;
    bool has_own_names;     /* none of its uniforms is named as one of the other stage's could be */
    bool has_temporaries;   /* each value is computed by a statement of its own; see value_sites.h */
    uint32_t most_elements; /* the length for an array of textures that states none */
} spirv_stage;

/* The module, checked, and with its constants specialised. Errors are reported `at`. */
spirv spirv_stage_read(const spirv_stage *stage, location at, error *err);
