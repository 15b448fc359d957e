/* One entry of a frame's draws, checked and decoded. Only the vertices that its triangles use are kept. */
#pragma once

#include <pthread.h>

#include "draw/replay_check.h"
#include "input/capture/capture.h"

/* The attribute that holds each vertex's number in the original call, for shaders that read gl_VertexID. */
#define CALL_VERTEX_ID "normaVertexID"

/* The uniform that is added to gl_InstanceID in a later batch of instances. */
#define CALL_FIRST_INSTANCE "normaFirstInstance"

/* Over all the instances of one batch. It keeps norma under a gigabyte. */
enum { CALL_BATCH_VERTICES = 2000000 };

/* Textures, decoded once for all the draws that use them. Start it zeroed. Threads may share it. */
typedef struct {
    pthread_mutex_t lock;
    LIST(image *) images;
    string_map index;
} texture_cache;

void texture_cache_free(texture_cache *cache);

typedef struct {
    gpu_draw raw; /* with the instances of one batch */
    size_t drawn_instances, first_instance, batch_count;
    uint32_t *vertex_ids; /* of the kept vertices, in the original call */
    recorded_positions positions;
    const blob *vertex_text, *fragment_text;
    const char *skipped; /* why it is no mesh that can be lit, or NULL */
    const char *unread;  /* why its recorder left it out, or NULL */
    double viewport[4];
    bool offscreen;
    arena pool;
} draw_call;

typedef struct {
    const capture *from;
    const captured_frame *frame;
    size_t index; /* among the frame's draws */
    texture_cache *textures;
    size_t batch; /* below the call's `batch_count` */
} call_request;

/* Both fail on an entry that no recorder would write. Call call_free whether or not they succeed. The first gives all
 * but the shaders' inputs. The second gives those, once the caller has put the programs in `raw`. */
bool call_decode(draw_call *call, const call_request *request, error *err);
bool call_decode_inputs(draw_call *call, const call_request *request, error *err);
void call_free(draw_call *call);

/* The picture that a draw's canvas showed, with its rows from the top. NULL if there is none. */
image *call_picture(const call_request *request);
