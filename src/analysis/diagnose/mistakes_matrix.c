/* Mistakes on the way from object space to the space where the normal is used. */
#include "analysis/diagnose/mistake.h"

enum { Y_WITH_Z, Y_UP_TO_Z_UP, Z_UP_TO_Y_UP, X_WITH_Y, X_WITH_Z };

static dvec3 swapped(dvec3 n, int form) {
    const dvec3 forms[] = {{n.x, n.z, n.y}, {n.x, -n.z, n.y}, {n.x, n.z, -n.y}, {n.y, n.x, n.z}, {n.z, n.y, n.x}};
    return forms[form];
}

static void object_axes_swapped(picked_samples *picked, const mistake_instance *how, size_t index,
                                prediction *predicted) {
    (void)index;
    predicted->object = swapped(predicted->object, how->form);
    predicted->world = dmat3_apply(picked->normal_matrix, predicted->object);
}

static void world_axes_swapped(picked_samples *picked, const mistake_instance *how, size_t index,
                               prediction *predicted) {
    (void)picked, (void)index;
    predicted->world = swapped(predicted->world, how->form);
}

static void world_matrix(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)how, (void)index;
    predicted->world = dmat3_apply(picked->model.linear, predicted->object);
}

static void untransformed(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)picked, (void)how, (void)index;
    predicted->world = predicted->object;
}

enum { BY_MODEL = 1, BY_VIEW = 2, NOT_NORMALISED = 4 };

static void translated(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    double length = how->form & NOT_NORMALISED ? dvec3_dot(predicted->object, picked->items[index].base.n)
                                               : dvec3_length(predicted->object);
    dvec3 n = dvec3_scale(predicted->object, 1 / length);
    predicted->world = how->form & BY_MODEL ? affine_apply(picked->model, n) : dmat3_apply(picked->normal_matrix, n);
    if (how->form & BY_VIEW)
        predicted->world =
            dvec3_add(predicted->world, dmat3_apply_transposed(picked->view.linear, picked->view.offset));
}

static bool translates(const picked_samples *picked, int form) {
    return form & BY_VIEW || (form & BY_MODEL && dvec3_length(picked->model.offset) > 0);
}

enum { GIVEN_IN_WORLD, GIVEN_IN_VIEW };

static void wrong_space(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)index;
    predicted->world =
        dmat3_apply(picked->judged_to_world,
                    how->form == GIVEN_IN_VIEW ? dmat3_apply(picked->view.linear, predicted->world) : predicted->world);
}

static void viewed_twice(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)how, (void)index;
    predicted->world = dmat3_apply(picked->view.linear, predicted->world);
}

static void inverted(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)picked, (void)how, (void)index;
    predicted->world = dvec3_scale(predicted->world, -1);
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
