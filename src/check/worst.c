#include "check/worst.h"

#include <stdlib.h>

#include "figure/readout.h"
#include "render/views.h"

enum { VIEW_SIDE = 240 };

/* Shares of the scene's radius: how near to a point a sample must be to show it, and how much the extra view takes in.
 */
#define NEARBY 0.05
#define VIEW_HEIGHT 1.3

/* A sample shows a fault if it has this share of its angle, which tells the two sides of a thin shell apart. */
#define SHOWING_SHARE 0.25

static dvec3 vector_of(const json_t *array) {
    return (dvec3){json_number_value(json_array_get(array, 0)), json_number_value(json_array_get(array, 1)),
                   json_number_value(json_array_get(array, 2))};
}

/* Whether one of the nine pixels round (x, y) shows the point. */
static bool is_shown(const stage *s, const raster *drawn, const float *angles, const worst_point *worst, int x, int y) {
    const uint32_t width = (uint32_t)drawn->width, first = (uint32_t)(y - 1) * width;
    for (const actor *a = s->actors; a < s->actors + s->actor_count; a++) {
        sample_range range = actor_samples(a, drawn);
        for (size_t i = range.first; i < range.first + range.count; i++) {
            const mesh_sample *seen = &drawn->samples[i];
            if (seen->pixel - first < 3 * width && abs((int)(seen->pixel % width) - x) <= 1 &&
                (!angles || angles[i] >= SHOWING_SHARE * worst->degrees) &&
                dvec3_distance(stage_sample_position(s, a, seen), worst->position) < NEARBY * s->bounds.radius)
                return true;
        }
    }
    return false;
}

/* The gl_Position of the judged vertex with the greatest angle, or NULL. */
static const float *find_worst_vertex(const trial *t) {
    const float *clip = NULL;
    float greatest = -1;
    for (size_t index = 0; t->vertex_angles && index < t->stage->actor_count; index++) {
        const actor *a = &t->stage->actors[index];
        const float *own = t->vertex_angles[index];
        for (size_t i = 0, count = own ? draw_vertex_count(a->draw) : 0; i < count; i++) {
            if (own[i] > greatest) {
                greatest = own[i];
                clip = a->clip[i];
            }
        }
    }
    return clip;
}

worst_point worst_locate(const trial *t, const json_t *variant, const mesh_sample *worst_seen) {
    const stage *s = t->stage;
    const json_t *figures = readout_worst(variant), *place = json_object_get(figures, "worst");
    const uint32_t width = (uint32_t)s->pixels->width, height = (uint32_t)s->pixels->height;
    worst_point worst = {vector_of(json_object_get(place, "position")), vector_of(json_object_get(place, "want")),
                         json_get_number(figures, "max"), .x = -1, .y = -1};
    const float *clip = figures && figures != json_object_get(variant, "pixel") ? find_worst_vertex(t) : NULL;
    if (clip) {
        worst.x = (int)fmin(fmax((0.5 + 0.5 * clip[0] / fabsf(clip[3])) * width, 0), width - 1);
        worst.y = (int)fmin(fmax((0.5 - 0.5 * clip[1] / fabsf(clip[3])) * height, 0), height - 1);
        /* A variant that is within its tolerance has no fault for a pixel to show, only a place. */
        const float *angles = json_get_number(figures, "over") > 0 ? t->angles : NULL;
        worst.hidden = !is_shown(s, s->pixels, angles, &worst, worst.x, worst.y);
    } else if (worst_seen) {
        worst.x = (int)(worst_seen->pixel % width);
        worst.y = (int)(worst_seen->pixel / width);
    }
    return worst;
}

/* Nothing is drawn that is more than `headroom` above the point. */
static raster *rasterise_from_above(const stage *s, const worst_point *worst, double headroom, error *err) {
    double radius = s->bounds.radius, distance = 3 * radius;
    dvec3 back = dvec3_length(worst->normal) > 0 ? dvec3_normalize(worst->normal) : (dvec3){0, 0, 1};
    bool keeps_up = fabs(dvec3_dot(back, dvec3_normalize(s->lens.up))) < 0.95;
    const camera lens = {dvec3_add_scaled(worst->position, back, distance),
                         worst->position,
                         keeps_up ? s->lens.up : dvec3_perpendicular(back),
                         .height = VIEW_HEIGHT * radius,
                         .aspect = 1,
                         .near = distance - headroom,
                         .far = 2 * distance};
    raster_mesh *meshes = NEW(raster_mesh, s->actor_count);
    for (size_t i = 0; i < s->actor_count; i++) {
        const actor *a = &s->actors[i];
        vec4_array *clip = camera_project(&lens, draw_position_to_world(a->draw, &s->lens), actor_positions(a),
                                          draw_vertex_count(a->draw));
        meshes[i] = (raster_mesh){a->draw->base->mesh, (const vec4_array *)clip};
    }
    raster *drawn = raster_create(s->gl, meshes, s->actor_count, VIEW_SIDE, VIEW_SIDE, false, err);
    for (size_t i = 0; i < s->actor_count; i++)
        free((void *)meshes[i].clip);
    free(meshes);
    return drawn;
}

static float *interpolate_angles(const trial *t, const raster *drawn) {
    float *angles = NEW(float, drawn->count);
    for (size_t index = 0; index < t->stage->actor_count; index++) {
        const actor *a = &t->stage->actors[index];
        const float *own = t->vertex_angles[index];
        sample_range range = actor_samples(a, drawn);
        for (size_t i = range.first; i < range.first + range.count; i++) {
            const mesh_sample *seen = &drawn->samples[i];
            const uint32_t *corners = &a->draw->base->mesh->indices[3 * (size_t)seen->triangle];
            angles[i] = own ? (1 - seen->second - seen->third) * own[corners[0]] + seen->second * own[corners[1]] +
                                  seen->third * own[corners[2]]
                            : NAN;
        }
    }
    return angles;
}

image *worst_draw(const trial *t, const worst_point *worst, error *err) {
    const stage *s = t->stage;
    raster *drawn = rasterise_from_above(s, worst, 2.5 * s->bounds.radius, err);
    if (drawn && !is_shown(s, drawn, NULL, worst, VIEW_SIDE / 2, VIEW_SIDE / 2)) {
        raster_destroy(s->gl, drawn);
        drawn = rasterise_from_above(s, worst, NEARBY / 2 * s->bounds.radius, err);
    }
    if (!drawn)
        return NULL;
    float *angles = interpolate_angles(t, drawn);
    image *picture = view_of_angles(drawn, angles);
    free(angles);
    raster_destroy(s->gl, drawn);
    return picture;
}
