/* The tangent frames in which a shader reads a map, beside those that the lookup's own coordinates imply. */
#pragma once

#include "analysis/maps/map_response.h"

/* One lookup's frame at one site. */
typedef struct {
    double reach;    /* the greater of the tilts that x and y give, whether or not there is a frame */
    double strength; /* 0 where it does not act as a map, or its coordinates give no frame */
    bool against[2]; /* x tilts the normal against u; y against v */
    double turns[2]; /* the degrees by which each misses that line, from u towards v */
    bool is_mirrored;
    bool is_collapsed; /* the coordinates give a frame, but x and y tilt the normal along one line between them */
} site_frame;

/* At each site, to free(). The response must be flattened, and `flat` its normals. */
site_frame *map_frames_measure(map_response *response, size_t lookup, const dvec3 *flat);

/* The x and y that the shader must be given, for it to tilt the normal as `texel` means. */
dvec3 map_frames_mend_texel(const map_response *response, size_t lookup, size_t site, dvec3 flat, map_tilts tilts,
                            dvec3 texel);

/* The x and y whose tilts add up to `slope`, or to the nearest that they can. */
dvec2 map_tilts_solve(map_tilts tilts, dvec3 slope);

/* Takes a vector that lies across one unit normal to the plane of another by the least rotation, and likewise back. */
dvec3 map_tilt_between_planes(dvec3 vector, dvec3 normal, dvec3 face);
