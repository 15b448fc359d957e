#include "output/report/required.h"

#include "base/glob.h"
#include "output/report/report.h"

/* A baseline can accept an inconclusive result, but cannot make it judged. */
static bool is_judged(const json_t *result) {
    EACH (variant, result, "variants")
        if (!report_has_status(variant, "inconclusive"))
            return true;
    return false;
}

static bool matches(const char *pattern, const json_t *result) {
    const char *name = json_get_text(result, "name");
    return json_object_get(result, "draw") ? glob_matches_draw(pattern, name) : glob_matches_path(pattern, name);
}

/* NULL if the pattern is met. */
static json_t *explain_absence(const json_t *report, const char *pattern) {
    const char *unjudged = NULL, *example = NULL;
    EACH (result, report, "results") {
        if (matches(pattern, result) && is_judged(result))
            return NULL;
        if (matches(pattern, result))
            unjudged = json_get_text(result, "name");
        else if (!example && is_judged(result))
            example = json_get_text(result, "name");
    }
    if (unjudged)
        return json_format("'%s' is required, but was not judged", unjudged);
    EACH (skipped, report, "skipped")
        if (glob_matches_draw(pattern, json_get_text(skipped, "name")))
            return json_format("'%s' is required, but was skipped: %s", json_get_text(skipped, "name"),
                               json_get_text(skipped, "reason"));
    EACH (name, report, "excluded")
        if (glob_matches_draw(pattern, report_string(name)))
            return json_format("'%s' is required, but `--exclude` leaves it out", report_string(name));
    return example ? json_format("no result has such a name; they have names such as '%s'", example)
                   : json_text("no result has such a name");
}

void required_check(json_t *report) {
    if (json_object_get(report, "shard"))
        return;
    json_t *absent = json_array();
    EACH (pattern, report, "required") {
        json_t *message = explain_absence(report, report_string(pattern));
        if (message)
            json_array_append_new(absent, json_pack("{ss so ss so}", "input", "--require", "name",
                                                    json_format("--require %s", report_string(pattern)), "status",
                                                    "fail", "message", message));
    }
    json_array_extend(json_object_get(report, "results"), absent);
    json_decref(absent);
    report_update_status(report);
}
