/* How a normal responds to its maps, at some sites. The fragment shader is run with each lookup given chosen values,
 * which shows how it decodes the map and which frame it uses, whatever its code. Vectors are in the use's space. */
#pragma once

#include "analysis/maps/map_sites.h"
#include "analysis/maps/map_use.h"
#include "draw/roles/pixel_batch.h"

typedef struct {
    dvec3 position, face; /* the latter is unit, and follows the winding */
    dvec3 steps[2];       /* from the site to the next pixel in x and in y, were it seen head on */
    dvec3 base;           /* the unit normal that the maps are added to; NaN if there is none */
    dmat3 from_tangent;   /* the identity, unless the lighting is in tangent space */
} site_surface;

/* One lookup at one site. */
typedef struct {
    float drawn[QUAD_PIXELS][4];
    dvec2 coordinates[QUAD_PIXELS];
    dvec3 gradients[2]; /* of u and v along the triangle; NaN where a coordinate jumps */
} site_lookup;

typedef struct {
    const map_use *use;
    size_t count;
    site_surface *surface;
    dvec3 *drawn; /* the unit normals that light the draw */

    pixel_batch batch;
    site_lookup *lookups; /* for each site, those of the use */
    ref *nodes;           /* the four of each lookup */
    float *values;        /* for each site and pixel, what those are given */
    arena pool;
} map_response;

/* It borrows the use, whose lookups' kinds and readings may change afterwards. */
map_response map_response_create(const map_use *use, const map_site *sites, size_t count);
void map_response_free(map_response *response);

static inline const site_lookup *map_response_lookup(const map_response *response, size_t site, size_t lookup) {
    return &response->lookups[site * response->use->lookups.count + lookup];
}

/* The normal that a map holds at a site. */
static inline dvec3 map_response_texel(const map_response *response, size_t site, size_t lookup) {
    return map_lookup_decode(&response->use->lookups.items[lookup],
                             map_response_lookup(response, site, lookup)->drawn[0]);
}

/* Whether the texels that a lookup gets are heights. One grey all over gives x and y of 0, and is not. */
bool map_response_is_grey(const map_response *response, size_t lookup);

/* These set what the lookups give from now on. The first makes tangent-space maps flat and heights level, and holds the
 * others at their values. The last gives a map that normal, or a height field those slopes, x and y, over one texel. */
void map_response_flatten(map_response *response);
void map_response_restore(map_response *response, size_t lookup);
void map_response_give(map_response *response, size_t lookup, size_t site, dvec3 texel);

/* Gives a lookup one value everywhere: its mean, plus `offset`. */
void map_response_level(map_response *response, size_t lookup, float offset);

/* The unit normal at each site, to free(). */
dvec3 *map_response_normals(const map_response *response);

/* The first three of the shader's colours at each site, to free(). `normals` may be NULL, and otherwise stand in the
 * place of the shader's own. */
float *map_response_colours(const map_response *response, const dvec3 *normals);

/* The slopes that a lookup's x and y give the normal, for each unit of them. */
typedef struct {
    dvec3 of[2];
} map_tilts;

/* At each site, to free(). The response must be flattened, and `flat` its normals; it is left so. */
map_tilts *map_response_tilts(map_response *response, size_t lookup, const dvec3 *flat);

/* The share of the sites with a tilt at which negative x and y do not reverse it. Likewise flattened. */
double map_response_one_sided_share(map_response *response, size_t lookup, const dvec3 *flat);

/* How far a normal is from `flat`, in a measure in which the usual decodings are linear. */
static inline dvec3 slope_from(dvec3 flat, dvec3 normal) {
    return dvec3_sub(dvec3_scale(normal, 1 / dvec3_dot(normal, flat)), flat);
}
