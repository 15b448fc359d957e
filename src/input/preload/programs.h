/* The text of each GL program, noted as it is linked: its shaders are usually deleted long before it draws. */
#pragma once

#include "input/preload/driver.h"

typedef struct {
    void *context;
    GLuint name;
    char *vertex, *fragment; /* `fragment` is "" if it has none */
    const char *unread;      /* why its draws cannot be judged; NULL if they can */
    bool has_geometry_shader;
} linked_program;

void programs_note(GLuint name);

/* NULL for one that was not seen being linked. It is valid until the next programs_note. */
const linked_program *programs_find(GLuint name);
