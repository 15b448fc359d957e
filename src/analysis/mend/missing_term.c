/* Each term of the position is dropped in turn, and the normal of what is left is taken from four neighbours. */
#include "analysis/mend/missing_term.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/tape_replay.h"
#include "base/thresholds/mend.h"
#include "draw/uniform_values.h"

enum { POINTS = TEST_SAMPLES / 4, MOST_TERMS = 200, LONGEST_QUOTED = 60 };

/* Of the shape's size: short for its waves, and long for fp32. */
static const double step = 1e-3;

/* A test case whose samples are, by fours, the neighbours of the first few of `test`. */
static void surround(const test_case *test, test_case *around, base_point points[TEST_SAMPLES]) {
    const shape *base = test->draw->base;
    *around = *test;
    around->points = points;
    for (size_t i = 0; i < TEST_SAMPLES; i++) {
        around->test_samples[i] = test->test_samples[i / 4];
        const base_point centre = shape_vertex_point(base, around->test_samples[i].corners[0]);
        double reach = (i % 2 ? -step : step) * base->extent;
        points[i] = shape_nearby_point(base, &centre, i % 4 < 2 ? reach : 0, i % 4 < 2 ? 0 : reach);
    }
}

/* The mean angle from the normals that the shader gave to those of the surface that `fix` leaves, and how far that
 * surface's normals are from the undisplaced shape's. */
static double residual_of(replay *r, const candidate_fix *fix, double *bent) {
    const draw *d = r->test->draw;
    dmat3 to_world = draw_position_to_world(d, &r->test->cam).linear,
          carry = dmat3_inverse_transpose(d->transform.linear);
    double sum = 0, side = dmat3_determinant(d->transform.linear) < 0 ? -1 : 1;
    replay_try(r, fix, TEST_SAMPLES, &(replay_result){0});
    *bent = 0;
    for (size_t i = 0; i < TEST_SAMPLES; i += 4) {
        float along[2][3];
        for (size_t k = 0; k < 6; k++) {
            const word *lanes =
                replay_lanes(r, r->recorded.positions[0][k % 3 == 2 && d->bindings.position.depth_in_w ? 3 : k % 3]) +
                i + k / 3 * 2;
            along[k / 3][k % 3] = lanes[0].f - lanes[1].f;
        }
        dvec3 normal = dvec3_scale(
            dvec3_cross(dmat3_apply(to_world, dvec3_load(along[0])), dmat3_apply(to_world, dvec3_load(along[1]))),
            side);
        sum += dvec3_length(normal) > 0 ? dvec3_angle(normal, r->test->test_samples[i].got) / POINTS : 180;
        *bent += dvec3_angle(normal, dmat3_apply(carry, r->test->points[i].n)) / POINTS;
    }
    return sum;
}

static bool is_term(const instrumented *s, size_t id) {
    const expression_node *parent = instrumented_site(s, id)->node->parent;
    return parent ? parent->kind == EXPRESSION_BINARY && parent->precedence == PRECEDENCE_SUM
                  : instrumented_full_expression(s, id)->adds;
}

static bool describe(const instrumented *s, line_origin_cache *known, size_t id, cause *out, arena *pool) {
    text_span term = instrumented_site(s, id)->node->span;
    const parsed_shader *parsed = instrumented_shader(s, id);
    line_origin place = line_origin_find(known, parsed, parsed_shader_line_index(parsed, term.start));
    if (!place.kind)
        return false;
    bool quoted = span_length(term) <= LONGEST_QUOTED && !memchr(term.start, '\n', span_length(term));
    out->message =
        arena_format(pool, "The normal is exact for the surface less %s%.*s%s at line %d.", quoted ? "`" : "the term",
                     quoted ? (int)span_length(term) : 0, term.start, quoted ? "`" : "", place.line);
    return true;
}

static bool find_term(const instrumented *s, line_origin_cache *known, replay *r, cause *out, arena *pool) {
    double bent, least = residual_of(r, &(candidate_fix){0}, &bent);
    least = fmin(share_left_by_missing_term * least, r->test->tolerance);
    bool *tried = NEW(bool, s->site_count);
    size_t best = s->site_count, count = 0;
    for (size_t i = r->recorded.visits.count; i-- && count < MOST_TERMS;) {
        uint32_t id = r->recorded.visits.items[i].site;
        if (tried[id] || !is_term(s, id))
            continue;
        tried[id] = true;
        count++;
        double residual =
            residual_of(r, &(candidate_fix){{{id, .formula = formula_cache_get(r->formulas, "0.0 * v")}}, 1}, &bent);
        if (residual < share_left_by_better_term * least &&
            bent > r->test->tolerance) { /* with nothing left, it is plainly stale */
            least = residual;
            best = id;
        }
    }
    free(tried);
    *out = cause_of(CAUSE_TERM_MISSING);
    out->residual = least;
    return best < s->site_count && describe(s, known, best, out, pool);
}

bool missing_term_find(instrumented *s, line_origin_cache *known, const test_case *test, cause *out, arena *pool) {
    instrumented_stage *own = &s->stages[STAGE_VERTEX];
    if (draw_normal_is_color(test->draw))
        return false;
    for (size_t i = 0; i < own->parsed_shader->full_expressions.count; i++)
        own->depths[i] = own->feeds_position[i] ? WATCH_PARTS : WATCH_NOTHING;
    test_case around;
    base_point points[TEST_SAMPLES];
    surround(test, &around, points);
    around.values = draw_unprojected_uniforms(test->draw, &test->cam);
    formula_cache formulas = {0};
    replay *r = instrumented_compile(s) ? replay_create(s, &around, &formulas) : NULL;
    bool found = r && find_term(s, known, r, out, pool);
    replay_destroy(r);
    formula_cache_free(&formulas);
    uniforms_free(&around.values);
    return found;
}
