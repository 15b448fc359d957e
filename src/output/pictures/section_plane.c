#include "output/pictures/section_plane.h"

/* The mean of a shape's unit normals is 1 long for a flat sheet, 0.5 for half a sphere, and 0 for a closed solid. */
#define SHEET_MEAN_NORMAL 0.45

/* A direction with less than this much of its length in the plane is too unsteady to be the plane's up. */
#define LEAST_IN_PLANE 0.3

/* In the object's space: a unit vector for a sheet, and zero for a solid. */
static dvec3 sheet_normal(const draw *d) {
    const mesh *geometry = d->base->mesh;
    dvec3 sum = {0};
    for (size_t i = 0; i < geometry->vertex_count; i++)
        sum = dvec3_add(sum, dvec3_load(geometry->vertices[i].normal));
    return dvec3_length(sum) > SHEET_MEAN_NORMAL * (double)geometry->vertex_count ? dvec3_normalize(sum) : (dvec3){0};
}

static dvec3 normal_in_world(const draw *d, dvec3 normal) {
    return dvec3_normalize(dmat3_apply(dmat3_inverse_transpose(d->transform.linear), normal));
}

/* A plane that faces the camera gives the section that looks most like the picture. Failing that it is a level one. A
 * sheet is never cut along itself. */
dvec3 section_choose_axis(const evaluated_frame *frame) {
    static const dvec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const draw *d = frame->draws->draw;
    const dvec3 facing = sheet_normal(d);
    dvec3 best = axes[0];
    double highest = -1;
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        const dvec3 seen = dmat3_apply(camera_view(&frame->camera).linear, normal_in_world(d, axes[i]));
        const double score = 2 * fabs(seen.z) + fabs(seen.y);
        if (fabs(dvec3_dot(axes[i], facing)) < M_SQRT1_2 && score > highest) {
            best = axes[i];
            highest = score;
        }
    }
    return best;
}

static bool lies_in_plane(dvec3 unit, dvec3 normal) {
    return dvec3_length(dvec3_reject(unit, normal)) > LEAST_IN_PLANE;
}

cutting_plane section_choose_plane(const evaluated_frame *frame, const section_spec *spec, dvec3 axis,
                                   bool *is_ground) {
    const draw *d = frame->draws->draw;
    const dvec3 normal = spec->has_normal ? spec->normal : normal_in_world(d, axis);
    const dvec3 middle = affine_apply(d->transform, dvec3_scale(dvec3_add(d->base->low, d->base->high), 0.5));
    const dmat3 camera_axes = dmat3_transpose(camera_view(&frame->camera).linear);

    /* A solid has no facing, which leaves NaN here, and that lies in no plane. */
    dvec3 up = normal_in_world(d, sheet_normal(d));
    *is_ground = lies_in_plane(up, normal) && frame->draw_count == 1;
    if (!lies_in_plane(up, normal))
        up = dvec3_normalize(frame->spec.camera.up);
    if (!lies_in_plane(up, normal))
        up = dvec3_cross(normal, camera_axes.x);
    if (!lies_in_plane(up, normal))
        up = camera_axes.y;
    up = dvec3_normalize(dvec3_reject(up, normal));

    /* What is to the right in the picture, or else above, is to the right in the section. */
    dvec3 right = dvec3_cross(up, normal);
    if (dvec3_dot(right, dvec3_add_scaled(camera_axes.x, camera_axes.y, 0.5)) < 0)
        right = dvec3_scale(right, -1);
    return (cutting_plane){spec->has_point ? spec->point : middle, right, up, spec->width};
}
