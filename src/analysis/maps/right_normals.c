/* The shader itself computes them, from texels that are changed to undo its fault. So its strengths, masks and
 * blending all stay as they are. */
#include "analysis/maps/right_normals.h"

#include <stdlib.h>

#include "analysis/maps/flat_normals.h"
#include "analysis/maps/map_frames.h"

static void restore_field(map_response *response, size_t leader) {
    for (size_t k = leader; k < response->use->lookups.count; k++)
        if (response->use->lookups.items[k].leader == leader)
            map_response_restore(response, k);
}

/* What the lookup holds at each site. For a height field that is the slopes which the shader finds. */
static dvec3 *read_texels(map_response *response, size_t lookup, const dvec3 *flat, const map_tilts *tilts) {
    if (response->use->lookups.items[lookup].kind != LOOKUP_HEIGHT || !tilts) {
        dvec3 *texels = NEW(dvec3, response->count);
        for (size_t i = 0; i < response->count; i++)
            texels[i] = map_response_texel(response, i, lookup);
        return texels;
    }
    restore_field(response, lookup);
    dvec3 *texels = map_response_normals(response);
    for (size_t i = 0; i < response->count; i++) {
        const dvec2 slopes = map_tilts_solve(tilts[i], slope_from(flat[i], texels[i]));
        texels[i] = (dvec3){slopes.x, slopes.y, 1};
    }
    map_response_flatten(response);
    return texels;
}

/* NULL for a lookup that needs no change. */
static dvec3 *mend_texels(map_response *response, size_t lookup, const dvec3 *flat) {
    const map_lookup *own = &response->use->lookups.items[lookup];
    if (!own->has_wrong_frame)
        return texel_reading_is_as_drawn(own->reading) ? NULL : read_texels(response, lookup, flat, NULL);
    map_tilts *tilts = map_response_tilts(response, lookup, flat);
    dvec3 *texels = read_texels(response, lookup, flat, tilts);
    for (size_t i = 0; i < response->count; i++)
        texels[i] = map_frames_mend_texel(response, lookup, i, flat[i], tilts[i], texels[i]);
    free(tilts);
    return texels;
}

/* Adds the slopes that a one-sided lookup should give. `sums` has one for each site. */
static void add_own_slopes(map_response *response, size_t lookup, const dvec3 *flat, dvec3 *sums) {
    map_tilts *tilts = map_response_tilts(response, lookup, flat);
    for (size_t i = 0; i < response->count; i++) {
        const dvec3 texel = map_response_texel(response, i, lookup);
        for (size_t axis = 0; axis < 2; axis++)
            sums[i] = dvec3_add_scaled(sums[i], tilts[i].of[axis], (axis ? texel.y : texel.x) / texel.z);
    }
    free(tilts);
}

/* Its tilt from `flat` is carried to `wanted`. */
static dvec3 carry_tilt(dvec3 normal, dvec3 flat, dvec3 wanted) {
    const dvec3 tilt = map_tilt_between_planes(dvec3_reject(normal, flat), flat, wanted);
    return dvec3_add_scaled(tilt, wanted, dvec3_dot(normal, flat));
}

dvec3 *right_normals_of(map_response *response) {
    const size_t lookups = response->use->lookups.count;
    map_response_flatten(response);
    dvec3 *flat = map_response_normals(response), **texels = NEW(dvec3 *, lookups);
    dvec3 *added = NEW(dvec3, response->count);
    for (size_t k = 0; k < lookups; k++) {
        texels[k] = mend_texels(response, k, flat);
        if (response->use->lookups.items[k].is_one_sided)
            add_own_slopes(response, k, flat, added);
    }
    for (size_t k = 0; k < lookups; k++)
        map_response_restore(response, k);
    for (size_t k = 0; k < lookups; k++) {
        for (size_t i = 0; i < response->count; i++) {
            if (response->use->lookups.items[k].is_one_sided)
                map_response_give(response, k, i, (dvec3){0, 0, 1});
            else if (texels[k] && dvec3_is_finite(texels[k][i]))
                map_response_give(response, k, i, texels[k][i]);
        }
        free(texels[k]);
    }
    dvec3 *right = map_response_normals(response);
    for (size_t i = 0; i < response->count; i++)
        right[i] = dvec3_normalize(dvec3_add_scaled(right[i], added[i], dvec3_dot(right[i], flat[i])));
    free(added);
    dvec3 *wanted = response->use->is_misplaced ? flat_normals_wanted(response) : NULL;
    for (size_t i = 0; wanted && i < response->count; i++)
        right[i] = carry_tilt(right[i], flat[i], wanted[i]);
    free(wanted);
    free((void *)texels);
    free(flat);
    return right;
}
