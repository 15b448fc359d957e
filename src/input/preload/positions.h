/* A sample of the positions that a draw's vertex shader gives in the program's own context. */
#pragma once

#include "input/capture/position_sample.h"
#include "input/preload/draw.h"

/* A GL program that has transform feedback varyings of its own keeps them, and gives no positions. */
void positions_leave_alone(GLuint program);

/* For when it is deleted, since another may get its name. */
void positions_forget(GLuint program);
bool positions_can_be_captured(GLuint program);

/* Links it with gl_Position as its transform feedback varying. */
void positions_link(GLuint program);

/* Values of gl_VertexID. */
typedef struct {
    uint32_t vertices[MOST_POSITION_SAMPLES];
    size_t count;
} position_picks;

/* How many vertices of this draw to pick. */
size_t positions_wanted(const intercepted_draw *call);

/* The `i`th of `wanted` places that are spread over `count`, with the first and the last among them. */
size_t positions_spread(size_t i, size_t wanted, size_t count);

/* Adds the draw's `positions`, or why it has none, and leaves GL as it was. */
void positions_record(text *out, GLuint program, const intercepted_draw *call, const position_picks *picks);
