/* The check that the oracle and GL describe one surface.
 *
 * A hash such as fract(sin(x) * 43758.5) has a different value on every driver, so the oracle's surface is then not
 * the one drawn. The fall-back prints the differentiated tape and runs it on GL, which gives the driver's own hashes.
 */
#include <stdlib.h>

#include "analysis/reference/private.h"
#include "base/measure/pick.h"

/* Gradient noise is zero on its lattice, where all the vertices may lie, so points between them are checked too. */
enum { BETWEEN = 512 };

typedef struct {
    vec4_array *at_vertices, at_between[BETWEEN]; /* from GL */
    base_point between[BETWEEN];
    vec4_array predicted[BETWEEN];
    uint8_t excluded[BETWEEN];
} compared_positions;

static void spread_points(const shape *base, base_point *points) {
    for (size_t i = 0; i < BETWEEN; i++) {
        double along = fmod(0.5 + GOLDEN_SECTION * (double)i, 1), second = fmod(0.3 + 0.7548776662 * (double)i, 1);
        double third = (1 - second) * fmod(0.7 + 0.5698402910 * (double)i, 1);
        points[i] = shape_triangle_point(base, (size_t)(along * (double)base->mesh->triangle_count), second, third);
    }
}

static base_point between_point(void *context, size_t index) { return ((compared_positions *)context)->between[index]; }

static void store_between(void *context, size_t index, const base_point *base, const surface_point *point) {
    compared_positions *w = context;
    dvec3_store(w->predicted[index], point->fp32);
    w->excluded[index] = point->excluded;
    (void)base;
}

static double tolerance_of(const surface *s, const vec4_array *placed, size_t count) {
    float size = 0;
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            if (fabsf(placed[i][k]) > size && isfinite(placed[i][k]))
                size = fabsf(placed[i][k]);
    double tolerance = POSITION_TOLERANCE * size + FP32_ERRORS_ALLOWED * s->fp32_error;
    return s->moved.traced.tape->samplers.count ? TEXTURE_WIDENING * tolerance : tolerance;
}

/* Marks the points where they differ, and returns their share. */
static double mark_mismatches(const vec4_array *predicted, const vec4_array *placed, size_t count, double tolerance,
                              uint8_t *excluded) {
    size_t mismatches = 0;
    for (size_t i = 0; i < count; i++) {
        dvec3 gap = dvec3_sub(dvec3_load(predicted[i]), dvec3_load(placed[i]));
        if (!excluded[i] && !(dvec3_dot(gap, gap) <= tolerance * tolerance)) {
            excluded[i] = EXCLUDED_MISMATCH;
            mismatches++;
        }
    }
    return (double)mismatches / (double)count;
}

static bool measure_disagreement(surface *s, compared_positions *w, double *share, error *err) {
    size_t between = s->moved.holds_inputs ? 0 : BETWEEN; /* held inputs have no values there */
    if (!surface_run_pass(s, &(surface_pass){between, false, between_point, store_between, .context = w}, err))
        return false;
    size_t count = draw_vertex_count(s->draw);
    const vec4_array *placed = (const vec4_array *)w->at_vertices;
    double tolerance = tolerance_of(s, placed, count);
    *share = mark_mismatches((const vec4_array *)s->facts.positions, placed, count, tolerance, s->facts.excluded);
    if (between)
        *share = fmax(*share, mark_mismatches((const vec4_array *)w->predicted, (const vec4_array *)w->at_between,
                                              between, tolerance, w->excluded));
    return true;
}

static bool fall_back(surface *s, gl_context *gl, bool hide_constants, error *err) {
    s->gl = gl;
    s->facts.on_gl = true;
    s->tracing.hide_constants = hide_constants;
    return surface_trace(s, err) && surface_evaluate_vertices(s, err);
}

bool surface_confirm(surface *s, gl_context *gl, vertex_arrays *arrays, error *err) {
    const draw *d = s->draw;
    if (!d->vertex)
        return true;
    compared_positions *w = NEW(compared_positions, 1);
    w->at_vertices = NEW(vec4_array, draw_vertex_count(d));
    spread_points(d->base, w->between);
    vertex_arrays between = vertex_arrays_at(w->between, BETWEEN);
    double share = 0;
    bool ok = draw_place(d, gl, &s->cam, arrays, w->at_vertices, err) &&
              draw_place(d, gl, &s->cam, &between, w->at_between, err) && measure_disagreement(s, w, &share, err);
    /* A driver computes the hash of a constant as it compiles, but that of a uniform as it runs. Try one, then the
     * other. */
    for (int attempt = 0; ok && attempt < 2 && share > MISMATCHES_FOR_GL && !s->moved.holds_inputs; attempt++)
        ok = fall_back(s, gl, attempt, err) && measure_disagreement(s, w, &share, err);
    s->facts.unconfirmed = share > MISMATCHES_UNCONFIRMED;
    vec4_array *predicted = s->facts.positions;
    s->facts.positions = w->at_vertices;
    for (size_t i = 0; i < draw_vertex_count(d); i++)
        s->facts.not_finite += !dvec3_is_finite(dvec3_load(s->facts.positions[i]));
    ok = ok && basis_choose(s, (const vec4_array *)predicted, err);
    surface_exclude_unseen(s);
    free(predicted);
    vertex_arrays_free(gl, &between);
    free(w);
    return ok;
}
