/* Mistakes on the way from object space to the space where the normal is used. */
#include "diagnose/mistake.h"

enum { Y_WITH_Z, Y_UP_TO_Z_UP, Z_UP_TO_Y_UP, X_WITH_Y, X_WITH_Z };

static dvec3 swapped(dvec3 n, int form) {
    const dvec3 forms[] = {{n.x, n.z, n.y}, {n.x, -n.z, n.y}, {n.x, n.z, -n.y}, {n.y, n.x, n.z}, {n.z, n.y, n.x}};
    return forms[form];
}

static void object_axes_swapped(inquiry *q, const slip *how, size_t index, guess *g) {
    (void)index;
    g->object = swapped(g->object, how->form);
    g->world = dmat3_apply(q->normal_matrix, g->object);
}

static void world_axes_swapped(inquiry *q, const slip *how, size_t index, guess *g) {
    (void)q, (void)index;
    g->world = swapped(g->world, how->form);
}

static void world_matrix(inquiry *q, const slip *how, size_t index, guess *g) {
    (void)how, (void)index;
    g->world = dmat3_apply(q->model.linear, g->object);
}

static void untransformed(inquiry *q, const slip *how, size_t index, guess *g) {
    (void)q, (void)how, (void)index;
    g->world = g->object;
}

enum { BY_MODEL = 1, BY_VIEW = 2, NOT_NORMALISED = 4 };

static void translated(inquiry *q, const slip *how, size_t index, guess *g) {
    double length =
        how->form & NOT_NORMALISED ? dvec3_dot(g->object, q->witnesses[index].base.n) : dvec3_length(g->object);
    dvec3 n = dvec3_scale(g->object, 1 / length);
    g->world = how->form & BY_MODEL ? affine_apply(q->model, n) : dmat3_apply(q->normal_matrix, n);
    if (how->form & BY_VIEW)
        g->world = dvec3_add(g->world, dmat3_apply_transposed(q->view.linear, q->view.offset));
}

static bool translates(const inquiry *q, int form) {
    return form & BY_VIEW || (form & BY_MODEL && dvec3_length(q->model.offset) > 0);
}

enum { GIVEN_IN_WORLD, GIVEN_IN_VIEW };

static void wrong_space(inquiry *q, const slip *how, size_t index, guess *g) {
    (void)index;
    g->world =
        dmat3_apply(q->judged_to_world, how->form == GIVEN_IN_VIEW ? dmat3_apply(q->view.linear, g->world) : g->world);
}

static void viewed_twice(inquiry *q, const slip *how, size_t index, guess *g) {
    (void)how, (void)index;
    g->world = dmat3_apply(q->view.linear, g->world);
}

static void inverted(inquiry *q, const slip *how, size_t index, guess *g) {
    (void)q, (void)how, (void)index;
    g->world = dvec3_scale(g->world, -1);
}

const mistake matrix_mistakes[] = {
    {CAUSE_INVERTED, PHASE_SIDE, 0, .make = inverted},
    {CAUSE_WORLD_MATRIX, PHASE_MATRIX, 0, .make = world_matrix},
    {CAUSE_UNTRANSFORMED, PHASE_MATRIX, 0, .make = untransformed},
    {CAUSE_TRANSLATED, PHASE_MATRIX, HAS_OWN_SHADER, translated, .form_count = 2 * NOT_NORMALISED,
     .has_form = translates},
    {CAUSE_WRONG_SPACE, PHASE_SPACE, HAS_OWN_SHADER, wrong_space, GIVEN_IN_WORLD,
     .message = "The normals are in world space, which is not the space they are read in."},
    {CAUSE_WRONG_SPACE, PHASE_SPACE, HAS_OWN_SHADER, wrong_space, GIVEN_IN_VIEW,
     .message = "The normals are in view space, which is not the space they are read in."},
    {CAUSE_WRONG_SPACE, PHASE_SPACE, HAS_OWN_SHADER, viewed_twice,
     .message = "The view matrix is applied to the normals once too often.", .yields = true},
    {CAUSE_AXES_SWAPPED, PHASE_AXES, 0, object_axes_swapped, Y_WITH_Z, 3, .message = "Y and Z are exchanged."},
    {CAUSE_AXES_SWAPPED, PHASE_AXES, 0, object_axes_swapped, X_WITH_Y, .message = "X and Y are exchanged."},
    {CAUSE_AXES_SWAPPED, PHASE_AXES, 0, object_axes_swapped, X_WITH_Z, .message = "X and Z are exchanged."},
    {CAUSE_AXES_SWAPPED, PHASE_SPACE, 0, world_axes_swapped, Y_WITH_Z, 3,
     .message = "The world's Y and Z are exchanged.", .yields = true},
    {0}};
