/* Takes one draw call of a capture from its entry to a verdict, or to the reason why it needs none. */
#pragma once

#include "check/check_call.h"
#include "input/capture/decode_call.h"
#include "input/capture/draw_list.h"
#include "input/capture/shaders.h"

/* What all the threads that judge a capture share. Start its caches zeroed. */
typedef struct {
    const capture *from;
    gl_backend backend;
    double tolerance;
    bool strict;
    shader_cache shaders;
    texture_cache textures;
} capture_judging;

/* One thread's. It starts GL when it first needs to. */
typedef struct {
    capture_judging *shared;
    gl_context *gl;
    known_maps maps;
} call_judge;

/* Call it on the judge's own thread. */
void call_judge_close(call_judge *judge);

/* It points into itself, so it may not be moved. */
typedef struct {
    call_request source;
    const char *label;
    draw_call call;
    roles *found;

    const char *skipped; /* why it has no normal to judge, or NULL */
    error obstacle;      /* why it cannot be judged, if its `kind` is set */

    /* Otherwise it is lit, and once it is judged has these too. */
    call_check_request request;
    call_check checked;
    variant_result variant; /* inconclusive after an obstacle */
} judged_call;

/* All three fail only on a damaged capture or a faulty machine, and `out` is there to free even then. */

/* Decodes the call's first batch of instances, and finds whether it is lit. */
bool call_prepare(call_judge *judge, const captured_frame *frame, const listed_draw *listed, judged_call *out,
                  error *err);

/* Fills in the `request` of a prepared call that is lit. */
bool call_make_request(call_judge *judge, judged_call *out, error *err);

/* Prepares and judges it. A call with more instances than fit in memory is judged in batches, and `out` is the worst.
 */
bool call_judge_whole(call_judge *judge, const captured_frame *frame, const listed_draw *listed, judged_call *out,
                      error *err);

/* Makes it inconclusive, for that reason. */
void judged_call_obstruct(judged_call *judged, const error *why);

/* Leaves it zeroed. */
void judged_call_free(judged_call *judged);

static inline bool judged_call_is_lit(const judged_call *judged) { return !judged->skipped && !judged->obstacle.kind; }
