/* The pictures of one captured mesh: the frame as the user saw it, the mesh's errors on it, a figure of both, and
 * what the page needs for its angles and its 3D view. */
#pragma once

#include "capture/call.h"
#include "capture/hearing.h"

typedef struct {
    const call_request *source;
    const draw_call *call;
    const hearing *heard;
    const char *out;
    unsigned pictures; /* a set, as in image/view.h */
} portrait_request;

/* Writes them below OUT, and adds their paths to the result and its variant. */
bool portrait_write(const portrait_request *request, json_t *result, error *err);
