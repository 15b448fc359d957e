/* Whether one lookup's tangent frames are right over the whole mesh. */
#pragma once

#include "analysis/maps/map_frames.h"

typedef struct {
    double turn;         /* the degrees by which they are turned, where that is a fault; otherwise 0 */
    bool reversed[2];    /* x or y has the wrong sign, where that is a fault */
    double share;        /* of the mesh, on which that is so */
    bool where_mirrored; /* it is the part whose UVs are mirrored, or all the rest */
    double signs[2];     /* with which x and y should tilt the normal along u and v */
    double resolution;   /* the least turn on a part of the mesh that would have been a fault */
} frame_faults;

static inline bool frame_faults_exist(const frame_faults *faults) {
    return faults->turn != 0 || faults->reversed[0] || faults->reversed[1];
}

/* `frames` are at the response's sites, and those with no strength do not count. With an undecided convention, any
 * signs will do so long as they are the same all over. */
frame_faults frame_faults_find(const map_response *response, const map_site *sites, size_t lookup,
                               const site_frame *frames, map_convention convention);
