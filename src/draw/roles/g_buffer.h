/* A normal's way through a G-buffer. A draw's encoding is run on a few trial normals, and a later pass is right if it
 * gives those back from the texels. */
#pragma once

#include "draw/roles/roles.h"

/* The second half are the first with z negated. */
enum { TRIAL_NORMALS = 8 };
dvec3 g_buffer_trial_normal(size_t index);

typedef struct {
    float texels[TRIAL_NORMALS][4];
} normal_encoding;

typedef LIST(normal_encoding) normal_encodings;

/* Of a lit draw: adds the encodings that are not listed yet, and returns whether a target clamps one. A draw that shows
 * only its normals, on the screen, is a picture of them and writes no G-buffer. */
bool g_buffer_add_written(normal_encodings *written, const roles *found, bool offscreen);

/* Of a draw that is skipped: whether it lights with a normal from a texel, and decodes none of `written`. It may add
 * the fragment shader's trace. */
bool g_buffer_is_misread(const normal_encodings *written, roles *found);

/* Values at one pixel of the draw, with some nodes given. To free(). */
float *g_buffer_evaluate(const roles *found, const ref *refs, size_t count, given_nodes given);
