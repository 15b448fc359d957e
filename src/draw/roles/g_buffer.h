/* The form in which one draw leaves its normal in a G-buffer, and that in which a later pass expects it there. */
#pragma once

#include "draw/roles/roles.h"

/* Any other form, such as an octahedral one, is neither. */
typedef enum { NORMAL_SIGNED = 1, NORMAL_PACKED = 2 } normal_form;

/* A set of those. */
typedef unsigned normal_forms;

typedef struct {
    normal_forms forms;
    bool is_clamped; /* it is signed, and its target is not */
} written_normal;

/* Of a lit draw. One that shows only its normals, on the screen, is a picture of them and writes no G-buffer. */
written_normal g_buffer_written(const roles *found, bool offscreen);

/* Of a draw that is skipped: the forms of the texels that it lights with. It may add the fragment shader's trace. */
normal_forms g_buffer_read(roles *found);
