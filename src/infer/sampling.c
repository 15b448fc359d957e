#include "infer/sampling.h"

#include <stdlib.h>

enum { PAIRS = LANES / 2 };

shape_spec sampling_resized(const shape_spec *base, double size) {
    shape_spec resized = *base;
    if (base->kind == SHAPE_SPHERE)
        resized.radius = size / 2;
    else
        resized.size[0] = resized.size[1] = size;
    return resized;
}

shape_spec sampling_plane(int facing, double size) {
    shape_spec plane = shape_types[SHAPE_PLANE]->defaults;
    plane.kind = SHAPE_PLANE;
    plane.facing = facing;
    return sampling_resized(&plane, size);
}

shape_spec sampling_sphere(double size) {
    shape_spec sphere = shape_types[SHAPE_SPHERE]->defaults;
    sphere.kind = SHAPE_SPHERE;
    return sampling_resized(&sphere, size);
}

double sampling_size(const shape_spec *base) { return base->kind == SHAPE_PLANE ? base->size[0] : 2 * base->radius; }

/* The R2 sequence (Roberts, 2018), which is even and falls in step with no wave. */
base_point sampling_point(const shape_spec *base, int index, dvec2 cells) {
    const shape_spec known = shape_types[base->kind]->at_uv ? *base : sampling_sphere(2);
    const dvec2 uv = {0.03 + 0.94 * fmod((index + 1) * 0.7548776662, 1) + cells.x / known.segments[0],
                      0.03 + 0.94 * fmod((index + 1) * 0.5698402910, 1) + cells.y / known.segments[1]};
    return shape_types[known.kind]->at_uv(&known, uv);
}

void sampling_points(const shape_spec *base, base_point *points) {
    for (int i = 0; i < LANES; i++) {
        const double step = i >= PAIRS ? M_SQRT1_2 : 0;
        points[i] = sampling_point(base, i % PAIRS, (dvec2){step, step});
    }
}

/* Of the last run of `e`. Not of unit length. */
static dvec3 true_normal(const rig *r, const evaluator *e, int lane) {
    return dvec3_cross(rig_slope(r, e, lane, 0), rig_slope(r, e, lane, 1));
}

surface_estimate sampling_surface(rig *r, const shape_spec *base) {
    base_point points[LANES];
    sampling_points(base, points);
    rig_run(r, r->position_only, points);
    dvec3 normals[LANES], mean = {0};
    double area = 0, count = 0;
    for (int i = 0; i < LANES; i++) {
        normals[i] = true_normal(r, r->position_only, i);
        if (!dvec3_is_finite(rig_position(r, r->position_only, i)) || !dvec3_is_finite(normals[i]) ||
            !(dvec3_length(normals[i]) > 1e-12)) {
            normals[i] = (dvec3){NAN, NAN, NAN};
            continue;
        }
        mean = dvec3_add(mean, normals[i]);
        area += dvec3_length(normals[i]);
        count++;
    }
    surface_estimate found = {.finite = count / LANES, .pinch = 1};
    for (int i = 0; i < LANES; i++) {
        if (!dvec3_is_finite(normals[i]))
            continue;
        const int other = (i + PAIRS) % LANES;
        const dvec3 unit = dvec3_normalize(normals[i]),
                    unbent = base->kind == SHAPE_PLANE ? dvec3_normalize(mean) : points[i].n;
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

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double error_of(rig *r, const shape_spec *base, size_t output, double sign) {
    base_point points[LANES];
    sampling_points(base, points);
    rig_run(r, r->everything, points);
    double angles[LANES];
    for (int i = 0; i < LANES; i++) {
        const dvec3 got = dvec3_scale(rig_output_at(r, output, i), sign), want = true_normal(r, r->everything, i);
        const double angle = dvec3_angle(dvec3_normalize(got), dvec3_normalize(want));
        angles[i] = angle <= 180 && dvec3_length(got) > 0 && dvec3_length(want) > 0 ? angle : 180;
    }
    qsort(angles, LANES, sizeof *angles, by_size);
    return angles[LANES * 9 / 10];
}

double sampling_error(rig *r, const shape_spec *base, size_t output) { return error_of(r, base, output, 1); }
double sampling_error_of_opposite(rig *r, const shape_spec *base, size_t output) {
    return error_of(r, base, output, -1);
}
