#include "analysis/maps/map_layers.h"

#include <stdlib.h>

#include "base/measure/stats.h"
#include "base/thresholds/maps.h"

/* A weight that goes negative is far from the greatest share, but may be just as strong. */
static void keep_strongest_of(site_frame *frames, const double *totals, size_t count) {
    double greatest = 0;
    for (size_t i = 0; i < count; i++)
        greatest = fmax(greatest, frames[i].strength / totals[i]);
    float *leading = NEW(float, count);
    size_t leading_count = 0;
    for (size_t i = 0; i < count; i++)
        if (frames[i].strength > 0 && frames[i].strength >= LEAST_LAYER_SHARE * greatest * totals[i])
            leading[leading_count++] = (float)frames[i].strength;
    const double usual = leading_count ? stats_percentile(leading, leading_count, 50) : 0;
    for (size_t i = 0; i < count; i++)
        if (frames[i].strength < fmin(usual, LEAST_LAYER_SHARE * greatest * totals[i]))
            frames[i].strength = 0;
    free(leading);
}

void map_layers_keep_strongest(site_frame *const *frames, size_t lookups, size_t count) {
    double *totals = NEW(double, count);
    for (size_t i = 0; i < lookups * count; i++)
        totals[i % count] += frames[i / count] ? frames[i / count][i % count].strength : 0;
    for (size_t k = 0; k < lookups; k++)
        if (frames[k])
            keep_strongest_of(frames[k], totals, count);
    free(totals);
}

double map_layers_unframed_error(const map_response *response, site_frame *const *frames, const dvec3 *flat) {
    float *errors = NEW(float, response->count);
    for (size_t i = 0; i < response->count; i++) {
        bool is_framed = false;
        for (size_t k = 0; k < response->use->lookups.count; k++)
            is_framed |= frames[k] && frames[k][i].strength > 0;
        if (!is_framed && isfinite(dvec3_dot(flat[i], response->drawn[i])))
            errors[i] = (float)(2 * angle_between_lines(flat[i], response->drawn[i]));
    }
    const double unseen = stats_percentile(errors, response->count, UNFRAMED_PERCENTILE);
    free(errors);
    return unseen;
}

/* 1 where texels are square on the surface, and 0 where they are smeared into lines. `stretch` took the surface from
 * the axes in which that is measured. */
static double squareness(const map_response *response, size_t site, size_t lookup, dmat3 stretch) {
    const dmat3 back = dmat3_transpose(stretch);
    const dvec3 *gradients = map_response_lookup(response, site, lookup)->gradients;
    const dvec3 face = dvec3_normalize(dmat3_apply(back, response->surface[site].face));
    const dvec3 u = dvec3_reject(dmat3_apply(back, gradients[0]), face),
                v = dvec3_reject(dmat3_apply(back, gradients[1]), face);
    const double ratio = 2 * dvec3_length(dvec3_cross(u, v)) / (dvec3_dot(u, u) + dvec3_dot(v, v));
    return isfinite(ratio) ? ratio : 0;
}

/* Scrolling layers are stretched alike everywhere, whereas projections take turns at being the squarer. */
static bool is_preferred_edge_on(const map_response *response, site_frame *const *frames, size_t lookup, size_t other,
                                 dmat3 stretch) {
    double preferred = 0, squarer = 0;
    for (size_t i = 0; i < response->count; i++) {
        const double own = squareness(response, i, lookup, stretch), others = squareness(response, i, other, stretch);
        squarer += others < MOST_EDGE_ON_SQUARENESS * own;
        preferred += own < MOST_EDGE_ON_SQUARENESS * others &&
                     frames[lookup][i].reach > fmax(frames[other][i].reach / LEAST_LAYER_SHARE, LEAST_COLLAPSED_TILT);
    }
    return fmin(preferred, squarer) > LEAST_WRONG_SHARE * (double)response->count;
}

/* The projections may be along the world's axes, or the object's. */
const char *map_layers_doubt_weights(const map_response *response, site_frame *const *frames, arena *pool) {
    const map_lookup *lookups = response->use->lookups.items;
    const size_t count = response->use->lookups.count;
    const dmat3 from_object = roles_object_to_space(response->use->found, map_use_from_clip(response->use));
    for (size_t k = 0; k < count; k++)
        for (size_t other = 0; frames[k] && other < count; other++)
            if (other != k && frames[other] && lookups[k].map.picture == lookups[other].map.picture &&
                is_preferred_edge_on(response, frames, k, other, DMAT3_IDENTITY) &&
                is_preferred_edge_on(response, frames, k, other, from_object))
                return arena_format(pool,
                                    "of the projections of '%s', one that the surface sees edge-on outweighs one that "
                                    "it faces; weight each by the part of the normal that lies along it",
                                    lookups[k].name);
    return NULL;
}
