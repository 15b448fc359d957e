#include "output/report/sweep.h"

#include <stdlib.h>
#include <string.h>

#include "output/report/readable_values.h"
#include "output/report/report.h"
#include "output/report/wording.h"

enum { LEAST_DIGITS = 4, MOST_DIGITS = 15 };

static bool is_step(const char *key) {
    const char *dot = strrchr(key, '.'), *last = dot ? dot + 1 : key;
    return strcasestr(last, "step") || strcasestr(last, "eps");
}

static bool tells_apart(const json_t *values, int digits) {
    arena pool = {0};
    json_t *seen = json_object();
    bool apart = true;
    for (size_t i = 0; apart && i < json_array_size(values); i++) {
        json_t *value = json_array_get(values, i);
        const char *shown = readable_value(&pool, value, digits);
        apart = !json_object_get(seen, shown) || json_equal(json_object_get(seen, shown), value);
        json_object_set(seen, shown, value);
    }
    json_decref(seen);
    arena_free(&pool);
    return apart;
}

static int choose_digits(const json_t *values) {
    int digits = LEAST_DIGITS;
    while (digits < MOST_DIGITS && !tells_apart(values, digits))
        digits++;
    return digits;
}

/* A whole number, or a short one as people type them, is shown in full. */
static const char *shown_value(arena *pool, const json_t *value, int digits) {
    const char *rounded = readable_value(pool, value, digits), *full = readable_value(pool, value, MOST_DIGITS - 3);
    return strlen(full) <= strlen(rounded) + 2 ? full : rounded;
}

const char *sweep_label(arena *pool, const char *label, const json_t *values, size_t index) {
    return arena_format(pool, "%s = %s", label,
                        shown_value(pool, json_array_get(values, index), choose_digits(values)));
}

/* NaN where the variant is missing or inconclusive. */
static double figure_of(const json_t *result, const char *name, const char *figure) {
    EACH (variant, result, "variants")
        if (!strcmp(json_get_text(variant, "name"), name) && !report_has_status(variant, "inconclusive"))
            return json_get_number(wording_figures(variant), figure);
    return NAN;
}

/* Adds {variant, at, FIGURE} to sweep[key] for the value at which `sign` x FIGURE is least, unless all are equal. */
static void add_extreme(json_t *sweep, const char *key, const json_t *report, const char *name, const char *figure,
                        double sign) {
    double least = INFINITY, most = -INFINITY;
    json_t *at = NULL;
    EACH (result, report, "results") {
        double value = sign * figure_of(result, name, figure);
        if (value < least)
            at = json_object_get(result, "at");
        least = fmin(least, value);
        most = fmax(most, value);
    }
    if (!(least < most))
        return;
    if (!json_object_get(sweep, key))
        json_object_set_new(sweep, key, json_array());
    json_array_append_new(json_object_get(sweep, key),
                          json_pack("{ss sO sf}", "variant", name, "at", at, figure, sign * least));
}

void sweep_describe(json_t *report, const char *key, const char *label, const json_t *values, bool log_axis) {
    arena pool = {0};
    const json_t *measured = NULL;
    int digits = choose_digits(values);
    EACH (result, report, "results") {
        json_t *value = json_array_get(values, result_index);
        json_object_set(result, "at", value);
        json_object_set_new(result, "label", json_text(shown_value(&pool, value, digits)));
        if (!measured && json_object_get(result, "variants"))
            measured = result;
    }
    json_t *sweep = json_pack("{so so sb}", "key", json_text(key), "label", json_text(label), "log", log_axis);
    EACH (variant, measured, "variants") {
        if (is_step(key))
            add_extreme(sweep, "best", report, json_get_text(variant, "name"), "mean", 1);
        add_extreme(sweep, "worst", report, json_get_text(variant, "name"), "max", -1);
    }
    json_object_set_new(report, "sweep", sweep);
    arena_free(&pool);
}

static const json_t *result_at(const json_t *report, const json_t *extreme) {
    EACH (result, report, "results")
        if (json_equal(json_object_get(result, "at"), json_object_get(extreme, "at")))
            return result;
    return NULL;
}

sweep_highlights sweep_list_highlights(arena *pool, const json_t *report) {
    const json_t *sweep = json_object_get(report, "sweep");
    sweep_highlights list = {0};
    EACH (best, sweep, "best") {
        const json_t *result = result_at(report, best);
        const char *sentence =
            arena_format(pool, "Best step for %s: %s (mean %s)", json_get_text(best, "variant"),
                         wording_swept_value(result), readable_degrees(pool, json_get_number(best, "mean")));
        LIST_ADD(list, (sweep_highlight){sentence, result});
    }
    EACH (worst, sweep, "worst") {
        const json_t *result = result_at(report, worst);
        const char *sentence = arena_format(pool, "Worst for %s: %s = %s (max %s)", json_get_text(worst, "variant"),
                                            json_get_text(sweep, "key"), wording_swept_value(result),
                                            readable_degrees(pool, json_get_number(worst, "max")));
        LIST_ADD(list, (sweep_highlight){sentence, result});
    }
    return list;
}
