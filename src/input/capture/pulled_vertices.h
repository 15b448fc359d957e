/* A shader may pull its vertices out of storage buffers by their numbers. Those values are made attributes, so that
 * the position and the normal are found among them, and vary between vertices, as any other mesh's do. */
#pragma once

#include "input/capture/decode_call.h"

/* The call's inputs are decoded. It may get another vertex shader, and streams for that. */
void pulled_vertices_make_streams(draw_call *call, shader_cache *shaders);
