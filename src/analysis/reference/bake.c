/* Baking relief into a normal map or a height map.
 *
 * First each texel is given the triangle that it lies most deeply in, in UV; just off an island that is the nearest
 * one. Then the surface is evaluated at each texel's point of its triangle. The normal is stored in the frame that a
 * renderer will have at that texel, which is interpolated between the vertices. */
#include <assert.h>
#include <stdlib.h>

#include "analysis/reference/private.h"
#include "base/parallel.h"
#include "geometry/mesh/rasterizer.h"

typedef struct {
    float normal[3], tangent[3];
} vertex_frame;

/* The triangle that a texel lies in or, just off an island of UVs, nearest to; filtering reads those texels too. */
typedef struct {
    uint32_t triangle;
    float outside; /* 1 less its least weight; 0 while it has no triangle */
} texel_owner;

typedef struct {
    surface *surface;
    image *image;
    vertex_frame *frames;
    texel_owner *owners;
} baker;

static dvec2 texel_uv(const image *picture, size_t index) {
    size_t side = (size_t)picture->width, column = index % side, row = index / side;
    return (dvec2){((double)column + 0.5) / (double)side, 1 - ((double)row + 0.5) / (double)side};
}

static dvec2 corner_uv(const mesh *geometry, size_t triangle, size_t corner) {
    const float *uv = geometry->vertices[geometry->indices[3 * triangle + corner]].uv;
    return (dvec2){uv[0], uv[1]};
}

/* Of the second and third corners; not finite if the triangle has no area in UV. */
static dvec2 weights_at(const mesh *geometry, size_t triangle, dvec2 uv) {
    const dvec2 corners[3] = {corner_uv(geometry, triangle, 0), corner_uv(geometry, triangle, 1),
                              corner_uv(geometry, triangle, 2)};
    dvec3 weights = barycentric_weights(corners, uv);
    return (dvec2){weights.y, weights.z};
}

typedef struct {
    texel_owner *owners;
    size_t side;
    uint32_t triangle;
} texel_claim;

static void claim_texel(void *context, int x, int y, dvec3 weights) {
    const texel_claim *claim = context;
    double least = weights.y < weights.z ? weights.y : weights.z;
    float outside = (float)(1 - (weights.x < least ? weights.x : least));
    texel_owner *owner = &claim->owners[(size_t)y * claim->side + (size_t)x];
    if (isfinite(outside) && (owner->outside == 0 || outside < owner->outside))
        *owner = (texel_owner){claim->triangle, outside};
}

static void claim_rows(void *context, size_t first_row, size_t end_row) {
    enum { FILTER_REACH = 1 }; /* in texels */
    const baker *o = context;
    const mesh *geometry = o->surface->draw->base->mesh;
    int side = o->image->width;
    const pixel_box band = {{0, side - 1}, {(int)first_row, (int)end_row - 1}};
    for (uint32_t triangle = 0; triangle < geometry->triangle_count; triangle++) {
        dvec2 corners[3];
        for (size_t k = 0; k < 3; k++) {
            dvec2 uv = corner_uv(geometry, triangle, k);
            corners[k] = (dvec2){uv.x * side, (1 - uv.y) * side};
        }
        rasterize_bounds(corners, FILTER_REACH, band, claim_texel, &(texel_claim){o->owners, (size_t)side, triangle});
    }
}

static base_point vertex_point(void *context, size_t index) {
    return shape_vertex_point(((baker *)context)->surface->draw->base, index);
}

static void store_frame(void *context, size_t index, const base_point *base, const surface_point *point) {
    vertex_frame *frame = &((baker *)context)->frames[index];
    dvec3_store(frame->normal, point->detailed);
    dvec3_store(frame->tangent, dvec3_normalize(point->along[0]));
    (void)base;
}

static base_point texel_point(void *context, size_t index) {
    const baker *o = context;
    const shape *base = o->surface->draw->base;
    texel_owner owner = o->owners[index];
    dvec2 w = owner.outside > 0 ? weights_at(base->mesh, owner.triangle, texel_uv(o->image, index)) : (dvec2){0.3, 0.3};
    return shape_triangle_point(base, owner.triangle, w.x, w.y);
}

static dmat3 interpolated_frame(const baker *o, size_t index, double handedness) {
    const mesh *geometry = o->surface->draw->base->mesh;
    size_t triangle = o->owners[index].triangle;
    dvec2 w = weights_at(geometry, triangle, texel_uv(o->image, index));
    const double weights[3] = {1 - w.x - w.y, w.x, w.y};
    dvec3 normal = {0}, tangent = {0};
    for (size_t k = 0; k < 3; k++) {
        const vertex_frame *corner = &o->frames[geometry->indices[3 * triangle + k]];
        normal = dvec3_add_scaled(normal, dvec3_load(corner->normal), weights[k]);
        tangent = dvec3_add_scaled(tangent, dvec3_load(corner->tangent), weights[k]);
    }
    return mikktspace_frame(normal, tangent, handedness);
}

static void store_normal(void *context, size_t index, const base_point *base, const surface_point *point) {
    const baker *o = context;
    const normal_map *spec = &o->surface->draw->detail.map;
    dvec3 m = point->detailed;
    if (!spec->object_space)
        m = dmat3_apply_transposed(dmat3_inverse_transpose(interpolated_frame(o, index, base->w)), m);
    m = dvec3_normalize((dvec3){m.x / spec->strength, (spec->green_down ? -m.y : m.y) / spec->strength, m.z});
    if (!dvec3_is_finite(m) || o->owners[index].outside == 0)
        m = (dvec3){0, 0, 1};
    const double channels[4] = {m.x, m.y, m.z, 1};
    for (size_t k = 0; k < 4; k++) {
        if (o->image->type == IMAGE_U16)
            ((uint16_t *)o->image->data)[4 * index + k] = (uint16_t)((channels[k] + 1) * 32767.5 + 0.5);
        else
            ((uint8_t *)o->image->data)[4 * index + k] = (uint8_t)((channels[k] + 1) * 127.5 + 0.5);
    }
}

image *surface_bake_map(surface *s, error *err) {
    size_t side = (size_t)s->draw->detail.bake, vertices = draw_vertex_count(s->draw);
    assert(side);
    image *map = image_create((int)side, (int)side, 4, s->draw->detail.bits == 16 ? IMAGE_U16 : IMAGE_U8);
    baker o = {s, map, NEW(vertex_frame, vertices), NEW(texel_owner, side * side)};
    parallel_for(side, side / (size_t)parallel_cores() + 1, claim_rows, &o);
    bool ok = surface_run_pass(s, &(surface_pass){vertices, false, vertex_point, store_frame, .context = &o}, err) &&
              surface_run_pass(s, &(surface_pass){side * side, true, texel_point, store_normal, .context = &o}, err);
    free(o.frames);
    free(o.owners);
    if (!ok)
        image_destroy(map);
    return ok ? map : NULL;
}

static base_point flat_point(void *context, size_t index) {
    return (base_point){.n = {0, 0, 1},
                        .t = {1, 0, 0},
                        .b = {0, 1, 0},
                        .uv = texel_uv(((baker *)context)->image, index),
                        .rate.uv = {{1, 0}, {0, 1}}};
}

static void store_height(void *context, size_t index, const base_point *base, const surface_point *point) {
    ((float *)((baker *)context)->image->data)[index] = (float)point->height;
    (void)base;
}

image *surface_bake_heights(surface *s, int side, error *err) {
    baker o = {s, image_create(side, side, 1, IMAGE_F32), NULL, NULL};
    surface_pass job = {(size_t)side * (size_t)side, true,           flat_point, store_height, &o,
                        .heights_only = true,        .roughly = true};
    if (surface_run_pass(s, &job, err))
        return o.image;
    image_destroy(o.image);
    return NULL;
}
