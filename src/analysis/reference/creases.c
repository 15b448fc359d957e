/* From a point's derivatives to its normal: finding creases, tears and singular points.
 *
 * Grid vertices land exactly on the kinks of floors and branches, where a derivative belongs to one side, or to
 * neither: max(x, 0) + min(x, 0) gets twice its slope. So a doubtful point is looked at from four sides. The fp32 twin,
 * which takes the decisions, steps clearly off the kink, while the fp64 values barely move; if the sides then disagree,
 * that is the kink and not curvature. */
#include <stdlib.h>

#include "analysis/reference/private.h"

enum { SIDES = 4 };

/* Skew, so that none runs along a kink that follows an axis or a diagonal. */
static const dvec2 directions[SIDES] = {{0.9, 0.37}, {-0.37, 0.9}, {-0.9, -0.37}, {0.37, -0.9}};

typedef struct {
    double value_step, decider_step; /* in object units */
    double crease_degrees, tear_length;
} side_limits;

static side_limits side_limits_at(const surface *s, const base_point *point) {
    double scale = s->scale, decider_step = SIDE_DECISION_STEP * scale;
    if (point->pole)
        return (side_limits){POLE_STEP * scale, POLE_STEP * scale, COARSE_CREASE_DEGREES, COARSE_TEAR_LENGTH * scale};
    if (s->facts.on_gl) /* fp32 has to move as a whole */
        return (side_limits){decider_step, decider_step, COARSE_CREASE_DEGREES, COARSE_TEAR_LENGTH * scale};
    return (side_limits){SIDE_VALUE_STEP * scale, decider_step, CREASE_DEGREES, surface_tear_length(s)};
}

static bool is_off_the_edge(const shape *base, const base_point *point) {
    return base->spec.kind == SHAPE_PLANE && (point->uv.x < 0 || point->uv.x > 1 || point->uv.y < 0 || point->uv.y > 1);
}

static bool is_regular(const surface_point *point) {
    double area = dvec3_length(dvec3_cross(point->along[0], point->along[1]));
    double stretch = dvec3_dot(point->along[0], point->along[0]) + dvec3_dot(point->along[1], point->along[1]);
    return area > SINGULAR_THINNESS * stretch && area > SINGULAR_AREA &&
           isfinite(stretch + point->slope[0] + point->slope[1]) && dvec3_is_finite(point->q) &&
           isfinite(point->height);
}

/* The side's derivatives along the centre's t and b, and the position that they lead back to. */
static surface_point seen_from(const base_point *centre, const base_point *side, const surface_point *found) {
    surface_point seen = *found;
    dvec3 back = dvec3_sub(centre->p, side->p);
    const dvec3 ways[3] = {centre->t, centre->b, back};
    for (int k = 0; k < 3; k++) {
        double t = dvec3_dot(ways[k], side->t), b = dvec3_dot(ways[k], side->b);
        dvec3 along = dvec3_add_scaled(dvec3_scale(found->along[0], t), found->along[1], b);
        double slope = found->slope[0] * t + found->slope[1] * b;
        *(k < 2 ? &seen.along[k] : &seen.q) = k < 2 ? along : dvec3_add(found->q, along);
        *(k < 2 ? &seen.slope[k] : &seen.height) = k < 2 ? slope : found->height + slope;
    }
    return seen;
}

static dvec3 normal_with_slopes(const surface_point *point) {
    dvec3 n = surface_point_normal(point);
    return dvec3_cross(dvec3_add_scaled(point->along[0], n, point->slope[0]),
                       dvec3_add_scaled(point->along[1], n, point->slope[1]));
}

static void compare_sides(const surface *s, const base_point *centre, const base_point *sides,
                          const base_point *deciders, const surface_point *found, surface_point *point,
                          crease_sides *normals) {
    side_limits near = side_limits_at(s, centre);
    surface_point seen[SIDES], mean = {0};
    int count = 0;
    for (int k = 0; k < SIDES; k++)
        if (!is_off_the_edge(s->draw->base, &deciders[k]))
            seen[count++] = seen_from(centre, &sides[k], &found[k]);
    for (int k = 0; normals && k < count; k++)
        normals->normals[normals->count++] =
            dvec3_scale(dvec3_normalize(dmat3_apply(s->normal_matrix, surface_point_normal(&seen[k]))),
                        draw_instance_side(s->draw, centre->vertex));
    bool singular = !count, tear = false, crease = false;
    for (int k = 0; k < count; k++) {
        singular |= !is_regular(&seen[k]);
        tear |= dvec3_distance(seen[k].q, point->q) + fabs(seen[k].height - point->height) > near.tear_length;
        for (int other = 0; other < k; other++)
            crease |= dvec3_angle(normal_with_slopes(&seen[k]), normal_with_slopes(&seen[other])) > near.crease_degrees;
        for (int axis = 0; axis < 2; axis++) {
            mean.along[axis] = dvec3_add_scaled(mean.along[axis], seen[k].along[axis], 1.0 / count);
            mean.slope[axis] += seen[k].slope[axis] / count;
        }
    }
    point->excluded = singular ? EXCLUDED_SINGULAR : tear ? EXCLUDED_TEAR : crease ? EXCLUDED_CREASE : EXCLUDED_NOT;
    for (int axis = 0; axis < 2 && !singular; axis++) {
        point->along[axis] = mean.along[axis];
        point->slope[axis] = mean.slope[axis];
    }
}

/* `normals` may be NULL. */
static void look_from_sides(surface_evaluator *p, const base_point *points, size_t count, bool with_relief,
                            surface_point *out, crease_sides *normals) {
    const shape *base = p->surface->draw->base;
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += out[i].doubtful ? SIDES : 0;
    if (!total)
        return;
    base_point *sides = NEW(base_point, 2 * total), *deciders = sides + total;
    surface_point *found = NEW(surface_point, total);
    for (size_t i = 0, next = 0; i < count; i++) {
        for (int k = 0; k < SIDES && out[i].doubtful; k++, next++) {
            side_limits near = side_limits_at(p->surface, &points[i]);
            dvec2 way = directions[k];
            sides[next] = shape_nearby_point(base, &points[i], near.value_step * way.x, near.value_step * way.y);
            deciders[next] = shape_nearby_point(base, &points[i], near.decider_step * way.x, near.decider_step * way.y);
        }
    }
    surface_evaluator_run(p, sides, deciders, total, with_relief, found);
    for (size_t i = 0, next = 0; i < count; next += out[i++].doubtful ? SIDES : 0)
        if (out[i].doubtful)
            compare_sides(p->surface, &points[i], sides + next, deciders + next, found + next, &out[i],
                          normals ? &normals[i] : NULL);
    free(sides);
    free(found);
}

void surface_evaluator_find_normals(surface_evaluator *p, const base_point *points, size_t count, bool with_relief,
                                    surface_point *out) {
    surface_evaluator_run(p, points, points, count, with_relief, out);
    look_from_sides(p, points, count, with_relief, out, NULL);
    for (size_t i = 0; i < count; i++) {
        out[i].detailed = surface_point_normal(&out[i]);
        if (!out[i].excluded && !is_regular(&out[i]))
            out[i].excluded = EXCLUDED_SINGULAR;
    }
    if (with_relief && p->relief)
        relief_add(p, points, count, out);
}

void surface_evaluate(surface *s, const base_point *points, size_t count, bool with_relief, surface_point *out) {
    surface_evaluator p = surface_evaluator_open(s);
    surface_evaluator_find_normals(&p, points, count, with_relief, out);
    surface_evaluator_close(&p);
}

void surface_find_sides(surface *s, const uint32_t *vertices, size_t count, crease_sides *out) {
    surface_evaluator p = surface_evaluator_open(s);
    base_point points[LANES];
    surface_point found[LANES];
    for (size_t first = 0; first < count; first += LANES) {
        size_t batch = count - first < LANES ? count - first : LANES;
        for (size_t i = 0; i < batch; i++) {
            points[i] = shape_vertex_point(s->draw->base, vertices[first + i]);
            out[first + i].count = 0;
        }
        surface_evaluator_run(&p, points, points, batch, false, found);
        look_from_sides(&p, points, batch, false, found, out + first);
    }
    surface_evaluator_close(&p);
}
