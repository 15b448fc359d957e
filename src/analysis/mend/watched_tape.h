/* A test case's shaders on one tape, from attributes to the normal that is judged, with every watched value marked. */
#pragma once

#include "analysis/mend/formula.h"
#include "analysis/mend/instrumented.h"
#include "analysis/mend/test_case.h"

enum { NO_VISIT = -1 };

/* One passage through a site. */
typedef struct {
    uint32_t site;
    extent size;
    uint8_t corner;
    ref first;                       /* its scalars are consecutive OP_WATCH nodes */
    int32_t children[MOST_CHILDREN]; /* among the visits */
    uint32_t first_scope_value, scope_value_count;
} visit;

/* What fills an input of the tape. */
typedef struct {
    enum { FEED_NOTHING, FEED_STREAM, FEED_VERTEX_ID, FEED_INSTANCE_ID, FEED_WEIGHT, FEED_EXACT } kind;
    const stream *from;
    uint8_t corner, component; /* FEED_EXACT has three in object space, then three in the world's */
} input_feed;

typedef struct {
    tape *tape;
    LIST(input_feed) feeds;
    LIST(visit) visits;            /* in the tape's order */
    LIST(tape_value) scope_values; /* of variables in scope */
    tape_value exact[3][2];        /* the reference at each corner, in object and in world space */
    ref normal[3], positions[3][4];
    LIST(ref) other_outputs; /* of a vertex shader whose output is judged, but for normals and tangents */
} watched_tape;

/* False if the shaders cannot be followed as far as the normal. `out` is there to free even so. */
bool watched_tape_make(watched_tape *out, const instrumented *s, const test_case *test);
void watched_tape_free(watched_tape *r);
