/* How a normal responds to a draw's normal maps. Each lookup in a map is given a flat texel, and then one that is
 * nudged in red or in green. This shows how the shader decodes the map and which frame it uses, whatever its code. */
#pragma once

#include "draw/roles/roles.h"

/* One lookup, at the centre of each sampled triangle. */
typedef struct {
    const tape_lookup *at;
    const uniform *sampler;
    double flat[3]; /* what the lookup gives for a flat texel */
    double nudged;  /* and what it gives for a channel that is MAP_NUDGE from flat */

    double texel[MOST_SITES][2]; /* the x and y that it really reads */
    dvec3 tilt[MOST_SITES][2];   /* how the unit normal changes with the texel's x and y, in the shader's own space */
    dvec2 uv_slopes[MOST_SITES][2]; /* how the coordinates change along the triangle's two edges */
} map_lookup;

typedef struct {
    const roles *found;
    const mapped_normal *mapped;
    LIST(map_lookup) lookups;
    dvec3 drawn_normal[MOST_SITES], flat_normal[MOST_SITES]; /* unit, in the shader's own space */
    dvec3 base[MOST_SITES]; /* the normal that the maps are added to; NaN if there is none */
} map_response;

/* The lookups on whose red and green the normal rests. The caller keeps those that it takes for normal maps, and
 * fills in their `flat` and `nudged`. */
map_response map_response_create(const roles *found, const mapped_normal *mapped);

/* Fills in the rest. */
void map_response_measure(map_response *response);

/* The unit normal at each site, if the red and green of every lookup were `value`. */
void map_response_with_flat(const map_response *response, double value, dvec3 normals[MOST_SITES]);

void map_response_free(map_response *response);
