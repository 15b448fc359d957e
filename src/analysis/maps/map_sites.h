/* The points of a draw at which its maps are judged. */
#pragma once

#include "draw/roles/roles.h"

typedef struct {
    site_on_mesh triangle;
    dvec2 at; /* the weights of its second and third corners */
} map_site;

/* Spread by area over all instances, and the same on every run. They come in pairs, on neighbouring triangles where
 * the mesh has such. To free(). */
map_site *map_sites_choose(const roles *found, size_t count);

/* Whether it is the triangles' fronts that are seen, or at least not mostly their backs. */
bool map_sites_are_seen_from_front(const roles *found);
