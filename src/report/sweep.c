#include "report/sweep.h"

#include <string.h>

#include "report/report.h"
#include "report/wording.h"

static bool is_step(const char *key) {
    const char *dot = strrchr(key, '.'), *last = dot ? dot + 1 : key;
    return strcasestr(last, "step") || strcasestr(last, "eps");
}

/* NaN where the variant is missing or inconclusive. */
static double mean_error(const json_t *result, const char *name) {
    EACH (variant, result, "variants")
        if (!strcmp(json_get_text(variant, "name"), name) && !report_has_status(variant, "inconclusive"))
            return json_get_number(json_object_get(variant, wording_judged_at(variant)), "mean");
    return NAN;
}

static void add_best(json_t *best, const json_t *report, const char *name) {
    double least = INFINITY, most = -INFINITY;
    json_t *at = NULL;
    EACH (result, report, "results") {
        double mean = mean_error(result, name);
        at = mean < least ? json_object_get(result, "at") : at;
        least = fmin(least, mean);
        most = fmax(most, mean);
    }
    if (least < most)
        json_array_append_new(best, json_pack("{ss sO sf}", "variant", name, "at", at, "mean", least));
}

void sweep_describe(json_t *report, const char *key, const json_t *values, bool log_axis) {
    const json_t *measured = NULL;
    EACH (result, report, "results") {
        json_object_set(result, "at", json_array_get(values, result_index));
        measured = !measured && json_object_get(result, "variants") ? result : measured;
    }
    json_t *sweep = json_pack("{so sb}", "key", json_text(key), "log", log_axis), *best = json_array();
    EACH (variant, is_step(key) ? measured : NULL, "variants")
        add_best(best, report, json_get_text(variant, "name"));
    if (json_array_size(best))
        json_object_set(sweep, "best", best);
    json_decref(best);
    json_object_set_new(report, "sweep", sweep);
}
