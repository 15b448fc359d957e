/* The shape is the first that the shader bends. A displacement that does not change along Y, as `p.y += sin(p.x + p.z)`
 * does not, is a height field over the ground, and one that does not change along Z is one over the XY plane. One that
 * is not finite at the origin, or bends no plane, was written for a sphere. */
#include "input/infer/shapes.h"

#include "base/thresholds/roles.h"

/* The mean cosine between a sphere's own normals and those that a shader gives its surface. */
#define LEAST_ROUND_FACING 0.1

/* Between the vertical and the mean normal of a ground, however hilly. */
#define LEAST_GROUND_COSINE 0.8

shape_spec shapes_resized(const shape_spec *base, double size) {
    shape_spec resized = *base;
    if (base->kind == SHAPE_SPHERE)
        resized.radius = size / 2;
    else
        resized.size[0] = resized.size[1] = size;
    return resized;
}

shape_spec shapes_plane(int facing, double size) {
    shape_spec plane = shape_types[SHAPE_PLANE]->defaults;
    plane.kind = SHAPE_PLANE;
    plane.facing = facing;
    return shapes_resized(&plane, size);
}

shape_spec shapes_sphere(double size) {
    shape_spec sphere = shape_types[SHAPE_SPHERE]->defaults;
    sphere.kind = SHAPE_SPHERE;
    return shapes_resized(&sphere, size);
}

double shapes_size(const shape_spec *base) { return base->kind == SHAPE_PLANE ? base->size[0] : 2 * base->radius; }

bool shapes_is_bent(open_shader *shader, const shape_spec *base) {
    const surface_estimate found = estimate_surface(shader, base);
    return found.finite > 0.5 && found.bend > ANY_BEND;
}

/* Terrain may be flat near the origin, and a ripple far from it. */
static bool is_bent_at_some_size(open_shader *shader, shape_spec base) {
    static const double sizes[] = {DEFAULT_SIZE, 32, 512};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        base = shapes_resized(&base, sizes[i]);
        if (shapes_is_bent(shader, &base))
            return true;
    }
    return false;
}

/* Whether the displacement is the same all along an axis, as a height field's is along its up. */
static bool is_constant_along(open_shader *shader, dvec3 axis) {
    base_point points[LANES];
    const shape_spec sphere = shapes_sphere(DEFAULT_SIZE);
    estimate_points(&sphere, points);
    for (int i = 0; i < LANES; i++) {
        points[i].t = axis;
        points[i].rate = (base_rates){0};
    }
    open_shader_run(shader, shader->position_only, points);
    for (int i = 1; i < LANES; i++)
        if (dvec3_distance(open_shader_slope(shader, shader->position_only, i, 0),
                           open_shader_slope(shader, shader->position_only, 0, 0)) > 1e-6)
            return false;
    return true;
}

/* As `p.y = height(p.xz)` does. It presses a sphere flat. */
static bool ignores_height(open_shader *shader) {
    return is_constant_along(shader, (dvec3){0, 1, 0}) &&
           dvec3_length(open_shader_slope(shader, shader->position_only, 0, 0)) == 0;
}

/* A grid of two coordinates that become x and z would face down. */
static shape_spec facing_up(open_shader *shader, shape_spec plane) {
    if (estimate_surface(shader, &plane).normal.y < -LEAST_GROUND_COSINE)
        plane.facing = FACING_BACK;
    return plane;
}

/* The axis along which it raises the vertices most: a sea's sideways motion is smaller than its height. */
static bool rises_more_along_y(open_shader *shader) {
    base_point points[LANES];
    const shape_spec ground = shapes_plane(FACING_Y, DEFAULT_SIZE);
    estimate_points(&ground, points);
    open_shader_run(shader, shader->position_only, points);
    double excess = 0;
    for (int i = 0; i < LANES; i++)
        for (int axis = 0; axis < 2; axis++) {
            const dvec3 slope =
                dvec3_sub(open_shader_slope(shader, shader->position_only, i, axis), axis ? points[i].b : points[i].t);
            excess += slope.y * slope.y - slope.z * slope.z;
        }
    return excess > 0;
}

bool shapes_has_normal_at_centres(open_shader *shader, const shape_spec *plane, size_t output) {
    base_point points[LANES];
    for (int i = 0; i < LANES; i++) {
        const int column = i % 3, row = i / 3 % 3;
        points[i] = shape_types[SHAPE_PLANE]->at_uv(plane, (dvec2){0.25 * (1 + column), 0.25 * (1 + row)});
    }
    open_shader_run(shader, shader->everything, points);
    bool has_one = true;
    for (int i = 0; i < LANES; i++)
        has_one &= dvec3_is_finite(open_shader_output(shader, output, i));
    return has_one;
}

/* A shader that normalises the position was written for a shape round the origin, not through it. */
static bool loses_origin(open_shader *shader) {
    const shape_spec plane = shapes_plane(FACING_Z, DEFAULT_SIZE);
    base_point points[LANES];
    for (int i = 0; i < LANES; i++)
        points[i] = shape_types[SHAPE_PLANE]->at_uv(&plane, (dvec2){0.5, 0.5});
    open_shader_run(shader, shader->position_only, points);
    return !dvec3_is_finite(open_shader_position(shader, shader->position_only, 0));
}

static bool moves_with(const open_shader *shader, builtin role) {
    const shader_input *in = open_shader_find_role(shader, role);
    return in && in->feeds & RESULT_POSITION;
}

shape_spec shapes_choose(open_shader *shader) {
    const shape_spec plane = shapes_plane(FACING_Z, DEFAULT_SIZE), ground = shapes_plane(FACING_Y, DEFAULT_SIZE),
                     wall = shapes_plane(FACING_X, DEFAULT_SIZE), sphere = shapes_sphere(DEFAULT_SIZE);
    const bool along_normal = moves_with(shader, BUILTIN_NORMAL), bends_ground = is_bent_at_some_size(shader, ground);
    const bool flat_y = is_constant_along(shader, (dvec3){0, 1, 0}),
               flat_z = is_constant_along(shader, (dvec3){0, 0, 1});
    if (!flat_y && !flat_z && loses_origin(shader) && shapes_is_bent(shader, &sphere))
        return sphere;
    if (bends_ground && flat_y && moves_with(shader, BUILTIN_POSITION) &&
        (!flat_z || (!along_normal && moves_with(shader, BUILTIN_UV) && rises_more_along_y(shader))))
        return ground;
    if (is_bent_at_some_size(shader, plane))
        return flat_z ? facing_up(shader, plane) : plane;
    if (bends_ground && (flat_y || !along_normal))
        return ground;
    if (!along_normal && is_constant_along(shader, (dvec3){1, 0, 0}) && is_bent_at_some_size(shader, wall))
        return wall;
    if (ignores_height(shader) && estimate_surface(shader, &ground).finite > 0.5)
        return ground; /* at rest, or under water */
    return is_bent_at_some_size(shader, sphere) && estimate_surface(shader, &sphere).facing > LEAST_ROUND_FACING
               ? sphere
               : plane;
}

/* Whether moving the object moves it through the waves. */
static bool is_bent_in_world(open_shader *shader, const shape_spec *base) {
    shader_input *model = open_shader_find_role(shader, BUILTIN_MODEL);
    if (!model)
        return false;
    base_point points[LANES];
    dvec3 slopes[LANES];
    estimate_points(base, points);
    open_shader_run(shader, shader->position_only, points);
    for (int i = 0; i < LANES; i++)
        slopes[i] = open_shader_slope(shader, shader->position_only, i, i % 2);
    input_set_matrix(model, (affine){DMAT3_IDENTITY, dvec3_scale((dvec3){0.37, 0.29, 0.23}, shapes_size(base))});
    open_shader_run(shader, shader->position_only, points);
    input_set_matrix(model, AFFINE_IDENTITY);
    bool is_changed = false;
    for (int i = 0; i < LANES; i++)
        is_changed |= dvec3_angle(slopes[i], open_shader_slope(shader, shader->position_only, i, i % 2)) > ANY_BEND;
    return is_changed;
}

const char *shapes_level_poses(open_shader *shader, const shape_spec *base) {
    if (base->kind != SHAPE_PLANE || base->facing == FACING_X || !is_bent_in_world(shader, base))
        return NULL;
    if (base->facing == FACING_Y)
        return is_constant_along(shader, (dvec3){0, 1, 0}) ? "identity,level" : NULL;
    return is_constant_along(shader, (dvec3){0, 0, 1}) ? "identity,level-z" : NULL;
}

bool shapes_is_height_field(open_shader *shader) {
    return is_constant_along(shader, (dvec3){0, 1, 0}) || is_constant_along(shader, (dvec3){0, 0, 1});
}

bool shapes_stay_flat(open_shader *shader) {
    bool stay_flat = !loses_origin(shader) && !moves_with(shader, BUILTIN_NORMAL);
    for (int facing = 0; stay_flat && facing < FACING_BACK; facing++)
        stay_flat = !is_bent_at_some_size(shader, shapes_plane(facing, DEFAULT_SIZE));
    return stay_flat;
}

bool shapes_may_be_round(open_shader *shader) {
    return moves_with(shader, BUILTIN_NORMAL) && !shapes_is_height_field(shader);
}
