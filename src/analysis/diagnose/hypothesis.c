/* A sample's true normal is taken through the stages that a shader would take it through: the surface, the map, the
 * tangent frame and the matrices. Each mistake of the hypothesis changes it at its own stage, and what comes out is the
 * predicted normal. A mistake's parameter is found by a scan on a logarithmic grid, and then by golden-section
 * search. */
#include "analysis/diagnose/hypothesis.h"

#include <stdlib.h>

#include "base/measure/pick.h"
#include "base/measure/stats.h"
#include "base/thresholds/diagnose.h"

enum { FITTED_SAMPLES = 32, REFINEMENTS = 14 };

static dvec3 predict(picked_samples *picked, const hypothesis *t, size_t index) {
    const picked_sample *sample = &picked->items[index];
    prediction so_far = {.normal = sample->normal, .detail = sample->detail};
    const mistake_instance *next = t->mistakes, *end = t->mistakes + t->count;
    for (; next < end && next->kind->when < PHASE_AXES; next++)
        next->kind->make(picked, next, index, &so_far);
    if (picked->traits & IS_PICTURE) {
        so_far.world = so_far.detail;
    } else if (picked->traits & HAS_DETAIL) {
        so_far.frame = picked_sample_frame(sample, dvec3_normalize(so_far.normal));
        so_far.object = dmat3_apply(so_far.frame, so_far.detail);
        so_far.world = dmat3_apply(picked_frame_to_world(picked, sample, so_far.frame), so_far.detail);
    } else {
        so_far.object = so_far.normal;
        so_far.world = dmat3_apply(picked->normal_matrix, so_far.normal);
    }
    for (; next < end; next++)
        next->kind->make(picked, next, index, &so_far);
    return so_far.world;
}

double hypothesis_residual(picked_samples *picked, const hypothesis *t, size_t count) {
    double angles[MOST_PICKED], sum = 0;
    for (size_t i = 0; i < count; i++) {
        dvec3 predicted = predict(picked, t, i);
        angles[i] = dvec3_dot(predicted, predicted) > 0 ? fmin(dvec3_angle(predicted, picked->items[i].got), 180) : 180;
    }
    if (picked->traits & IS_PICTURE) { /* less the worst, since engines blend normals along creases and outlines */
        qsort(angles, count, sizeof *angles, stats_ascending);
        count -= (count + 15) / 16;
    }
    for (size_t i = 0; i < count; i++)
        sum += angles[i];
    return sum / (double)count;
}

static double residual_at(picked_samples *picked, const hypothesis *t, mistake_instance *fitted, double logarithm) {
    fitted->value = exp(logarithm);
    return hypothesis_residual(picked, t, FITTED_SAMPLES);
}

/* Golden-section search between two logarithms. */
static void refine(picked_samples *picked, const hypothesis *t, mistake_instance *fitted, double low, double high) {
    const double ratio = GOLDEN_SECTION;
    double left = high - ratio * (high - low), right = low + ratio * (high - low);
    double at_left = residual_at(picked, t, fitted, left), at_right = residual_at(picked, t, fitted, right);
    for (int round = 0; round < REFINEMENTS; round++) {
        if (at_left < at_right) {
            high = right;
            right = left;
            at_right = at_left;
            left = high - ratio * (high - low);
            at_left = residual_at(picked, t, fitted, left);
        } else {
            low = left;
            left = right;
            at_left = at_right;
            right = low + ratio * (high - low);
            at_right = residual_at(picked, t, fitted, right);
        }
    }
    fitted->value = exp(at_left < at_right ? left : right);
}

bool hypothesis_fit(picked_samples *picked, hypothesis *t, mistake_instance *fitted) {
    /* A step longer than a wave has a narrow valley, so the grid for steps is the finer. */
    bool step = fitted->kind->fits == FITS_STEP;
    double low = log(step ? 1e-5 * picked->input->draw->base->extent : 1e-4), spacing = step ? log(1.6) : log(10) / 2;
    int last = step ? 23 : 16, best = 0;
    double least = INFINITY;
    for (int k = 0; k <= last; k++) {
        double residual = residual_at(picked, t, fitted, low + k * spacing);
        if (residual < least) {
            best = k;
            least = residual;
        }
    }
    if (best == 0 || best == last ||
        (step && least > HELPFUL_STEP_SHARE * picked_samples_error(picked, FITTED_SAMPLES)))
        return false;
    refine(picked, t, fitted, low + (best - 1) * spacing, low + (best + 1) * spacing);
    return true;
}
