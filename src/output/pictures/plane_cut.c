/* A triangle with corners on both sides of the plane gives one segment. It runs from the edge on which the triangle's
 * winding passes to the plane's front, to the edge on which it passes back, so the segments of neighbouring triangles
 * follow one another. They are joined by where their ends lie, and not by vertex numbers, which differ across a seam.
 */
#include "output/pictures/plane_cut.h"

#include <stdlib.h>

/* Ends within this share of the scene's radius are one point: far above fp32 rounding, and far below a pixel. */
#define SAME_POINT 1e-5

typedef struct {
    cut_segment segment;
    double key; /* of its start */
    bool has_previous, is_taken;
} loose_segment;

typedef struct {
    const cutting_plane *plane;
    double slack; /* the distance within which two ends are one point */
    LIST(loose_segment) loose;
} cutter;

dvec2 plane_project(const cutting_plane *plane, dvec3 vector) {
    return (dvec2){dvec3_dot(vector, plane->right), dvec3_dot(vector, plane->up)};
}

dvec2 plane_locate(const cutting_plane *plane, dvec3 position) {
    return plane_project(plane, dvec3_sub(position, plane->point));
}

static dvec3 blend(dvec3 a, dvec3 b, double share) { return dvec3_add_scaled(a, dvec3_sub(b, a), share); }

cut_point cut_segment_at(const cut_segment *segment, double share) {
    const cut_point *a = &segment->from, *b = &segment->to;
    return (cut_point){blend(a->position, b->position, share), blend(a->at_rest, b->at_rest, share),
                       blend(a->weights, b->weights, share)};
}

/* A distance along a slanted line, so that the points of a level or an upright cut do not all share one key. */
static double key_of(const cutter *c, dvec3 position) {
    dvec2 place = plane_locate(c->plane, position);
    return 0.8 * place.x + 0.6 * place.y;
}

/* Keeps the part of the segment that lies within the plane's width, unless that is only a point. */
static void add_segment(cutter *c, cut_segment whole) {
    cut_segment kept = whole;
    if (c->plane->width > 0) {
        const double half = c->plane->width / 2;
        const double from = plane_locate(c->plane, whole.from.position).x;
        const double to = plane_locate(c->plane, whole.to.position).x;
        if (fmin(from, to) > half || fmax(from, to) < -half)
            return;
        if (fabs(from) > half)
            kept.from = cut_segment_at(&whole, (copysign(half, from) - from) / (to - from));
        if (fabs(to) > half)
            kept.to = cut_segment_at(&whole, (copysign(half, to) - from) / (to - from));
    }
    if (dvec3_distance(kept.from.position, kept.to.position) > c->slack / 4)
        LIST_ADD(c->loose, (loose_segment){.segment = kept, .key = key_of(c, kept.from.position)});
}

static void cut_triangles(cutter *c, const evaluated_frame *frame, const evaluated_draw *evaluated) {
    const mesh *geometry = evaluated->draw->base->mesh;
    const affine to_world = draw_position_to_world(evaluated->draw, &frame->camera);
    const vec4_array *positions = evaluated_draw_positions(evaluated);
    const dvec3 normal = dvec3_cross(c->plane->right, c->plane->up);
    for (uint32_t triangle = 0; triangle < geometry->triangle_count; triangle++) {
        cut_point corners[3];
        double heights[3];
        for (size_t k = 0; k < 3; k++) {
            const uint32_t vertex = geometry->indices[3 * (size_t)triangle + k];
            corners[k] =
                (cut_point){affine_apply(to_world, dvec3_load(positions[vertex])),
                            affine_apply(evaluated->draw->transform, dvec3_load(geometry->vertices[vertex].position)),
                            {k == 0, k == 1, k == 2}};
            heights[k] = dvec3_dot(dvec3_sub(corners[k].position, c->plane->point), normal);
            /* Planes often go through a row of vertices, which rounding must not scatter to both sides. */
            if (fabs(heights[k]) < c->slack / 4)
                heights[k] = 0;
        }
        if (!isfinite(heights[0] + heights[1] + heights[2]))
            continue;
        cut_segment segment = {.triangle = triangle};
        bool is_cut = false;
        for (size_t k = 0; k < 3; k++) {
            const size_t next = (k + 1) % 3;
            if ((heights[k] < 0) == (heights[next] < 0))
                continue;
            const cut_segment edge = {triangle, corners[k], corners[next]};
            const cut_point crossing = cut_segment_at(&edge, heights[k] / (heights[k] - heights[next]));
            if (heights[k] < 0)
                segment.from = crossing;
            else
                segment.to = crossing;
            is_cut = true;
        }
        if (is_cut)
            add_segment(c, segment);
    }
}

static int by_key(const void *left, const void *right) {
    const loose_segment *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->segment.triangle > b->segment.triangle) - (a->segment.triangle < b->segment.triangle);
}

/* The segment not yet taken whose start is nearest to the end of `last`, if one starts there. */
static loose_segment *find_next(const cutter *c, const loose_segment *last) {
    const dvec3 end = last->segment.to.position;
    const double key = key_of(c, end);
    size_t low = 0, high = c->loose.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (c->loose.items[middle].key < key - c->slack)
            low = middle + 1;
        else
            high = middle;
    }
    loose_segment *nearest = NULL;
    double least = c->slack;
    for (size_t i = low; i < c->loose.count && c->loose.items[i].key <= key + c->slack; i++) {
        loose_segment *each = &c->loose.items[i];
        const double distance = dvec3_distance(each->segment.from.position, end);
        if (each != last && !each->is_taken && distance < least) {
            nearest = each;
            least = distance;
        }
    }
    return nearest;
}

static cut_path follow(const cutter *c, const evaluated_draw *evaluated, loose_segment *first) {
    cut_path path = {.evaluated = evaluated};
    for (loose_segment *each = first; each; each = find_next(c, each)) {
        each->is_taken = true;
        LIST_ADD(path.segments, each->segment);
        path.is_closed = path.segments.count > 2 &&
                         dvec3_distance(first->segment.from.position, each->segment.to.position) < c->slack;
    }
    return path;
}

/* Open paths are followed from their starts. What is then left is loops, which may start anywhere. */
static void join_segments(cutter *c, const evaluated_draw *evaluated, cut_paths *paths) {
    qsort(c->loose.items, c->loose.count, sizeof *c->loose.items, by_key);
    loose_segment *const end = c->loose.items + c->loose.count;
    for (const loose_segment *each = c->loose.items; each < end; each++) {
        loose_segment *next = find_next(c, each);
        if (next)
            next->has_previous = true;
    }
    for (loose_segment *each = c->loose.items; each < end; each++)
        if (!each->has_previous && !each->is_taken)
            LIST_ADD(*paths, follow(c, evaluated, each));
    for (loose_segment *each = c->loose.items; each < end; each++)
        if (!each->is_taken)
            LIST_ADD(*paths, follow(c, evaluated, each));
}

cut_paths plane_cut(const evaluated_frame *frame, const cutting_plane *plane) {
    cut_paths paths = {0};
    for (const evaluated_draw *evaluated = frame->draws; evaluated < frame->draws + frame->draw_count; evaluated++) {
        cutter c = {.plane = plane, .slack = SAME_POINT * frame->bounds.radius};
        cut_triangles(&c, frame, evaluated);
        if (c.loose.count)
            join_segments(&c, evaluated, &paths);
        free(c.loose.items);
    }
    return paths;
}

void cut_paths_free(cut_paths *paths) {
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i].segments.items);
    free(paths->items);
}
