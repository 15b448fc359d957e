#include "infer/shapes.h"

#include "roles/thresholds.h"

bool shapes_is_bent(rig *r, const shape_spec *base) {
    const surface_estimate found = sampling_surface(r, base);
    return found.finite > 0.5 && found.bend > ANY_BEND;
}

/* Terrain may be flat near the origin, and a ripple far from it. */
static bool is_bent_at_some_size(rig *r, shape_spec base) {
    static const double sizes[] = {DEFAULT_SIZE, 32, 512};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        base = sampling_resized(&base, sizes[i]);
        if (shapes_is_bent(r, &base))
            return true;
    }
    return false;
}

/* Whether the displacement is the same all along an axis, as a height field's is along its up. */
static bool is_inert(rig *r, dvec3 axis) {
    base_point points[LANES];
    const shape_spec sphere = sampling_sphere(DEFAULT_SIZE);
    sampling_points(&sphere, points);
    for (int i = 0; i < LANES; i++) {
        points[i].t = axis;
        points[i].rate = (base_rates){0};
    }
    rig_run(r, r->position_only, points);
    for (int i = 1; i < LANES; i++)
        if (dvec3_distance(rig_slope(r, r->position_only, i, 0), rig_slope(r, r->position_only, 0, 0)) > 1e-6)
            return false;
    return true;
}

/* The axis along which it raises the vertices most: a sea's sideways motion is smaller than its height. */
static bool rises_more_along_y(rig *r) {
    base_point points[LANES];
    const shape_spec ground = sampling_plane(FACING_Y, DEFAULT_SIZE);
    sampling_points(&ground, points);
    rig_run(r, r->position_only, points);
    double excess = 0;
    for (int i = 0; i < LANES; i++)
        for (int axis = 0; axis < 2; axis++) {
            const dvec3 slope = dvec3_sub(rig_slope(r, r->position_only, i, axis), axis ? points[i].b : points[i].t);
            excess += slope.y * slope.y - slope.z * slope.z;
        }
    return excess > 0;
}

/* A shader that normalises the position was written for a shape round the origin, not through it. */
static bool loses_origin(rig *r) {
    const shape_spec plane = sampling_plane(FACING_Z, DEFAULT_SIZE);
    base_point points[LANES];
    for (int i = 0; i < LANES; i++)
        points[i] = shape_types[SHAPE_PLANE]->at_uv(&plane, (dvec2){0.5, 0.5});
    rig_run(r, r->position_only, points);
    return !dvec3_is_finite(rig_position(r, r->position_only, 0));
}

static bool moves_with(const rig *r, builtin role) {
    const rig_input *in = rig_find_role(r, role);
    return in && in->feeds & RESULT_POSITION;
}

shape_spec shapes_choose(rig *r) {
    const shape_spec plane = sampling_plane(FACING_Z, DEFAULT_SIZE), ground = sampling_plane(FACING_Y, DEFAULT_SIZE),
                     wall = sampling_plane(FACING_X, DEFAULT_SIZE), sphere = sampling_sphere(DEFAULT_SIZE);
    const bool along_normal = moves_with(r, BUILTIN_NORMAL), bends_ground = is_bent_at_some_size(r, ground);
    const bool flat_y = is_inert(r, (dvec3){0, 1, 0}), flat_z = is_inert(r, (dvec3){0, 0, 1});
    if (!flat_y && !flat_z && loses_origin(r) && shapes_is_bent(r, &sphere))
        return sphere;
    if (bends_ground && flat_y && moves_with(r, BUILTIN_POSITION) &&
        (!flat_z || (!along_normal && moves_with(r, BUILTIN_UV) && rises_more_along_y(r))))
        return ground;
    if (is_bent_at_some_size(r, plane))
        return plane;
    if (bends_ground && (flat_y || !along_normal))
        return ground;
    if (!along_normal && is_inert(r, (dvec3){1, 0, 0}) && is_bent_at_some_size(r, wall))
        return wall;
    return is_bent_at_some_size(r, sphere) ? sphere : plane;
}
