/* From causes, figures and doubts to a verdict. */
#include "support.h"

#include "analysis/result/verdict.h"
#include "analysis/too_few_samples.h"

static const stats two_degrees = {.count = 100, .sum = 200, .max = 2};

static variant_result expecting(const expectation *expect, const stats *at_vertices) {
    variant_result variant = variant_result_create("v", NULL, "shader");
    variant.is_judged = true;
    variant.figures.vertex = at_vertices;
    variant.expectations = expect;
    variant.expectation_count = expect != NULL;
    return variant;
}

/* Frees the variant. */
static verdict decided(variant_result variant) {
    verdict_decide(&variant);
    verdict status = variant.status;
    variant_result_free(&variant);
    return status;
}

static variant_result with_cause(variant_result variant, cause_id id) {
    LIST_ADD(variant.explained.causes, cause_of(id));
    return variant;
}

static void each_doubt_voids_only_its_own_verdict(void **state) {
    (void)state;
    const struct {
        doubts doubts;
        verdict when_right, when_wrong;
    } table[] = {{{0}, VERDICT_PASS, VERDICT_FAIL},
                 {{.of_any = "?"}, VERDICT_INCONCLUSIVE, VERDICT_INCONCLUSIVE},
                 {{.of_pass = "?"}, VERDICT_INCONCLUSIVE, VERDICT_FAIL},
                 {{.of_failure = "?"}, VERDICT_PASS, VERDICT_INCONCLUSIVE}};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        variant_result right = expecting(&expect_no_cause, &two_degrees),
                       wrong = expecting(&expect_no_cause, &two_degrees);
        right.doubts = wrong.doubts = table[i].doubts;
        assert_int_equal(decided(right), table[i].when_right);
        assert_int_equal(decided(with_cause(wrong, CAUSE_STALE)), table[i].when_wrong);
    }
}

static void an_expected_cause_may_be_any_of_those_found(void **state) {
    (void)state;
    const expectation stale = {.text = "cause == stale", .cause = "stale"};
    assert_int_equal(decided(expecting(&stale, &two_degrees)), VERDICT_FAIL);
    assert_int_equal(decided(with_cause(expecting(&stale, &two_degrees), CAUSE_BORDER)), VERDICT_FAIL);
    assert_int_equal(decided(with_cause(with_cause(expecting(&stale, &two_degrees), CAUSE_BORDER), CAUSE_STALE)),
                     VERDICT_PASS);
}

static void a_figure_is_held_to_its_bound_as_the_report_rounds_it(void **state) {
    (void)state;
    expectation bound = {.text = "", .group = "vertex", .field = "max", .relation = RELATION_AT_MOST, .bound = 2};
    assert_int_equal(decided(expecting(&bound, &(stats){.count = 1, .max = 2.0000004})), VERDICT_PASS);
    assert_int_equal(decided(expecting(&bound, &(stats){.count = 1, .max = 2.0000006})), VERDICT_FAIL);
    bound.relation = RELATION_LESS;
    assert_int_equal(decided(expecting(&bound, &two_degrees)), VERDICT_FAIL);
}

static void a_missing_figure_fails_unless_a_doubt_says_why(void **state) {
    (void)state;
    const expectation bound = {.text = "", .group = "pixel", .field = "mean", .relation = RELATION_LESS, .bound = 9};
    assert_int_equal(decided(expecting(&bound, &two_degrees)), VERDICT_FAIL);
    variant_result unseen = expecting(&bound, &two_degrees);
    unseen.doubts.of_pass = "no pixel is covered";
    assert_int_equal(decided(unseen), VERDICT_INCONCLUSIVE);
}

static void invalid_normals_fail_unless_they_are_expected(void **state) {
    (void)state;
    const stats one_invalid = {.count = 1000, .invalid = 1, .sum = 180, .max = 180};
    expectation bound = {.text = "", .group = "vertex", .field = "mean", .relation = RELATION_LESS, .bound = 2};
    assert_int_equal(decided(expecting(&bound, &one_invalid)), VERDICT_FAIL);
    bound.field = "invalid";
    assert_int_equal(decided(expecting(&bound, &one_invalid)), VERDICT_PASS);
    assert_int_equal(decided(expecting(NULL, &one_invalid)), VERDICT_PASS);
}

static void a_doubt_of_the_whole_inputs_pass_spares_the_variants_of_one_that_fails(void **state) {
    (void)state;
    for (int fails = 0; fails < 2; fails++) {
        check_result result = {0};
        LIST_ADD(result.variants, expecting(&expect_no_cause, &two_degrees));
        if (fails)
            LIST_ADD(result.variants, with_cause(expecting(&expect_no_cause, &two_degrees), CAUSE_STALE));
        for (size_t i = 0; i < result.variants.count; i++)
            verdict_decide(&result.variants.items[i]);
        verdict_doubt_all(&result, (doubts){.of_pass = "?"});
        assert_int_equal(result.variants.items[0].status, fails ? VERDICT_PASS : VERDICT_INCONCLUSIVE);
        assert_int_equal(check_result_status(&result), fails ? VERDICT_FAIL : VERDICT_INCONCLUSIVE);
        check_result_free(&result);
    }
}

static void a_change_from_the_stored_reference_fails_the_result_but_no_variant(void **state) {
    (void)state;
    check_result result = {.stored.use = STORED_COMPARED};
    LIST_ADD(result.variants, expecting(&expect_no_cause, &two_degrees));
    verdict_decide(&result.variants.items[0]);
    assert_int_equal(check_result_status(&result), VERDICT_PASS);
    LIST_ADD(result.stored.changes, (stored_change){.what = "vertex.mean", .message = "it moved"});
    assert_int_equal(check_result_status(&result), VERDICT_FAIL);
    assert_int_equal(result.variants.items[0].status, VERDICT_PASS);
    check_result_free(&result);
}

static void a_pass_needs_three_scored_samples_for_each_excluded(void **state) {
    (void)state;
    arena pool = {0};
    variant_result variant = {.name = "v", .figures.vertex = &(stats){.count = 75, .excluded = 25}};
    assert_null(too_few_samples_reason(&variant, &pool));
    variant.figures.vertex = &(stats){.count = 74, .excluded = 26};
    assert_contains(too_few_samples_reason(&variant, &pool), "26% of the vertices");
    arena_free(&pool);
}

static void an_object_that_is_judged_at_its_pixels_must_cover_one(void **state) {
    (void)state;
    arena pool = {0};
    object_result hidden = {.name = "hidden", .figures = {&two_degrees, &(stats){0}}};
    variant_result variant = {
        .name = "v", .figures = {&two_degrees, &two_degrees}, .objects = &hidden, .object_count = 1};
    assert_null(too_few_samples_reason(&variant, &pool));
    hidden.judged_at_pixels = true;
    assert_contains(too_few_samples_reason(&variant, &pool), "covers none");
    variant.figures.pixel = hidden.figures.pixel;
    assert_contains(too_few_samples_reason(&variant, &pool), "no pixel is covered");
    arena_free(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_doubt_voids_only_its_own_verdict),
        cmocka_unit_test(an_expected_cause_may_be_any_of_those_found),
        cmocka_unit_test(a_figure_is_held_to_its_bound_as_the_report_rounds_it),
        cmocka_unit_test(a_missing_figure_fails_unless_a_doubt_says_why),
        cmocka_unit_test(invalid_normals_fail_unless_they_are_expected),
        cmocka_unit_test(a_doubt_of_the_whole_inputs_pass_spares_the_variants_of_one_that_fails),
        cmocka_unit_test(a_change_from_the_stored_reference_fails_the_result_but_no_variant),
        cmocka_unit_test(a_pass_needs_three_scored_samples_for_each_excluded),
        cmocka_unit_test(an_object_that_is_judged_at_its_pixels_must_cover_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
