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
    bool half; /* the driver may have computed them in fp16 */
} recorded_positions;

/* Fails if the replay puts any of those vertices elsewhere, by more than drivers may differ. It holds nothing against a
 * shader that cannot be traced, or whose position rests on a texture that was not recorded, since those cannot be
 * judged anyway. */
bool replay_check(const gpu_draw *d, const recorded_positions *recorded, error *err);
