/* Where each of a normal's maps is judged, when several are blended. In each function `frames` has, for each lookup,
 * its frame at every site, or NULL if it is no map. */
#pragma once

#include "analysis/maps/map_frames.h"

/* Leaves each layer's frames only where it is at about its strongest, by itself or among all the layers. */
void map_layers_keep_strongest(site_frame *const *frames, size_t lookups, size_t count);

/* Where the UVs are smeared into a line or a point, a map may still tilt the normal, but there is no frame to hold it
 * to. Returns the error that could hide there: a misreading can at worst reverse that tilt. */
double map_layers_unframed_error(const map_response *response, site_frame *const *frames, const dvec3 *flat);

/* A doubt, if one image is projected in several directions and the weights prefer one that the surface sees edge-on.
 * Otherwise NULL. */
const char *map_layers_doubt_weights(const map_response *response, site_frame *const *frames, arena *pool);
