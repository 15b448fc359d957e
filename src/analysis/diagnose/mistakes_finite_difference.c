/* Finite differences, in each of the ways that shaders place their neighbours. */
#include <stdlib.h>

#include "analysis/diagnose/mistake.h"

typedef enum {
    IN_TANGENT_PLANE,
    IN_PLANE_FROM_X,   /* the tangent is the X axis, straightened against the normal */
    IN_PLANE_BY_SWAPS, /* the tangent is the normal with two components swapped */
    IN_WORLD,
    ON_SURFACE,
    IN_UV,
    IN_CELLS,
    PLACING_COUNT
} placing;

/* Bit 0 or 1 of a scheme turns the first or second difference backward. */
enum { CENTRAL = 4, SCHEME_COUNT };

/* Samples are evaluated this many at a time: a search looks at the first few far more often than at the rest. */
enum { GROUP = 32 };

typedef struct neighbours {
    placing where;
    bool frozen;
    double step;
    size_t first;
    dvec3 at[GROUP][2][2]; /* by axis, then ahead or behind */
} neighbours;

static dvec3 first_direction(const picked_samples *picked, placing where, const base_point *base) {
    dvec3 n = base->n;
    if (where == IN_PLANE_FROM_X)
        return dvec3_perpendicular(n);
    if (where == IN_PLANE_BY_SWAPS)
        return dvec3_normalize(fabs(n.x) > fabs(n.z) ? (dvec3){-n.y, n.x, 0} : (dvec3){0, -n.z, n.y});
    return where == IN_WORLD ? dvec3_normalize(dmat3_apply(picked->model.linear, base->t)) : base->t;
}

static base_point neighbour_of(const picked_samples *picked, placing where, const base_point *base, int axis,
                               double step) {
    const shape *of = picked->input->draw->base;
    if (where >= IN_UV) {
        double du = step / of->extent, dv = where == IN_UV ? du : du * of->spec.segments[0] / of->spec.segments[1];
        return of->type->at_uv(&of->spec, (dvec2){base->uv.x + (axis ? 0 : du), base->uv.y + (axis ? dv : 0)});
    }
    dvec3 n = where == IN_WORLD ? dvec3_normalize(dmat3_apply(picked->normal_matrix, base->n)) : base->n;
    dvec3 way = axis ? dvec3_cross(n, first_direction(picked, where, base)) : first_direction(picked, where, base);
    if (where == IN_WORLD) {
        double mirror = axis && dmat3_determinant(picked->model.linear) < 0 ? -1 : 1;
        way = dvec3_scale(dmat3_apply_transposed(picked->normal_matrix, way), mirror);
    }
    base_point point = shape_nearby_point(of, base, step * dvec3_dot(way, base->t), step * dvec3_dot(way, base->b));
    return where == ON_SURFACE ? of->type->at_position(&of->spec, point.p, base->uv) : point;
}

static dvec3 detailed_position(const surface_point *point) {
    return point->height != 0 ? dvec3_add_scaled(point->q, surface_point_normal(point), point->height) : point->q;
}

static void evaluate(const picked_samples *picked, neighbours *near) {
    enum { POINTS = 4 * GROUP };
    base_point points[POINTS];
    surface_point found[POINTS];
    for (size_t i = 0; i < POINTS; i++) {
        const base_point *centre = &picked->items[near->first + i / 4].base;
        points[i] = neighbour_of(picked, near->where, centre, (int)(i / 2 % 2), i % 2 ? -near->step : near->step);
        if (near->frozen)
            points[i].n = centre->n;
    }
    surface_evaluate_roughly(picked->input->surface, points, POINTS, picked->traits & AT_PIXELS, found);
    for (size_t i = 0; i < POINTS; i++)
        near->at[i / 4][i / 2 % 2][i % 2] = detailed_position(&found[i]);
}

static const neighbours *neighbours_for(picked_samples *picked, placing where, bool frozen, double step, size_t first) {
    for (size_t i = picked->neighbours.count; i--;) {
        const neighbours *known = picked->neighbours.items[i];
        if (known->step == step && known->where == where && known->frozen == frozen && known->first == first)
            return known;
    }
    neighbours *near = ARENA_NEW(&picked->pool, neighbours, 1);
    *near = (neighbours){where, frozen, step, .first = first};
    evaluate(picked, near);
    LIST_ADD(picked->neighbours, near); // NOLINT(bugprone-sizeof-expression)
    return near;
}

static void differences(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    const picked_sample *sample = &picked->items[index];
    const neighbours *near = neighbours_for(picked, (placing)(how->form / SCHEME_COUNT), predicted->frozen, how->value,
                                            index - index % GROUP);
    int scheme = how->form % SCHEME_COUNT;
    dvec3 centre = detailed_position(&sample->point), along[2];
    for (int axis = 0; axis < 2; axis++) {
        const dvec3 *at = near->at[index % GROUP][axis];
        bool backward = scheme >> axis & 1;
        along[axis] = dvec3_sub(backward ? centre : at[0], backward || scheme == CENTRAL ? at[1] : centre);
    }
    dvec3 normal = dvec3_normalize(dvec3_cross(along[0], along[1]));
    if (picked->traits & AT_PIXELS && picked->input->draw->detail.relief)
        predicted->detail = dmat3_apply_transposed(picked_sample_frame(sample, predicted->normal), normal);
    else
        predicted->normal = normal;
}

/* Leaves out the placings that would repeat another. */
static bool has_form(const picked_samples *picked, int form) {
    const shape *of = picked->input->draw->base;
    const dmat3 m = picked->model.linear;
    bool plane = of->spec.kind == SHAPE_PLANE;
    switch ((placing)(form / SCHEME_COUNT)) {
    case IN_PLANE_FROM_X:
    case IN_PLANE_BY_SWAPS: return !plane;
    case IN_WORLD:
        return picked->input->draw->bindings.position.space == SPACE_WORLD ||
               (picked->traits & HAS_OWN_SHADER &&
                fabs(dvec3_length(m.x) - 1) + fabs(dvec3_length(m.y) - 1) + fabs(dvec3_length(m.z) - 1) > 1e-3);
    case ON_SURFACE: return of->type->at_position;
    case IN_UV: return of->type->at_uv && !(plane && of->spec.size[0] == of->spec.size[1]);
    case IN_CELLS: return of->type->at_uv && of->columns != of->rows;
    default: return true;
    }
}

static void add_step(picked_samples *picked, const mistake_instance *how, cause *named, arena *pool) {
    placing where = (placing)(how->form / SCHEME_COUNT);
    const char *scheme = how->form % SCHEME_COUNT == CENTRAL ? "Central" : "One-sided";
    const char *unit = where == IN_WORLD ? " world units" : "";
    named->step = how->value;
    if (where >= IN_UV) {
        named->step /= picked->input->draw->base->extent;
        unit = " in u";
    }
    named->message =
        arena_format(pool, "%s differences with a step of about %.2g%s smooth the surface.", scheme, named->step, unit);
    if (picked->traits & HAS_MAP)
        named->fix = "A map smooths the relief in just this way: use a larger one, or a smaller step if the shader "
                     "takes differences.";
}

const mistake difference_mistakes[] = {{CAUSE_STEP_TOO_LARGE, PHASE_DIFFERENCES, HAS_FORMULA | MAY_TAKE_DIFFERENCES,
                                        differences, .form_count = PLACING_COUNT * SCHEME_COUNT, .fits = FITS_STEP,
                                        .has_form = has_form, .add_fields = add_step},
                                       {0}};
