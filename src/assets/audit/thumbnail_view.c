#include "assets/audit/thumbnail_view.h"

#include <stdlib.h>

/* A bound on the work, for models with very many instances. */
#define MOST_TRIANGLES 8e6

/* A view from below is taken only if it shows this many times as much: few models are known by their undersides. */
#define FROM_BELOW_HANDICAP 4.0

/* A fault that covers less of the whole picture than this gets a close-up, which is this many times as wide as it is.
 */
#define PLAIN_TO_SEE_SHARE 0.01
#define CLOSE_UP_MARGIN 2.0

/* It takes in the marked triangles that are within this many edges of the largest. */
#define NEAR_EDGES 3.0

/* The least and the greatest width of a close-up, as shares of the whole. */
#define NARROWEST_CLOSE_UP 0.002
#define WIDEST_CLOSE_UP 0.35

placed_meshes thumbnail_place(const model *asset, const mesh_marks *marks, finding_set wanted) {
    placed_meshes placed = {0};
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
            LIST_ADD(placed, (placed_mesh){&asset->meshes[index], index, marked ? marks[index].triangles : NULL,
                                           in_scene ? asset->instances.items[i].transform : AFFINE_IDENTITY});
        }
    }
    free(drawn);
    return placed;
}

static dvec3 middle_of(const placed_mesh *placed, size_t stride) {
    dvec3 sum = {0, 0, 0};
    double count = 0;
    for (size_t corner = 0; corner < 3 * placed->part->triangle_count; corner += stride, count++)
        sum = dvec3_add(sum, placed_corner(placed, placed->transform, corner));
    return dvec3_scale(sum, 1 / count);
}

typedef struct {
    dvec3 middle;
    dvec3 across; /* twice its area, along the side that it is seen from */
    double longest_edge;
} marked_face;

typedef LIST(marked_face) marked_faces;

/* Of a large mesh only some, each of which stands for those that are left out. */
static marked_faces list_marked(const placed_meshes *placed, finding_set wanted) {
    enum { MOST_OF_A_MESH = 20000 };
    /* The winding of these says nothing of where they are seen from. */
    const bool outward = wanted & (1u << FINDING_FACES_FLIPPED | 1u << FINDING_NORMALS_INVERTED);
    marked_faces faces = {0};
    for (const placed_mesh *each = placed->items; each < placed->items + placed->count && each->marks; each++) {
        size_t count = 0;
        for (size_t t = 0; t < each->part->triangle_count; t++)
            count += (each->marks[t] & wanted) != 0;
        const size_t stride = 1 + count / MOST_OF_A_MESH;
        const dvec3 middle = middle_of(each, 1 + each->part->triangle_count / MOST_OF_A_MESH);
        for (size_t t = 0, marked = 0; t < each->part->triangle_count; t++) {
            if (!(each->marks[t] & wanted) || marked++ % stride)
                continue;
            dvec3 p[3];
            for (size_t c = 0; c < 3; c++)
                p[c] = placed_corner(each, each->transform, 3 * t + c);
            const dvec3 across = dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0]));
            const double side =
                outward ? dvec3_dot(across, dvec3_sub(p[0], middle)) : dmat3_determinant(each->transform.linear);
            if (dvec3_is_finite(across))
                LIST_ADD(faces, (marked_face){dvec3_scale(dvec3_add(p[0], dvec3_add(p[1], p[2])), 1.0 / 3),
                                              dvec3_scale(across, copysign((double)stride, side)),
                                              fmax(dvec3_distance(p[0], p[1]), dvec3_distance(p[0], p[2]))});
        }
    }
    return faces;
}

static double area_facing(const marked_faces *faces, dvec3 eye) {
    double area = 0;
    for (size_t i = 0; i < faces->count; i++)
        area += fmax(dvec3_dot(faces->items[i].across, eye), 0) / 2;
    return area;
}

/* Of sixteen oblique views, the one that most marked area faces; the usual one wins when it is close. */
static dvec3 choose_eye(const marked_faces *faces) {
    dvec3 best = {0, 0, 1};
    double most = -1;
    for (int i = 0; i < 16; i++) {
        const dvec3 front = {i & 1 ? -0.5 : 0.5, i & 8 ? -0.45 : 0.45, i & 2 ? -1 : 1};
        const dvec3 eye = dvec3_normalize(i & 4 ? (dvec3){front.z, front.y, front.x} : front);
        const double seen = area_facing(faces, eye) / (eye.y < 0 ? FROM_BELOW_HANDICAP : 1);
        if (seen > 1.25 * most) {
            best = eye;
            most = seen;
        }
    }
    return best;
}

/* Its columns are the picture's right, its down and the eye. */
static dmat3 axes_of(dvec3 eye) {
    const dvec3 right = dvec3_normalize(dvec3_cross((dvec3){0, 1, 0}, eye));
    return (dmat3){right, dvec3_cross(right, eye), eye};
}

thumbnail_view thumbnail_view_whole(const placed_meshes *placed, finding_set wanted) {
    marked_faces faces = list_marked(placed, wanted);
    const dmat3 axes = axes_of(choose_eye(&faces));
    free(faces.items);
    dvec3 low = {INFINITY, INFINITY, INFINITY}, high = dvec3_scale(low, -1);
    for (size_t i = 0; i < placed->count; i++) {
        const affine transform = affine_mul((affine){dmat3_transpose(axes), {0, 0, 0}}, placed->items[i].transform);
        for (size_t v = 0; v < placed->items[i].part->vertex_count; v++) {
            const dvec3 p = affine_apply(transform, dvec3_load(placed->items[i].part->positions[v]));
            if (dvec3_is_finite(p)) {
                low = dvec3_min(low, p);
                high = dvec3_max(high, p);
            }
        }
    }
    const double size = fmax(high.x - low.x, high.y - low.y);
    return (thumbnail_view){axes.z, dmat3_apply(axes, dvec3_scale(dvec3_add(low, high), 0.5)),
                            .size = size > 0 ? size / 0.92 : 1};
}

static thumbnail_view view_of_largest(marked_faces *faces, double whole_size) {
    marked_face largest = faces->items[0];
    for (size_t i = 1; i < faces->count; i++)
        if (dvec3_length(faces->items[i].across) > dvec3_length(largest.across))
            largest = faces->items[i];
    double reach = largest.longest_edge;
    size_t near = 0;
    for (size_t i = 0; i < faces->count; i++) {
        const double distance = dvec3_distance(faces->items[i].middle, largest.middle);
        if (distance > NEAR_EDGES * largest.longest_edge ||
            2 * distance * CLOSE_UP_MARGIN > WIDEST_CLOSE_UP * whole_size)
            continue;
        reach = fmax(reach, distance);
        faces->items[near++] = faces->items[i];
    }
    faces->count = near;
    const double size =
        fmin(fmax(2 * reach * CLOSE_UP_MARGIN, NARROWEST_CLOSE_UP * whole_size), WIDEST_CLOSE_UP * whole_size);
    return (thumbnail_view){choose_eye(faces), largest.middle, size, .cuts_away = true};
}

thumbnail_view thumbnail_view_close_up(const placed_meshes *placed, finding_set wanted, const thumbnail_view *whole) {
    marked_faces faces = list_marked(placed, wanted);
    const bool is_small =
        faces.count && area_facing(&faces, whole->eye) < PLAIN_TO_SEE_SHARE * whole->size * whole->size;
    const thumbnail_view view = is_small ? view_of_largest(&faces, whole->size) : (thumbnail_view){0};
    free(faces.items);
    return view;
}

affine thumbnail_view_to_pixels(const thumbnail_view *view, int side) {
    const dmat3 linear = dmat3_scale(dmat3_transpose(axes_of(view->eye)), side / view->size);
    return (affine){linear, dvec3_sub((dvec3){side / 2.0, side / 2.0, 0}, dmat3_apply(linear, view->centre))};
}
