/* The tangent frames in which a shader reads a normal map, beside those that the lookup's coordinates imply. */
#pragma once

#include "draw/roles/map_response.h"
#include "geometry/image/map_statistics.h"

/* The shares of a mesh on which the frame is of each kind, weighted by the map's strength there. */
typedef struct {
    double by_sign[2][2]; /* by whether red is against u, and whether green is against v */
    double turned;
    double strength; /* its mean where the lookup acts as a normal map; 0 if it nowhere does */
} frame_shares;

/* `space` is the place of the normal's space among the draw's. */
frame_shares map_frames_measure(const map_response *response, const map_lookup *lookup, size_t space);

/* The share that is read in the other convention than the given one; 0 if that is undecided. */
double map_frames_against(const frame_shares *shares, map_convention convention);
