/* The model is seen in a parallel projection, from whichever of sixteen directions faces most of the marked area. It is
 * drawn at twice the size into a depth buffer, with one shade for each face, and then shrunk. A pixel also remembers
 * whether any marked face covers it, so that a hidden fault shows through faintly. */
#include <stdlib.h>

#include "assets/audit/thumbnail.h"
#include "geometry/mesh/rasterizer.h"
#include "output/figure/tile.h"

enum { OVERSAMPLING = 2, DOT_RADIUS = 7, MOST_DOTS = 400 };

/* Bounds on the work, for models with very many instances or layers; the marked meshes are drawn first. */
#define MOST_TRIANGLES 8e6
#define MOST_PIXEL_TESTS 2e8

typedef struct {
    const model_mesh *part;
    const finding_set *marks; /* NULL when the mesh does not have the finding */
    affine transform;
} placed_mesh;

typedef LIST(placed_mesh) placed_list;

typedef struct {
    float depth, shade; /* shade is 0 where nothing is drawn */
    bool marked, marked_behind;
} thumbnail_pixel;

typedef struct {
    finding_set wanted;
    affine view; /* to pixels, with z towards the eye */
    int side;
    thumbnail_pixel *pixels;
    LIST(dvec3) dots;
    double pixel_tests;
} thumbnail_canvas;

static placed_list place(const model *asset, const mesh_marks *marks, finding_set wanted) {
    placed_list placed = {0};
    bool *drawn = NEW(bool, asset->mesh_count);
    double triangles = 0;
    for (int marked = 1; marked >= 0; marked--) {
        /* After the scene's instances come the marked meshes that it does not draw. */
        for (size_t i = 0; i < asset->instances.count + (marked ? asset->mesh_count : 0); i++) {
            bool in_scene = i < asset->instances.count;
            size_t index = in_scene ? asset->instances.items[i].mesh : i - asset->instances.count;
            bool has_finding = marks[index].mesh & wanted;
            if (has_finding != marked || (!in_scene && drawn[index]) || triangles > MOST_TRIANGLES)
                continue;
            drawn[index] = true;
            triangles += (double)asset->meshes[index].triangle_count + (double)asset->meshes[index].vertex_count / 4;
            LIST_ADD(placed, (placed_mesh){&asset->meshes[index], marked ? marks[index].triangles : NULL,
                                           in_scene ? asset->instances.items[i].transform : AFFINE_IDENTITY});
        }
    }
    free(drawn);
    return placed;
}

static dvec3 corner_of(const placed_mesh *placed, affine transform, size_t corner) {
    return affine_apply(transform, dvec3_load(placed->part->positions[placed->part->indices[corner]]));
}

static dvec3 middle_of(const placed_mesh *placed, size_t stride) {
    dvec3 sum = {0, 0, 0};
    double count = 0;
    for (size_t corner = 0; corner < 3 * placed->part->triangle_count; corner += stride, count++)
        sum = dvec3_add(sum, corner_of(placed, placed->transform, corner));
    return dvec3_scale(sum, 1 / count);
}

/* Of sixteen oblique views, the one that most marked area faces; the usual one wins when it is close. */
static dvec3 choose_eye(const placed_list *placed, finding_set wanted) {
    /* The winding of these says nothing of where they are seen from. */
    bool outward = wanted & (1u << FINDING_FACES_FLIPPED | 1u << FINDING_NORMALS_INVERTED);
    dvec3 eyes[16];
    double seen[16] = {0};
    for (int i = 0; i < 16; i++) {
        dvec3 eye = {i & 1 ? -0.5 : 0.5, i & 4 ? -0.45 : 0.45, i & 2 ? -1 : 1};
        eyes[i] = dvec3_normalize(i & 8 ? (dvec3){eye.z, eye.y, eye.x} : eye);
    }
    for (const placed_mesh *each = placed->items; each < placed->items + placed->count && each->marks; each++) {
        size_t stride = 1 + each->part->triangle_count / 20000;
        double sign = dmat3_determinant(each->transform.linear) < 0 ? -1 : 1;
        dvec3 middle = middle_of(each, stride);
        for (size_t t = 0, marked = 0; t < each->part->triangle_count; t++) {
            if (!(each->marks[t] & wanted) || marked++ % stride)
                continue;
            dvec3 a = corner_of(each, each->transform, 3 * t), b = corner_of(each, each->transform, 3 * t + 1);
            dvec3 across = dvec3_cross(dvec3_sub(b, a), dvec3_sub(corner_of(each, each->transform, 3 * t + 2), a));
            sign = !outward ? sign : dvec3_dot(across, dvec3_sub(a, middle)) < 0 ? -1 : 1;
            for (int i = 0; i < 16; i++)
                seen[i] += (double)stride * fmax(sign * dvec3_dot(across, eyes[i]), 0);
        }
    }
    int best = 0;
    for (int i = 1; i < 16; i++)
        if (seen[i] > 1.25 * seen[best])
            best = i;
    return eyes[best];
}

static affine frame(const placed_list *placed, dvec3 eye, int side) {
    dvec3 right = dvec3_normalize(dvec3_cross((dvec3){0, 1, 0}, eye));
    affine turn = {dmat3_transpose((dmat3){right, dvec3_cross(right, eye), eye}), {0, 0, 0}};
    dvec3 low = {INFINITY, INFINITY, INFINITY}, high = dvec3_scale(low, -1);
    for (size_t i = 0; i < placed->count; i++) {
        affine transform = affine_mul(turn, placed->items[i].transform);
        for (size_t v = 0; v < placed->items[i].part->vertex_count; v++) {
            dvec3 p = affine_apply(transform, dvec3_load(placed->items[i].part->positions[v]));
            if (dvec3_is_finite(p))
                low = dvec3_min(low, p);
            if (dvec3_is_finite(p))
                high = dvec3_max(high, p);
        }
    }
    double size = fmax(high.x - low.x, high.y - low.y), scale = size > 0 ? 0.92 * side / size : 1;
    return (affine){dmat3_scale(turn.linear, scale),
                    dvec3_add_scaled((dvec3){side / 2.0, side / 2.0, 0}, dvec3_add(low, high), -scale / 2)};
}

typedef struct {
    thumbnail_canvas *job;
    dvec3 depths; /* at its three corners */
    float shade;
    bool marked;
} shaded_face;

static void draw_pixel(void *context, int x, int y, dvec3 weights) {
    const shaded_face *face = context;
    thumbnail_pixel *pixel = &face->job->pixels[y * face->job->side + x];
    /* A small lead for marked faces settles ties with faces in the same place. */
    float depth = (float)(dvec3_dot(weights, face->depths) + (face->marked ? 0.1 : 0));
    bool behind = pixel->marked_behind || face->marked;
    if (pixel->shade == 0 || depth > pixel->depth)
        *pixel = (thumbnail_pixel){depth, face->shade, .marked = face->marked};
    pixel->marked_behind = behind;
}

static void draw_face(thumbnail_canvas *job, const dvec3 p[3], dvec3 across, bool marked) {
    /* The view has the pixels' centres at whole numbers. */
    const dvec2 corners[3] = {{p[0].x + 0.5, p[0].y + 0.5}, {p[1].x + 0.5, p[1].y + 0.5}, {p[2].x + 0.5, p[2].y + 0.5}};
    const pixel_box picture = pixel_box_of_size(job->side, job->side);
    double cost = rasterize_cost(corners, picture);
    if (cost == 0 || job->pixel_tests > MOST_PIXEL_TESTS)
        return;
    job->pixel_tests += cost;
    dvec3 normal = dvec3_normalize(dvec3_scale(across, across.z));
    float shade = (float)(0.42 + 0.25 * normal.z + 0.33 * fmax(dvec3_dot(normal, (dvec3){-0.48, -0.64, 0.6}), 0));
    rasterize_triangle(corners, picture, draw_pixel, &(shaded_face){job, {p[0].z, p[1].z, p[2].z}, shade, marked});
}

static void draw_mesh(thumbnail_canvas *job, const placed_mesh *placed) {
    affine transform = affine_mul(job->view, placed->transform);
    for (size_t t = 0; t < placed->part->triangle_count; t++) {
        dvec3 p[3];
        for (size_t c = 0; c < 3; c++)
            p[c] = corner_of(placed, transform, 3 * t + c);
        dvec3 across = dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0]));
        bool marked = placed->marks && placed->marks[t] & job->wanted;
        if (!dvec3_is_finite(across))
            continue;
        if (across.z != 0)
            draw_face(job, p, across, marked);
        if (marked && dvec3_length(across) < 4 * DOT_RADIUS * DOT_RADIUS)
            LIST_ADD(job->dots, dvec3_scale(dvec3_add(p[0], dvec3_add(p[1], p[2])), 1.0 / 3));
    }
}

/* Many small triangles make a patch that shows by itself. */
static void draw_dots(const thumbnail_canvas *job) {
    size_t covered = 0, pixel_count = (size_t)job->side * (size_t)job->side;
    for (size_t i = 0; i < pixel_count; i++)
        covered += job->pixels[i].marked_behind;
    if (job->dots.count > MOST_DOTS && 200 * covered > pixel_count)
        return;
    for (size_t i = 0; i < job->dots.count; i += 1 + job->dots.count / (10 * MOST_DOTS)) {
        dvec3 at = job->dots.items[i];
        for (int y = (int)fmax(at.y - DOT_RADIUS, 0); y < fmin(at.y + DOT_RADIUS, job->side); y++)
            for (int x = (int)fmax(at.x - DOT_RADIUS, 0); x < fmin(at.x + DOT_RADIUS, job->side); x++)
                if (hypot(x - at.x, y - at.y) < DOT_RADIUS)
                    job->pixels[y * job->side + x] = (thumbnail_pixel){.shade = 0.95f, .marked = true};
    }
}

static image *to_image(const thumbnail_canvas *job, uint32_t color) {
    image *large = image_create(job->side, job->side, 4, IMAGE_U8);
    uint8_t(*out)[4] = large->data;
    for (int i = 0; i < job->side * job->side; i++) {
        const thumbnail_pixel *pixel = &job->pixels[i];
        float tint = pixel->marked ? 1 : pixel->marked_behind ? 0.22f : 0;
        for (int c = 0; c < 3; c++)
            out[i][c] = (uint8_t)(pixel->shade * (225 + tint * ((float)(color >> (24 - 8 * c) & 255) - 225)));
        out[i][3] = pixel->shade > 0 ? 255 : 0;
    }
    image *picture = tile_shrink(large, OVERSAMPLING, false);
    image_destroy(large);
    return picture;
}

image *thumbnail_model(const model *asset, const mesh_marks *marks, finding_kind kind, uint32_t color, int side) {
    thumbnail_canvas job = {.wanted = 1u << kind, .side = OVERSAMPLING * side};
    placed_list placed = place(asset, marks, job.wanted);
    job.view = frame(&placed, choose_eye(&placed, job.wanted), job.side);
    job.pixels = NEW(thumbnail_pixel, (size_t)job.side * (size_t)job.side);
    for (size_t i = 0; i < placed.count; i++)
        draw_mesh(&job, &placed.items[i]);
    draw_dots(&job);
    image *picture = to_image(&job, color);
    free(job.dots.items);
    free(job.pixels);
    free(placed.items);
    return picture;
}
