/* The view is chosen from the shapes' mean normal: a sheet is seen from its front, and a solid from beside its up axis,
 * both at a tilt. The camera then backs away along that line until the four sides of its frustum touch the vertices. */
#include "analysis/frame/framing.h"

#define FILLED_SHARE 0.94 /* of the picture's width or height */

/* For each direction, the greatest dot product with any vertex. */
static void find_extremes(const evaluated_frame *frame, const dvec3 *directions, size_t count, double *extremes) {
    for (size_t k = 0; k < count; k++)
        extremes[k] = -INFINITY;
    for (const evaluated_draw *evaluated = frame->draws; evaluated < frame->draws + frame->draw_count; evaluated++) {
        const draw *d = evaluated->draw;
        const vec4_array *displaced = evaluated->surface ? evaluated_draw_positions(evaluated) : NULL;
        affine to_world = displaced ? draw_position_to_world(d, &frame->camera) : d->transform;
        for (size_t i = 0; i < draw_vertex_count(d); i++) {
            dvec3 point =
                affine_apply(to_world, dvec3_load(displaced ? displaced[i] : d->base->mesh->vertices[i].position));
            if (!dvec3_is_finite(point))
                continue;
            for (size_t k = 0; k < count; k++) {
                double reach = dvec3_dot(point, directions[k]);
                if (reach > extremes[k])
                    extremes[k] = reach;
            }
        }
    }
    for (size_t k = 0; k < count; k++)
        if (!isfinite(extremes[k]))
            extremes[k] = 1;
}

bounding_sphere framing_find_bounds(const evaluated_frame *frame) {
    double most[6];
    find_extremes(frame, (const dvec3[]){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, 6, most);
    dvec3 high = {most[0], most[1], most[2]}, low = {-most[3], -most[4], -most[5]};
    double radius = dvec3_distance(low, high) / 2;
    return (bounding_sphere){dvec3_scale(dvec3_add(low, high), 0.5), radius > 0 ? radius : 1};
}

/* Near unit length for a sheet, and near zero for a solid. */
static dvec3 mean_normal(const evaluated_frame *frame) {
    dvec3 mean = {0};
    for (const evaluated_draw *evaluated = frame->draws; evaluated < frame->draws + frame->draw_count; evaluated++) {
        const vertex_arrays *arrays = &evaluated->arrays;
        dvec3 sum = {0};
        for (size_t i = 0; i < arrays->count; i++)
            sum = dvec3_add(sum, dvec3_load(arrays->vertices[i].normal));
        dvec3 turned = dmat3_apply(dmat3_inverse_transpose(evaluated->draw->transform.linear), sum);
        double weight = dvec3_length(sum) / (double)(arrays->count * frame->draw_count);
        if (weight > 0)
            mean = dvec3_add_scaled(mean, dvec3_normalize(turned), weight);
    }
    return mean;
}

/* Columns: right, up, and `back`, which is a unit vector. */
static dmat3 axes_round(dvec3 back, dvec3 up) {
    dvec3 right = dvec3_cross(dvec3_normalize(up), back);
    right = dvec3_length(right) > 0.1 ? dvec3_normalize(right) : dvec3_perpendicular(back);
    return (dmat3){right, dvec3_cross(back, right), back};
}

/* Always tilted about every axis, because mistakes between view and world space hide when the two are aligned. */
static dmat3 choose_view_axes(const evaluated_frame *frame) {
    dvec3 up = frame->spec.camera.up, facing = mean_normal(frame);
    bool is_sheet = dvec3_length(facing) > 0.45;
    dmat3 front = axes_round(is_sheet ? dvec3_normalize(facing)
                                      : dvec3_cross(dvec3_perpendicular(dvec3_normalize(up)), dvec3_normalize(up)),
                             up);
    bool is_ground = is_sheet && (frame->draws[0].draw->base->spec.kind == SHAPE_PLANE ||
                                  fabs(dvec3_dot(front.z, dvec3_normalize(up))) > 0.8);
    dvec3 tilt = is_ground ? (dvec3){0.3, -0.68, 0.67} : (dvec3){0.45, 0.35, 0.85};
    return axes_round(dvec3_normalize(dmat3_apply(front, tilt)), is_ground ? front.z : front.y);
}

/* Pushes the four sides of the frustum against the scene. */
static void fit_frustum(const evaluated_frame *frame, camera *cam) {
    const camera_spec *spec = &frame->spec.camera;
    dmat3 axes = choose_view_axes(frame);
    double slope_y = spec->height > 0 ? 0 : FILLED_SHARE * tan(spec->fov / 2 / DEGREES_PER_RADIAN);
    const double slopes[2] = {slope_y * cam->aspect, slope_y};
    dvec3 sides[5] = {[4] = axes.z};
    for (size_t k = 0; k < 4; k++)
        sides[k] = dvec3_add_scaled(dvec3_scale(k < 2 ? axes.x : axes.y, k % 2 ? -1 : 1), axes.z, slopes[k / 2]);
    double most[5], middle[2];
    find_extremes(frame, sides, COUNT_OF(sides), most);
    double depth = most[4] + 0.3 * frame->bounds.radius;
    for (size_t k = 0; k < 2; k++) {
        middle[k] =
            spec->has_target ? dvec3_dot(spec->target, k ? axes.y : axes.x) : (most[2 * k] - most[2 * k + 1]) / 2;
        if (slopes[k] > 0)
            depth = fmax(depth, fmax(most[2 * k] - middle[k], most[2 * k + 1] + middle[k]) / slopes[k]);
    }
    cam->eye = dmat3_apply(axes, (dvec3){middle[0], middle[1], depth});
    cam->target = dvec3_add_scaled(cam->eye, axes.z, dvec3_dot(frame->bounds.centre, axes.z) - depth);
    cam->up = axes.y;
}

camera framing_choose_camera(const evaluated_frame *frame) {
    const camera_spec *spec = &frame->spec.camera;
    camera cam = {spec->eye, spec->target, spec->up, spec->fov, spec->height, .aspect = spec->aspect};
    if (frame->spec.width)
        cam.aspect = (double)frame->spec.width / frame->spec.height;
    if (!spec->placed)
        fit_frustum(frame, &cam);
    return cam;
}

void framing_fit_depth(const evaluated_frame *frame, camera *cam) {
    dvec3 sight = dvec3_normalize(dvec3_sub(cam->target, cam->eye));
    double most[2], at_eye = dvec3_dot(cam->eye, sight);
    find_extremes(frame, (const dvec3[]){sight, dvec3_scale(sight, -1)}, 2, most);
    double farthest = most[0] - at_eye, nearest = -most[1] - at_eye;
    double room = 0.1 * frame->bounds.radius + frame->spec.line_length + 1e-3 * fabs(farthest);
    cam->far = fmax(farthest, 0) + room;
    cam->near = nearest > 0 ? fmax(nearest - room, nearest / 2) : 0;
    cam->near = fmax(cam->near, (nearest > 0 ? 1e-6 : 1e-4) * cam->far);
}
