#include "input/infer/surface_estimate.h"

#include <stdlib.h>

#include "base/measure/stats.h"
#include "input/infer/shapes.h"

enum { PAIRS = LANES / 2 };

/* The R2 sequence (Roberts, 2018), which is even and falls in step with no wave. */
base_point estimate_point(const shape_spec *base, int index, dvec2 cells) {
    const shape_spec known = shape_types[base->kind]->at_uv ? *base : shapes_sphere(DEFAULT_SIZE);
    const dvec2 uv = {0.03 + 0.94 * fmod((index + 1) * 0.7548776662, 1) + cells.x / known.segments[0],
                      0.03 + 0.94 * fmod((index + 1) * 0.5698402910, 1) + cells.y / known.segments[1]};
    return shape_types[known.kind]->at_uv(&known, uv);
}

void estimate_points(const shape_spec *base, base_point *points) {
    for (int i = 0; i < LANES; i++) {
        const double step = i >= PAIRS ? M_SQRT1_2 : 0;
        points[i] = estimate_point(base, i % PAIRS, (dvec2){step, step});
    }
}

/* Of the last run of `e`. Not of unit length. */
static dvec3 true_normal(const open_shader *shader, const evaluator *e, int lane) {
    return dvec3_cross(open_shader_slope(shader, e, lane, 0), open_shader_slope(shader, e, lane, 1));
}

surface_estimate estimate_surface(open_shader *shader, const shape_spec *base) {
    base_point points[LANES];
    estimate_points(base, points);
    open_shader_run(shader, shader->position_only, points);
    dvec3 normals[LANES], mean = {0};
    double area = 0, count = 0;
    for (int i = 0; i < LANES; i++) {
        normals[i] = true_normal(shader, shader->position_only, i);
        if (!dvec3_is_finite(open_shader_position(shader, shader->position_only, i)) || !dvec3_is_finite(normals[i]) ||
            !(dvec3_length(normals[i]) > 1e-12)) {
            normals[i] = (dvec3){NAN, NAN, NAN};
            continue;
        }
        mean = dvec3_add(mean, normals[i]);
        area += dvec3_length(normals[i]);
        count++;
    }
    surface_estimate found = {.finite = count / LANES, .pinch = 1, .normal = dvec3_normalize(mean)};
    for (int i = 0; i < LANES; i++) {
        if (!dvec3_is_finite(normals[i]))
            continue;
        const int other = (i + PAIRS) % LANES;
        const dvec3 unit = dvec3_normalize(normals[i]), unbent = base->kind == SHAPE_PLANE ? found.normal : points[i].n;
        const dvec3 change =
            dvec3_sub(dvec3_sub(unit, points[i].n), dvec3_sub(dvec3_normalize(normals[other]), points[other].n));
        const double angle = dvec3_angle(unit, unbent); /* a fold within the plane is no bend */
        found.bend += fmax(0, pow(base->kind == SHAPE_PLANE ? fmin(angle, 180 - angle) : angle, 2)) / count;
        found.roughness += fmax(0, dvec3_dot(change, change)) / count;
        found.pinch =
            fmin(found.pinch,
                 (base->kind == SHAPE_PLANE ? dvec3_dot(normals[i], unbent) : dvec3_length(normals[i])) * count / area);
        found.facing += dvec3_dot(unit, points[i].n) / count;
    }
    found.bend = sqrt(found.bend);
    found.roughness = sqrt(found.roughness) * DEGREES_PER_RADIAN;
    return found;
}

void estimate_errors(open_shader *shader, const base_point *points, size_t output, double sign, double angles[LANES]) {
    open_shader_run(shader, shader->everything, points);
    for (int i = 0; i < LANES; i++) {
        const dvec3 got = dvec3_scale(open_shader_output(shader, output, i), sign),
                    want = true_normal(shader, shader->everything, i);
        const double angle = dvec3_angle(dvec3_normalize(got), dvec3_normalize(want));
        angles[i] = angle <= 180 && dvec3_length(got) > 0 && dvec3_length(want) > 0 ? angle : 180;
    }
}

static double error_at_points(open_shader *shader, const base_point *points, size_t output, double sign) {
    double angles[LANES];
    estimate_errors(shader, points, output, sign, angles);
    qsort(angles, LANES, sizeof *angles, stats_ascending);
    return angles[LANES * 9 / 10];
}

double estimate_error(open_shader *shader, const shape_spec *base, size_t output) {
    base_point points[LANES];
    estimate_points(base, points);
    return error_at_points(shader, points, output, 1);
}

double estimate_error_of_opposite(open_shader *shader, const shape_spec *base, size_t output) {
    base_point points[LANES];
    estimate_points(base, points);
    return error_at_points(shader, points, output, -1);
}

double estimate_error_with_v_reversed(open_shader *shader, const shape_spec *base, size_t output) {
    base_point points[LANES];
    estimate_points(base, points);
    for (base_point *at = points; at < points + LANES; at++) {
        at->uv.y = 1 - at->uv.y;
        for (int axis = 0; axis < 2; axis++)
            at->rate.uv[axis].y = -at->rate.uv[axis].y;
    }
    return error_at_points(shader, points, output, 1);
}
