/* A model is drawn at twice the size into a buffer that says which triangle each pixel shows, then shaded, and shrunk.
 * A pixel also remembers whether any marked face covers it, so that a hidden fault can show through faintly. */
#include <stdlib.h>

#include "assets/audit/thumbnail.h"
#include "geometry/mesh/rasterizer.h"
#include "output/figure/tile.h"

enum { OVERSAMPLING = 2, DOT_RADIUS = 7, MOST_DOTS = 400, GREY = 225 };

/* A bound on the work, for models with very many layers. */
#define MOST_PIXEL_TESTS 2e8

/* In the picture's axes: from the upper left. */
#define LIGHT ((dvec3){-0.48, -0.64, 0.6})

typedef struct {
    const placed_mesh *placed; /* NULL where nothing is drawn */
    uint32_t triangle;
    float depth, weights[2];
    bool marked, marked_behind;
} thumbnail_pixel;

typedef struct {
    finding_set wanted;
    affine to_pixels;
    int side;
    double nearest; /* depth */
    bool culls;     /* the backs of single-sided faces */
    thumbnail_pixel *pixels;
    LIST(dvec3) dots;
    double pixel_tests;
} thumbnail_canvas;

typedef struct {
    thumbnail_canvas *canvas;
    dvec3 depths; /* at its three corners */
    thumbnail_pixel pixel;
} drawn_face;

static void draw_pixel(void *context, int x, int y, dvec3 weights) {
    /* A small lead for marked faces settles ties with faces in the same place. */
    const drawn_face *face = context;
    thumbnail_pixel *pixel = &face->canvas->pixels[y * face->canvas->side + x], drawn = face->pixel;
    drawn.depth = (float)(dvec3_dot(weights, face->depths) + (drawn.marked ? 0.1 : 0));
    if ((double)drawn.depth > face->canvas->nearest)
        return;
    drawn.weights[0] = (float)weights.x;
    drawn.weights[1] = (float)weights.y;
    drawn.marked_behind = pixel->marked_behind |= drawn.marked;
    if (!pixel->placed || drawn.depth > pixel->depth)
        *pixel = drawn;
}

static void draw_face(thumbnail_canvas *canvas, const dvec3 p[3], thumbnail_pixel pixel) {
    /* The view has the pixels' centres at whole numbers. */
    const dvec2 corners[3] = {{p[0].x + 0.5, p[0].y + 0.5}, {p[1].x + 0.5, p[1].y + 0.5}, {p[2].x + 0.5, p[2].y + 0.5}};
    const pixel_box picture = pixel_box_of_size(canvas->side, canvas->side);
    const double cost = rasterize_cost(corners, picture);
    if (cost == 0 || canvas->pixel_tests > MOST_PIXEL_TESTS)
        return;
    canvas->pixel_tests += cost;
    rasterize_triangle(corners, picture, draw_pixel, &(drawn_face){canvas, {p[0].z, p[1].z, p[2].z}, pixel});
}

static void draw_mesh(thumbnail_canvas *canvas, const placed_mesh *placed) {
    const affine transform = affine_mul(canvas->to_pixels, placed->transform);
    const double handedness = dmat3_determinant(transform.linear);
    for (size_t t = 0; t < placed->part->triangle_count; t++) {
        dvec3 p[3];
        for (size_t c = 0; c < 3; c++)
            p[c] = placed_corner(placed, transform, 3 * t + c);
        const dvec3 across = dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0]));
        const bool marked = placed->marks && placed->marks[t] & canvas->wanted;
        const bool is_culled = canvas->culls && !placed->part->material->double_sided && across.z * handedness < 0;
        if (!dvec3_is_finite(across) || is_culled)
            continue;
        if (across.z != 0)
            draw_face(canvas, p, (thumbnail_pixel){placed, (uint32_t)t, .marked = marked});
        if (marked && dvec3_length(across) < 4 * DOT_RADIUS * DOT_RADIUS)
            LIST_ADD(canvas->dots, dvec3_scale(dvec3_add(p[0], dvec3_add(p[1], p[2])), 1.0 / 3));
    }
}

static thumbnail_canvas draw(const placed_meshes *placed, const thumbnail_view *view, finding_set wanted, int side) {
    thumbnail_canvas canvas = {wanted, .side = OVERSAMPLING * side, .culls = !wanted};
    canvas.to_pixels = thumbnail_view_to_pixels(view, canvas.side);
    canvas.nearest = view->cuts_away ? canvas.side / 2.0 : (double)INFINITY;
    canvas.pixels = NEW(thumbnail_pixel, (size_t)canvas.side * (size_t)canvas.side);
    for (size_t i = 0; i < placed->count; i++)
        draw_mesh(&canvas, &placed->items[i]);
    return canvas;
}

static image *finish(thumbnail_canvas *canvas, image *large) {
    image *picture = tile_shrink(large, OVERSAMPLING, false);
    image_destroy(large);
    free(canvas->dots.items);
    free(canvas->pixels);
    return picture;
}

/* From the mesh's own space. */
static dvec3 in_picture(const thumbnail_canvas *canvas, const thumbnail_pixel *pixel, dvec3 normal) {
    const dmat3 linear = affine_mul(canvas->to_pixels, pixel->placed->transform).linear;
    return dvec3_normalize(dmat3_apply(dmat3_inverse_transpose(linear), normal));
}

static dvec3 face_normal_at(const thumbnail_canvas *canvas, const thumbnail_pixel *pixel) {
    return in_picture(canvas, pixel, lit_face_normal(pixel->placed->part, pixel->triangle));
}

/* `tint` is how much of `color` it has, and the rest is grey. */
static void paint(image *large, int index, double shade, uint32_t color, double tint) {
    uint8_t *out = (uint8_t *)large->data + 4 * (size_t)index;
    for (int c = 0; c < 3; c++)
        out[c] = (uint8_t)(fmin(fmax(shade, 0), 1) * (GREY + tint * ((double)(color >> (24 - 8 * c) & 255) - GREY)));
    out[3] = 255;
}

/* Many small triangles make a patch that shows by itself. */
static void paint_dots(const thumbnail_canvas *canvas, image *large, uint32_t color) {
    size_t covered = 0, pixel_count = (size_t)canvas->side * (size_t)canvas->side;
    for (size_t i = 0; i < pixel_count; i++)
        covered += canvas->pixels[i].marked_behind;
    if (canvas->dots.count > MOST_DOTS && 200 * covered > pixel_count)
        return;
    for (size_t i = 0; i < canvas->dots.count; i += 1 + canvas->dots.count / (10 * MOST_DOTS)) {
        const dvec3 at = canvas->dots.items[i];
        for (int y = (int)fmin(fmax(at.y - DOT_RADIUS, 0), canvas->side); y < fmin(at.y + DOT_RADIUS, canvas->side);
             y++)
            for (int x = (int)fmin(fmax(at.x - DOT_RADIUS, 0), canvas->side); x < fmin(at.x + DOT_RADIUS, canvas->side);
                 x++)
                if (hypot(x - at.x, y - at.y) < DOT_RADIUS)
                    paint(large, y * canvas->side + x, 0.95, color, 1);
    }
}

image *thumbnail_marked(const placed_meshes *placed, const thumbnail_view *view, finding_set wanted, uint32_t color,
                        int side) {
    thumbnail_canvas canvas = draw(placed, view, wanted, side);
    image *large = image_create(canvas.side, canvas.side, 4, IMAGE_U8);
    for (int i = 0; i < canvas.side * canvas.side; i++) {
        const thumbnail_pixel *pixel = &canvas.pixels[i];
        if (!pixel->placed)
            continue;
        const dvec3 face = face_normal_at(&canvas, pixel), seen = dvec3_scale(face, face.z < 0 ? -1 : 1);
        paint(large, i, 0.42 + 0.25 * seen.z + 0.33 * fmax(dvec3_dot(seen, LIGHT), 0), color,
              pixel->marked          ? 1
              : pixel->marked_behind ? (view->cuts_away ? 0.5 : 0.22)
                                     : 0);
    }
    paint_dots(&canvas, large, color);
    return finish(&canvas, large);
}

image *thumbnail_lit(const placed_meshes *placed, const thumbnail_view *view, const lit_surface *surfaces, int side) {
    thumbnail_canvas canvas = draw(placed, view, 0, side);
    image *large = image_create(canvas.side, canvas.side, 4, IMAGE_U8);
    for (int i = 0; i < canvas.side * canvas.side; i++) {
        const thumbnail_pixel *pixel = &canvas.pixels[i];
        if (!pixel->placed)
            continue;
        const double weights[3] = {pixel->weights[0], pixel->weights[1], 1 - pixel->weights[0] - pixel->weights[1]};
        const dvec3 normal =
            in_picture(&canvas, pixel, lit_normal(&surfaces[pixel->placed->index], pixel->triangle, weights));
        const double side_seen = face_normal_at(&canvas, pixel).z < 0 ? -1 : 1;
        paint(large, i, 0.15 + 0.85 * fmax(side_seen * dvec3_dot(normal, LIGHT), 0), 0, 0);
    }
    return finish(&canvas, large);
}
