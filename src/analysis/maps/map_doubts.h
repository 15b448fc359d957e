/* Reasons why a use of maps can be neither passed nor failed. Each is NULL if there is none. */
#pragma once

#include "analysis/maps/map_frames.h"

/* The lookup acts as a map, but its texels cannot be relied on. */
const char *map_doubt_texels(const map_response *response, size_t lookup, arena *pool);

/* Its frames have no area. The author may have scaled one channel to nothing. */
const char *map_doubt_collapsed(const map_response *response, size_t lookup, const site_frame *frames, arena *pool);

/* For a use none of whose lookups acts as a map. `flat` has its normals when those are flat. */
const char *map_doubt_idle(const map_response *response, const dvec3 *flat, double tolerance, arena *pool);

/* Something is in another space than the vectors that it is used with. */
const char *map_doubt_tangent_space(const tangent_lighting *lighting);
