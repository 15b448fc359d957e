/* A variant fails if an expectation does not hold, and otherwise passes. A doubt turns either into inconclusive:
 *
 *                    of_any         of_pass        of_failure     no doubt
 *   all held         inconclusive   inconclusive   pass           pass
 *   one did not      inconclusive   fail           inconclusive   fail
 *
 * An expectation about a figure that was not measured fails, unless a doubt says why it was not. */
#include "analysis/result/verdict.h"

#include <string.h>

/* Written so that NaN, which also stands for a missing figure, holds nothing. */
static bool holds(double value, relation how, double bound) {
    switch (how) {
    case RELATION_LESS: return value < bound;
    case RELATION_AT_MOST: return value <= bound;
    case RELATION_MORE: return value > bound;
    default: return value >= bound;
    }
}

static expectation_result check_cause(const explanation *said, const expectation *expect) {
    const char *found = said->causes.count ? cause_ids[said->causes.items[0].id] : "none";
    for (size_t i = 0; i < said->causes.count; i++)
        if (!strcmp(cause_ids[said->causes.items[i].id], expect->cause))
            found = cause_ids[said->causes.items[i].id];
    return (expectation_result){.cause = found, .held = !strcmp(found, expect->cause)};
}

static expectation_result check_figure(const variant_result *variant, const expectation *expect) {
    double figure = variant_result_figure(variant, expect->group, expect->field);
    return (expectation_result){.figure = figure,
                                .is_count = stats_figure_is_count(expect->field),
                                .held = holds(figure, expect->relation, expect->bound)};
}

/* Normals that are zero or not finite fail by themselves, unless the scene expects them or a failed check of the cause
 * has said so already. */
static void check_invalid_normals(variant_result *variant) {
    for (size_t i = 0; i < variant->expectation_count; i++) {
        const expectation *expect = &variant->expectations[i];
        bool is_about_them =
            expect->cause ? !strcmp(expect->cause, cause_ids[CAUSE_NOT_FINITE]) : !strcmp(expect->field, "invalid");
        if (is_about_them || (expect->cause && !variant->checks.items[i].held))
            return;
    }
    const stats *vertex = variant->figures.vertex, *level = vertex && vertex->invalid ? vertex : variant->figures.pixel;
    if (variant->expectation_count && level && level->invalid)
        LIST_ADD(variant->checks,
                 (expectation_result){.expect = level == vertex ? "vertex.invalid <= 0" : "pixel.invalid <= 0",
                                      .figure = (double)level->invalid,
                                      .is_count = true});
}

static void check_expectations(variant_result *variant) {
    variant->checks.count = 0;
    for (size_t i = 0; i < variant->expectation_count; i++) {
        const expectation *expect = &variant->expectations[i];
        expectation_result checked =
            expect->cause ? check_cause(&variant->explained, expect) : check_figure(variant, expect);
        checked.expect = arena_format(&variant->pool, "%s", expect->text);
        LIST_ADD(variant->checks, checked);
    }
    check_invalid_normals(variant);
}

void verdict_decide(variant_result *variant) {
    check_expectations(variant);
    const doubts *doubt = &variant->doubts;
    bool failed = false;
    for (size_t i = 0; i < variant->checks.count; i++) {
        const expectation_result *checked = &variant->checks.items[i];
        bool is_explained = !checked->cause && isnan(checked->figure) && doubt->of_pass;
        failed |= !checked->held && !is_explained;
    }
    const char *undecided = doubt->of_any;
    if (!undecided)
        undecided = failed ? doubt->of_failure : doubt->of_pass;
    variant->status = undecided ? VERDICT_INCONCLUSIVE : failed ? VERDICT_FAIL : VERDICT_PASS;
    variant->message = undecided ? undecided : doubt->of_pass;
}

void verdict_doubt_all(check_result *result, doubts about_input) {
    bool all_pass = check_result_status(result) == VERDICT_PASS;
    for (size_t i = 0; i < result->variants.count; i++) {
        variant_result *variant = &result->variants.items[i];
        if (all_pass && about_input.of_pass)
            variant->doubts.of_pass = arena_format(&variant->pool, "%s", about_input.of_pass);
        if (about_input.of_failure)
            variant->doubts.of_failure = arena_format(&variant->pool, "%s", about_input.of_failure);
        verdict_decide(variant);
    }
}

void verdict_doubt_pass(check_result *result, const char *name, const char *doubt) {
    for (size_t i = 0; i < result->variants.count; i++) {
        variant_result *variant = &result->variants.items[i];
        if (strcmp(variant->name, name) != 0)
            continue;
        variant->doubts.of_pass = arena_format(&variant->pool, "%s", doubt);
        verdict_decide(variant);
    }
}
