/* One entry of a frame's draws, checked and decoded. Only the vertices that its triangles use are kept. */
#pragma once

#include <pthread.h>

#include "draw/replay_check.h"
#include "input/capture/shaders.h"

/* The attribute that holds each vertex's number in the original call, for shaders that read gl_VertexID. */
#define CALL_VERTEX_ID "normaVertexID"

/* The uniform that is added to gl_InstanceID in a later batch of instances, or where SPIR-V counts them from
 * the first that was asked for. */
#define CALL_FIRST_INSTANCE "normaFirstInstance"

/* Over all the instances of one batch. It keeps norma under a gigabyte. */
enum { CALL_BATCH_VERTICES = 2000000 };

enum { CALL_MOST_STREAMS = 32 };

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
    captured_shader shaders[2]; /* by stage, in the form that `raw` has */
    const char *skipped;        /* why it is no mesh that can be lit, or NULL */
    const char *unread;         /* why its recorder left it out, or NULL */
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
 * but the shaders and their inputs. The second gives those, and may find the call `unread`. A shader that does not
 * compile is NULL in `raw`, and `faults` has the reason by its stage; with no vertex shader there are no inputs. */
bool call_decode(draw_call *call, const call_request *request, error *err);
bool call_decode_shaders(draw_call *call, const call_request *request, shader_cache *shaders, error faults[2],
                         error *err);
void call_free(draw_call *call);

/* The picture that a draw's canvas showed, with its rows from the top. NULL if there is none. */
image *call_picture(const call_request *request);
