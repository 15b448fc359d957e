/* At each site, the directions in which the lookup's u and v grow come from the triangle's edges, and are compared with
 * those in which red and green tilt the normal. */
#include "analysis/judge/map_frames.h"

#include "base/thresholds/maps.h"

/* Engines tilt along a coordinate's tangent, along its gradient, or somewhere between. */
static double angle_outside(dvec3 tilt, dvec3 tangent, dvec3 gradient) {
    return fmax(0, (dvec3_angle(tilt, tangent) + dvec3_angle(tilt, gradient) - dvec3_angle(tangent, gradient)) / 2);
}

/* Returns the map's strength at the site, or 0 if the site does not count. */
static double add_site(frame_shares *sum, const map_response *response, const map_lookup *lookup, size_t site,
                       dmat3 from_clip) {
    const dvec3 *corners = response->found->sampling.corners[site];
    const dvec3 edges[2] = {dmat3_apply(from_clip, dvec3_sub(corners[1], corners[0])),
                            dmat3_apply(from_clip, dvec3_sub(corners[2], corners[0]))};
    const dvec2 *uv = lookup->uv_slopes[site];
    const double area = uv[0].x * uv[1].y - uv[0].y * uv[1].x;
    const dvec3 tangents[2] = {
        dvec3_normalize(dvec3_add_scaled(dvec3_scale(edges[0], uv[1].y / area), edges[1], -uv[0].y / area)),
        dvec3_normalize(dvec3_add_scaled(dvec3_scale(edges[1], uv[0].x / area), edges[0], -uv[1].x / area))};
    const dvec3 *tilt = lookup->tilt[site], normal = response->flat_normal[site];
    const double strength = sqrt(dvec3_length(dvec3_cross(tilt[0], tilt[1])));
    if (!(strength > LEAST_MAP_STRENGTH) || !dvec3_is_finite(tangents[0]) || !dvec3_is_finite(tangents[1]) ||
        angle_between_lines(tangents[0], tangents[1]) < LEAST_UV_ANGLE)
        return 0;

    const dvec3 face = dvec3_normalize(dvec3_cross(edges[0], edges[1]));
    const dvec3 halfway = dvec3_normalize(dvec3_add_scaled(normal, face, dvec3_dot(face, normal) < 0 ? -1 : 1));
    bool is_against[2], is_turned = false;
    for (int k = 0; k < 2; k++) {
        /* The tilt is carried to the triangle's plane by the least rotation. */
        dvec3 on_face = dvec3_add_scaled(tilt[k], halfway, -2 * dvec3_dot(tilt[k], halfway));
        dvec3 gradient = dvec3_reject(tangents[k], tangents[1 - k]);
        double with = angle_outside(on_face, tangents[k], gradient);
        double against = angle_outside(dvec3_scale(on_face, -1), tangents[k], gradient);
        is_against[k] = against < with;
        is_turned |= fmin(with, against) > MOST_FRAME_TURN;
    }
    *(is_turned ? &sum->turned : &sum->by_sign[is_against[0]][is_against[1]]) += strength;
    return strength;
}

frame_shares map_frames_measure(const map_response *response, const map_lookup *lookup, size_t space) {
    frame_shares sum = {0};
    double total = 0, count = 0;
    for (size_t i = 0; i < response->found->sampling.count; i++) {
        double strength = add_site(&sum, response, lookup, i, response->found->spaces.items[space].from_clip);
        total += strength;
        count += strength > 0;
    }
    if (total == 0)
        return sum;
    for (int i = 0; i < 4; i++)
        sum.by_sign[i / 2][i % 2] /= total;
    sum.turned /= total;
    sum.strength = total / count;
    return sum;
}

double map_frames_against(const frame_shares *shares, map_convention convention) {
    if (convention == MAP_OPENGL)
        return shares->by_sign[0][1] + shares->by_sign[1][0];
    return convention == MAP_DIRECTX ? shares->by_sign[0][0] + shares->by_sign[1][1] : 0;
}
