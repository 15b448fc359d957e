#include "output/figure/error_meshes.h"

#include <stdlib.h>

#include "base/memory.h"
#include "output/figure/angle_layer.h"
#include "output/figure/error_scale.h"
#include "output/figure/simplify_surface.h"

enum { TURNED_SIDE = 240 };

/* Shares of the scene's radius: how much the turned view takes in, and how near above the point it may cut. */
#define TURNED_HEIGHT 1.3
#define HEADROOM 0.025

/* Adding the reach first makes the cast round to the nearest. NaN ends at the low end. */
static inline int32_t to_steps(double steps) {
    double raised = steps + VIEWER_REACH + 0.5;
    return (raised > 0 ? raised < 2 * VIEWER_REACH ? (int32_t)raised : 2 * VIEWER_REACH : 0) - VIEWER_REACH;
}

/* Triangles with a corner that is not finite are left out, as GL leaves them. */
static void add_mesh(viewer_surface *copy, const judged_mesh *from, size_t first) {
    const affine in_steps = {dmat3_scale(from->to_world.linear, 1 / copy->step),
                             dvec3_scale(dvec3_sub(from->to_world.offset, copy->center), 1 / copy->step)};
    double sum = 0;
    for (size_t i = 0; i < from->vertex_count; i++) {
        dvec3 point = affine_apply(in_steps, dvec3_load(from->positions[i]));
        memcpy(copy->positions[first + i], (int32_t[]){to_steps(point.x), to_steps(point.y), to_steps(point.z)},
               sizeof *copy->positions);
        sum += point.x + point.y + point.z;
    }
    for (size_t i = 0; i < from->triangle_count; i++) {
        const uint32_t *corners = &from->indices[3 * i];
        bool finite = true;
        for (int k = 0; k < 3; k++) {
            finite &= isfinite(sum) || dvec3_is_finite(dvec3_load(from->positions[corners[k]]));
            copy->triangles[copy->triangle_count][k] = (int32_t)(first + corners[k]);
        }
        copy->triangle_count += finite;
    }
}

viewer_surface *judged_copy_surface(const judged_scene *all, judged_vertices *vertices) {
    size_t vertex_count = 0, triangle_count = 0;
    for (size_t i = 0; i < all->mesh_count; i++) {
        vertex_count += all->meshes[i].vertex_count;
        triangle_count += all->meshes[i].triangle_count;
    }
    viewer_surface *copy = viewer_surface_create(vertex_count, triangle_count);
    copy->center = all->center;
    copy->step = all->radius / VIEWER_REACH;
    copy->cam = all->cam;
    for (size_t i = 0, first = 0; i < all->mesh_count; first += all->meshes[i++].vertex_count)
        add_mesh(copy, &all->meshes[i], first);
    vertices->merged = simplify_surface(copy);
    vertices->count = copy->vertex_count;
    return copy;
}

viewer_angles *judged_copy_angles(const judged_scene *all, const judged_vertices *vertices, int width, int height) {
    viewer_angles *angles = viewer_angles_create(width, height, vertices->count);
    for (size_t index = 0, first = 0; index < all->mesh_count; first += all->meshes[index++].vertex_count) {
        const judged_mesh *from = &all->meshes[index];
        for (size_t i = 0; from->angles && i < from->vertex_count; i++) {
            int32_t *kept = &angles->vertices[vertices->merged ? (size_t)vertices->merged[first + i] : first + i];
            int32_t code = viewer_angle_code(from->angles[i]);
            if (code > *kept)
                *kept = code;
        }
    }
    return angles;
}

/* `to_view` takes the world to a parallel projection whose depths are in radii. */
static layer paint_meshes(const judged_scene *all, affine to_view, double nearest) {
    layer painted = layer_create(TURNED_SIDE, TURNED_SIDE);
    for (const judged_mesh *from = all->meshes; from < all->meshes + all->mesh_count; from++) {
        float(*clip)[4] = memory_new(from->vertex_count, sizeof *clip);
        affine to_clip = affine_mul(to_view, from->to_world);
        for (size_t i = 0; i < from->vertex_count; i++) {
            dvec3_store(clip[i], affine_apply(to_clip, dvec3_load(from->positions[i])));
            clip[i][3] = 1;
        }
        const layer_mesh errors = {(const float(*)[4])clip, from->indices, from->triangle_count, from->angles,
                                   .viewport = {0, 0, TURNED_SIDE, TURNED_SIDE}};
        layer_paint(&painted, &errors, nearest);
        free(clip);
    }
    return painted;
}

static affine view_from_above(const judged_scene *all, dvec3 position, dvec3 normal) {
    dvec3 back = dvec3_length(normal) > 0 ? dvec3_normalize(normal) : (dvec3){0, 0, 1};
    dvec3 right = dvec3_cross(dvec3_normalize(all->cam.up), back);
    right = dvec3_length(right) > 0.3 ? dvec3_normalize(right) : dvec3_perpendicular(back);
    double across = 2 / (TURNED_HEIGHT * all->radius);
    dmat3 linear = dmat3_transpose((dmat3){dvec3_scale(right, across), dvec3_scale(dvec3_cross(back, right), across),
                                           dvec3_scale(back, -1 / all->radius)});
    return (affine){linear, dvec3_scale(dmat3_apply(linear, position), -1)};
}

image *judged_turn_to_worst(const judged_scene *all, const variant_result *variant) {
    const stats *figures = variant_result_worst(variant);
    if (!figures || (!figures->over && variant->status != VERDICT_FAIL))
        return NULL;
    affine to_view = view_from_above(all, figures->worst_position, figures->worst_want);
    layer painted = paint_meshes(all, to_view, -INFINITY);
    if (painted.depths[(TURNED_SIDE + 1) * TURNED_SIDE / 2] < -HEADROOM) {
        layer_free(&painted);
        painted = paint_meshes(all, to_view, -HEADROOM);
    }
    image *picture = angle_image_create(TURNED_SIDE, TURNED_SIDE);
    for (size_t i = 0; i < (size_t)TURNED_SIDE * TURNED_SIDE; i++)
        if (!isinf(painted.depths[i]))
            ((int32_t *)picture->data)[i] = viewer_angle_code(painted.angles[i]);
    layer_free(&painted);
    return picture;
}
