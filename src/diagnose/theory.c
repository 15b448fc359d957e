#include "diagnose/theory.h"

#include <stdlib.h>

#include "measure/pick.h"
#include "thresholds/diagnose.h"

enum { FITTED_WITNESSES = 32, REFINEMENTS = 14 };

static dvec3 predict(inquiry *q, const theory *t, size_t index) {
    const witness *w = &q->witnesses[index];
    guess g = {.normal = surface_point_normal(&w->point), .detail = w->detail};
    const slip *next = t->slips, *end = t->slips + t->count;
    for (; next < end && next->kind->when < PHASE_AXES; next++)
        next->kind->make(q, next, index, &g);
    if (q->traits & IS_PICTURE) {
        g.world = g.detail;
    } else if (q->traits & HAS_DETAIL) {
        g.frame = witness_frame(w, dvec3_normalize(g.normal));
        g.object = dmat3_apply(g.frame, g.detail);
        g.world = dmat3_apply(inquiry_carry(q, w, g.frame), g.detail);
    } else {
        g.object = g.normal;
        g.world = dmat3_apply(q->normal_matrix, g.normal);
    }
    for (; next < end; next++)
        next->kind->make(q, next, index, &g);
    return g.world;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double theory_residual(inquiry *q, const theory *t, size_t count) {
    double angles[MOST_WITNESSES], sum = 0;
    for (size_t i = 0; i < count; i++) {
        dvec3 predicted = predict(q, t, i);
        angles[i] = dvec3_dot(predicted, predicted) > 0 ? fmin(dvec3_angle(predicted, q->witnesses[i].got), 180) : 180;
    }
    if (q->traits & IS_PICTURE) { /* less the worst, since engines blend normals along creases and outlines */
        qsort(angles, count, sizeof *angles, ascending);
        count -= (count + 15) / 16;
    }
    for (size_t i = 0; i < count; i++)
        sum += angles[i];
    return sum / (double)count;
}

static double residual_at(inquiry *q, const theory *t, slip *free_slip, double logarithm) {
    free_slip->value = exp(logarithm);
    return theory_residual(q, t, FITTED_WITNESSES);
}

/* Golden-section search between two logarithms. */
static void refine(inquiry *q, const theory *t, slip *free_slip, double low, double high) {
    const double ratio = GOLDEN_SECTION;
    double left = high - ratio * (high - low), right = low + ratio * (high - low);
    double at_left = residual_at(q, t, free_slip, left), at_right = residual_at(q, t, free_slip, right);
    for (int round = 0; round < REFINEMENTS; round++) {
        if (at_left < at_right) {
            high = right;
            right = left;
            at_right = at_left;
            left = high - ratio * (high - low);
            at_left = residual_at(q, t, free_slip, left);
        } else {
            low = left;
            left = right;
            at_left = at_right;
            right = low + ratio * (high - low);
            at_right = residual_at(q, t, free_slip, right);
        }
    }
    free_slip->value = exp(at_left < at_right ? left : right);
}

bool theory_fit(inquiry *q, theory *t, slip *free_slip) {
    /* A step longer than a wave has a narrow valley, so the grid for steps is the finer. */
    bool step = free_slip->kind->fits == FITS_STEP;
    double low = log(step ? 1e-5 * q->found->draw->base->extent : 1e-4), spacing = step ? log(1.6) : log(10) / 2;
    int last = step ? 23 : 16, best = 0;
    double least = INFINITY;
    for (int k = 0; k <= last; k++) {
        double residual = residual_at(q, t, free_slip, low + k * spacing);
        if (residual < least) {
            best = k;
            least = residual;
        }
    }
    if (best == 0 || best == last || (step && least > HELPFUL_STEP_SHARE * inquiry_error(q, FITTED_WITNESSES)))
        return false;
    refine(q, t, free_slip, low + (best - 1) * spacing, low + (best + 1) * spacing);
    return true;
}
