/* Engines tilt the normal along a coordinate's tangent, along its gradient, or somewhere between. Those differ only
 * where the map is sheared, and any direction in that wedge is right. */
#include "analysis/maps/map_frames.h"

#include <stdlib.h>

#include "base/thresholds/maps.h"

/* Directions in a triangle's plane, as degrees from one coordinate's gradient. */
typedef struct {
    dvec3 along, across; /* unit */
    double low, high;    /* of the right ones */
} wedge;

static double bearing_in(const wedge *right, dvec3 direction) {
    return DEGREES_PER_RADIAN * atan2(dvec3_dot(direction, right->across), dvec3_dot(direction, right->along));
}

static wedge wedge_of(const dvec3 gradients[2], size_t axis) {
    const dvec3 along = dvec3_normalize(gradients[axis]);
    wedge right = {along, .across = dvec3_cross(dvec3_normalize(dvec3_cross(gradients[0], gradients[1])), along)};
    const double tangent = bearing_in(&right, dvec3_reject(along, dvec3_normalize(gradients[1 - axis])));
    right.low = fmin(tangent, 0);
    right.high = fmax(tangent, 0);
    return right;
}

static double nearest_bearing(const wedge *right, dvec3 direction) {
    return fmin(fmax(bearing_in(right, direction), right->low), right->high);
}

static double turn_from(const wedge *right, dvec3 direction) {
    return bearing_in(right, direction) - nearest_bearing(right, direction);
}

dvec3 map_tilt_between_planes(dvec3 vector, dvec3 normal, dvec3 face) {
    const dvec3 halfway = dvec3_normalize(dvec3_add_scaled(normal, face, dvec3_dot(face, normal) < 0 ? -1 : 1));
    return dvec3_add_scaled(vector, halfway, -2 * dvec3_dot(vector, halfway));
}

static bool gives_frame(const dvec3 gradients[2]) {
    return dvec3_is_finite(dvec3_normalize(dvec3_cross(gradients[0], gradients[1]))) &&
           angle_between_lines(gradients[0], gradients[1]) > LEAST_UV_ANGLE;
}

static double strength_at(const dvec3 gradients[2], map_tilts tilts) {
    const double strength = sqrt(dvec3_length(dvec3_cross(tilts.of[0], tilts.of[1])));
    return gives_frame(gradients) && strength > LEAST_MAP_STRENGTH && isfinite(strength) ? strength : 0;
}

static site_frame measure_site(const dvec3 gradients[2], map_tilts tilts, dvec3 flat, dvec3 face) {
    site_frame frame = {.reach = fmax(dvec3_length(tilts.of[0]), dvec3_length(tilts.of[1])),
                        .strength = strength_at(gradients, tilts),
                        .is_mirrored = dvec3_dot(dvec3_cross(gradients[0], gradients[1]), flat) < 0};
    frame.is_collapsed = frame.strength == 0 && gives_frame(gradients) && frame.reach > LEAST_COLLAPSED_TILT;
    for (size_t axis = 0; axis < 2 && frame.strength > 0; axis++) {
        const wedge right = wedge_of(gradients, axis);
        const dvec3 tilt = map_tilt_between_planes(tilts.of[axis], flat, face);
        const double with = turn_from(&right, tilt), against = turn_from(&right, dvec3_scale(tilt, -1));
        frame.against[axis] = fabs(against) < fabs(with);
        frame.turns[axis] = frame.against[axis] ? against : with;
    }
    return frame;
}

site_frame *map_frames_measure(map_response *response, size_t lookup, const dvec3 *flat) {
    map_tilts *tilts = map_response_tilts(response, lookup, flat);
    site_frame *frames = NEW(site_frame, response->count);
    for (size_t i = 0; i < response->count; i++)
        frames[i] = measure_site(map_response_lookup(response, i, lookup)->gradients, tilts[i], flat[i],
                                 response->surface[i].face);
    free(tilts);
    return frames;
}

dvec2 map_tilts_solve(map_tilts tilts, dvec3 slope) {
    const dvec3 area = dvec3_cross(tilts.of[0], tilts.of[1]);
    return (dvec2){dvec3_dot(dvec3_cross(slope, tilts.of[1]), area) / dvec3_dot(area, area),
                   dvec3_dot(dvec3_cross(tilts.of[0], slope), area) / dvec3_dot(area, area)};
}

dvec3 map_frames_mend_texel(const map_response *response, size_t lookup, size_t site, dvec3 flat, map_tilts tilts,
                            dvec3 texel) {
    const dvec3 *gradients = map_response_lookup(response, site, lookup)->gradients,
                face = response->surface[site].face;
    if (strength_at(gradients, tilts) == 0)
        return texel;
    const double *signs = response->use->lookups.items[lookup].right_signs;
    dvec3 slope = {0};
    for (size_t axis = 0; axis < 2; axis++) {
        const wedge right = wedge_of(gradients, axis);
        dvec3 tilt = map_tilt_between_planes(tilts.of[axis], flat, face);
        if (dvec3_dot(tilt, right.along) < 0)
            tilt = dvec3_scale(tilt, -1);
        const double bearing = nearest_bearing(&right, tilt) / DEGREES_PER_RADIAN;
        const dvec3 direction = dvec3_add_scaled(dvec3_scale(right.along, cos(bearing)), right.across, sin(bearing));
        slope = dvec3_add_scaled(slope, direction, signs[axis] * dvec3_length(tilt) * (axis ? texel.y : texel.x));
    }
    const dvec2 given = map_tilts_solve(tilts, map_tilt_between_planes(slope, flat, face));
    return (dvec3){given.x, given.y, texel.z};
}
