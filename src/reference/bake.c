/* Baking relief into a normal map or a height map. A normal is stored in the frame that a renderer will have at that
 * texel, which is interpolated between the vertices. */
#include <assert.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "reference/private.h"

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
} oven;

static dvec2 texel_uv(const image *picture, size_t index) {
    size_t side = (size_t)picture->width, column = index % side, row = index / side;
    return (dvec2){((double)column + 0.5) / (double)side, 1 - ((double)row + 0.5) / (double)side};
}

static const float *corner_uv(const mesh *geometry, size_t triangle, size_t corner) {
    return geometry->vertices[geometry->indices[3 * triangle + corner]].uv;
}

/* Of the second and third corners; not finite if the triangle has no area in UV. */
static dvec2 weights_at(const mesh *geometry, size_t triangle, dvec2 uv) {
    const float *a = corner_uv(geometry, triangle, 0), *b = corner_uv(geometry, triangle, 1);
    const float *c = corner_uv(geometry, triangle, 2);
    dvec2 ab = {(double)b[0] - a[0], (double)b[1] - a[1]}, ac = {(double)c[0] - a[0], (double)c[1] - a[1]};
    dvec2 to = {uv.x - a[0], uv.y - a[1]};
    double scale = 1 / (ab.x * ac.y - ab.y * ac.x);
    return (dvec2){(to.x * ac.y - to.y * ac.x) * scale, (ab.x * to.y - ab.y * to.x) * scale};
}

static void claim_rows(void *context, size_t first_row, size_t end_row) {
    const oven *o = context;
    const mesh *geometry = o->surface->draw->base->mesh;
    double side = o->image->width;
    for (uint32_t triangle = 0; triangle < geometry->triangle_count; triangle++) {
        dvec3 low = {INFINITY, INFINITY, 0}, high = {-INFINITY, -INFINITY, 0};
        for (size_t k = 0; k < 3; k++) {
            const float *uv = corner_uv(geometry, triangle, k);
            dvec3 texel = {uv[0] * side, (1 - uv[1]) * side, 0};
            low = dvec3_min(low, texel);
            high = dvec3_max(high, texel);
        }
        size_t left = (size_t)fmin(fmax(low.x - 1, 0), side), right = (size_t)fmax(fmin(high.x + 2, side), 0);
        size_t bottom = (size_t)fmax(fmin(high.y + 2, (double)end_row), 0);
        for (size_t row = (size_t)fmin(fmax(low.y - 1, (double)first_row), side); row < bottom; row++) {
            for (size_t column = left; column < right; column++) {
                dvec2 uv = {((double)column + 0.5) / side, 1 - ((double)row + 0.5) / side};
                dvec2 w = weights_at(geometry, triangle, uv);
                double least = w.x < w.y ? w.x : w.y, first = 1 - w.x - w.y;
                float outside = (float)(1 - (first < least ? first : least));
                texel_owner *owner = &o->owners[row * (size_t)side + column];
                if (isfinite(outside) && (owner->outside == 0 || outside < owner->outside))
                    *owner = (texel_owner){triangle, outside};
            }
        }
    }
}

static base_point vertex_point(void *context, size_t index) {
    return shape_vertex_point(((oven *)context)->surface->draw->base, index);
}

static void store_frame(void *context, size_t index, const base_point *base, const surface_point *point) {
    vertex_frame *frame = &((oven *)context)->frames[index];
    dvec3_store(frame->normal, point->detailed);
    dvec3_store(frame->tangent, dvec3_normalize(point->along[0]));
    (void)base;
}

static base_point texel_point(void *context, size_t index) {
    const oven *o = context;
    const shape *base = o->surface->draw->base;
    texel_owner owner = o->owners[index];
    dvec2 w = owner.outside > 0 ? weights_at(base->mesh, owner.triangle, texel_uv(o->image, index)) : (dvec2){0.3, 0.3};
    return shape_triangle_point(base, owner.triangle, w.x, w.y);
}

static dmat3 interpolated_frame(const oven *o, size_t index, double handedness) {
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
    const oven *o = context;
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
    oven o = {s, map, NEW(vertex_frame, vertices), NEW(texel_owner, side * side)};
    parallel_for(side, side / (size_t)parallel_cores() + 1, claim_rows, &o);
    bool ok = surface_survey(s, &(survey){vertices, false, vertex_point, store_frame, .context = &o}, err) &&
              surface_survey(s, &(survey){side * side, true, texel_point, store_normal, .context = &o}, err);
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
                        .uv = texel_uv(((oven *)context)->image, index),
                        .rate.uv = {{1, 0}, {0, 1}}};
}

static void store_height(void *context, size_t index, const base_point *base, const surface_point *point) {
    ((float *)((oven *)context)->image->data)[index] = (float)point->height;
    (void)base;
}

image *surface_bake_heights(surface *s, int side, error *err) {
    oven o = {s, image_create(side, side, 1, IMAGE_F32), NULL, NULL};
    survey job = {(size_t)side * (size_t)side, true,           flat_point, store_height, &o,
                  .heights_only = true,        .roughly = true};
    if (surface_survey(s, &job, err))
        return o.image;
    image_destroy(o.image);
    return NULL;
}
