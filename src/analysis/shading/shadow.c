#include "analysis/shading/shadow.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 2048 };

static camera light_camera(const evaluated_frame *frame, light_spec light) {
    dvec3 centre = frame->bounds.centre;
    double radius = 1.2 * frame->bounds.radius; /* the undisplaced objects may reach further */
    dvec3 eye = light.point ? light.vector : dvec3_add_scaled(centre, dvec3_normalize(light.vector), 2 * radius);
    if (dvec3_distance(eye, centre) < 1e-6 * radius)
        centre.z -= radius;
    double distance = dvec3_distance(eye, centre);
    return (camera){.eye = eye,
                    .target = centre,
                    .up = dvec3_perpendicular(dvec3_normalize(dvec3_sub(centre, eye))),
                    .fov = fmin(2 * DEGREES_PER_RADIAN * asin(fmin(radius / distance, 1)), 150),
                    .height = light.point ? 0 : 2 * radius,
                    .aspect = 1,
                    .near = fmax(distance - radius, 0.01 * radius),
                    .far = distance + radius};
}

static vec4_array *project_caster(const evaluated_frame *frame, const evaluated_draw *evaluated, const camera *cam,
                                  bool displaced) {
    const draw *d = evaluated->draw;
    if (displaced)
        return camera_project(cam, draw_position_to_world(d, &frame->camera), evaluated_draw_positions(evaluated),
                              draw_vertex_count(d));
    vec4_array *resting = NEW(vec4_array, draw_vertex_count(d));
    for (size_t i = 0; i < draw_vertex_count(d); i++)
        memcpy(resting[i], d->base->mesh->vertices[i].position, sizeof(float[3]));
    vec4_array *clip = camera_project(cam, d->transform, (const vec4_array *)resting, draw_vertex_count(d));
    free(resting);
    return clip;
}

shadow_map *shadow_create(const evaluated_frame *frame, light_spec light, bool displaced, error *err) {
    camera cam = light_camera(frame, light);
    raster_mesh *casters = NEW(raster_mesh, frame->draw_count);
    for (size_t i = 0; i < frame->draw_count; i++)
        casters[i] =
            (raster_mesh){frame->draws[i].draw->base->mesh,
                          .clip = (const vec4_array *)project_caster(frame, &frame->draws[i], &cam, displaced)};
    raster *depths = raster_create(frame->gl, casters, frame->draw_count, SIDE, SIDE, true, err);
    for (size_t i = 0; i < frame->draw_count; i++)
        free((void *)casters[i].clip);
    free(casters);
    if (!depths)
        return NULL;
    double spread = 2 * tan(cam.fov / 2 / DEGREES_PER_RADIAN) * dvec3_distance(cam.eye, cam.target);
    shadow_map *shadow = NEW(shadow_map, 1);
    *shadow = (shadow_map){depths, matrix4_mul(camera_projection(&cam), matrix4_from_affine(camera_view(&cam))),
                           (light.point ? spread : cam.height) / SIDE};
    return shadow;
}

void shadow_destroy(const evaluated_frame *frame, shadow_map *shadow) {
    if (shadow)
        raster_destroy(frame->gl, shadow->depths);
    free(shadow);
}
