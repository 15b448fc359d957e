/* Holds norma's replay of a captured vertex shader to the positions that the program's own GL gave. */
#pragma once

#include "draw/gpu_draw.h"

typedef struct {
    instance_vertex at;
    float clip[4]; /* gl_Position */
} recorded_position;

typedef struct {
    recorded_position *items;
    size_t count;
    bool half;           /* the driver may have computed them in fp16 */
    bool absent;         /* the capture says nothing of them, as one that was written by hand does */
    const char *missing; /* why its recorder could get none, and what to do; or NULL */
} recorded_positions;

/* What the result of a draw says if they are absent. */
#define REPLAY_UNCONFIRMED_NOTE                                                                                        \
    "The replay of this draw was not confirmed, since the capture holds none of the program's own positions for it; "  \
    "record it again with `norma run`."

/* Fails if the replay puts any of those vertices elsewhere, by more than drivers may differ, and also if there is
 * nothing to compare: the positions are missing, or the replay cannot give its own. If they are absent, it passes. */
bool replay_check(const gpu_draw *d, const recorded_positions *recorded, error *err);
