#include "analysis/reference/triangle_fit.h"

#include <stdlib.h>

#include "base/measure/pick.h"
#include "base/measure/stats.h"
#include "geometry/consistency/face_sides.h"
#include "geometry/consistency/mesh_as_part.h"
#include "geometry/consistency/normal_faults.h"

static const char *describe(const measured_mesh *m, const normal_faults *found, arena *pool) {
    size_t opposed = 0;
    for (size_t t = 0; t < m->part->triangle_count; t++)
        opposed += face_is_opposed(&m->faces[t]);
    if (found->opposed)
        return arena_format(pool, "The normals point to the back of %zu of the %zu triangles.", opposed,
                            m->part->triangle_count);
    const char *normals = arena_format(pool, "%zu of %zu normals", found->count, m->part->vertex_count);
    return found->deviation ? normal_faults_describe(found, normals, pool) : NULL;
}

static bool is_inside_out(const measured_mesh *m) {
    uint8_t *sides = face_sides_classify(m);
    mesh_portion inward = {0};
    for (size_t t = 0; t < m->part->triangle_count; t++)
        if (sides[t] & SIDE_INWARD)
            portion_add(&inward, &m->faces[t]);
    free(sides);
    return portion_is_notable(m, inward);
}

/* `first` is the number of the instance's first vertex. */
static void add_instance(triangle_fit *fit, const model_mesh *part, size_t first) {
    measured_mesh m = measured_mesh_create(part, false);
    normal_faults found = normal_faults_find(&m);
    const bool is_error = normal_faults_are_error(&found);
    if (!fit->is_error && (is_error || !fit->finding)) {
        fit->finding = describe(&m, &found, &fit->pool);
        fit->is_opposed = found.opposed;
    }
    fit->is_error |= is_error;
    if (!is_error && m.area > 0)
        fit->resolution = fmax(fit->resolution, fmin(found.resolution, 180));
    if (!first)
        fit->is_inside_out = is_inside_out(&m);
    for (size_t corner = 0; corner < 3 * part->triangle_count; corner++) {
        const uint32_t vertex = part->indices[corner];
        const measured_face *face = &m.faces[corner / 3];
        fit->is_known[first + vertex] |= face->reliable;
        fit->has_bent_cards |= face->bent;
        fit->wrong[first + vertex] |= is_error && (found.deviates[vertex] || (found.opposed && face_is_opposed(face)));
    }
    normal_faults_free(&found);
    measured_mesh_free(&m);
}

static triangle_fit start_fit(const draw *d) {
    triangle_fit fit = {0};
    fit.wrong = ARENA_NEW(&fit.pool, bool, draw_vertex_count(d));
    fit.is_known = ARENA_NEW(&fit.pool, bool, draw_vertex_count(d));
    return fit;
}

/* An uneven scale magnifies an error in some normals. Returns what `degrees` at rest can come to in the world, on all
 * but a twentieth of them. */
static double degrees_in_world(const model_mesh *part, dmat3 to_world, double degrees) {
    enum { MOST_SAMPLED = 100, DIRECTIONS = 8 };
    const dmat3 for_normals = dmat3_cofactor(to_world);
    const double radians = degrees / DEGREES_PER_RADIAN;
    float worst[MOST_SAMPLED] = {0};
    size_t count = 0;
    for (; count < MOST_SAMPLED && count < part->vertex_count; count++) {
        const dvec3 normal = dvec3_normalize(dvec3_load(part->normals[pick_scattered(count, part->vertex_count)]));
        const dvec3 u = dvec3_perpendicular(normal), v = dvec3_cross(normal, u);
        for (int k = 0; k < DIRECTIONS; k++) {
            const double bearing = 2 * M_PI * k / DIRECTIONS;
            const dvec3 aside = dvec3_add_scaled(dvec3_scale(u, cos(bearing)), v, sin(bearing));
            const dvec3 turned = dvec3_add_scaled(dvec3_scale(normal, cos(radians)), aside, sin(radians));
            const double angle = dvec3_angle(dmat3_apply(for_normals, normal), dmat3_apply(for_normals, turned));
            worst[count] = fmaxf(worst[count], (float)angle);
        }
    }
    return fmax(degrees, stats_percentile(worst, count, 95));
}

triangle_fit triangle_fit_at_rest(const draw *d) {
    triangle_fit fit = start_fit(d);
    arena scratch = {0};
    const model_mesh part = mesh_as_part(d->base->mesh, d->instance_count, &scratch);
    add_instance(&fit, &part, 0);
    fit.resolution = degrees_in_world(&part, d->transform.linear, fit.resolution);
    for (size_t i = part.vertex_count; i < draw_vertex_count(d); i++)
        fit.wrong[i] = fit.wrong[i - part.vertex_count];
    arena_free(&scratch);
    return fit;
}

triangle_fit triangle_fit_as_drawn(const draw *d, const vec4_array *positions, dmat3 to_world,
                                   const vec4_array *normals) {
    triangle_fit fit = start_fit(d);
    arena scratch = {0};
    const model_mesh part = mesh_as_part(d->base->mesh, d->instance_count, &scratch);
    for (size_t first = 0; first < draw_vertex_count(d); first += part.vertex_count) {
        const double side = draw_winding_side(d, first);
        for (size_t i = 0; i < part.vertex_count; i++) {
            dvec3_store(part.positions[i], dmat3_apply(to_world, dvec3_load(positions[first + i])));
            dvec3_store(part.normals[i], dvec3_scale(dvec3_normalize(dvec3_load(normals[first + i])), side));
        }
        add_instance(&fit, &part, first);
    }
    arena_free(&scratch);
    return fit;
}

void triangle_fit_free(triangle_fit *fit) {
    arena_free(&fit->pool);
    *fit = (triangle_fit){0};
}
