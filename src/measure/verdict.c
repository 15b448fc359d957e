#include "measure/verdict.h"

#include <string.h>

static const char *const levels[] = {"vertex", "pixel"};

/* Written so that NaN, which also stands for a missing figure, holds nothing. */
static bool holds(double value, relation how, double bound) {
    switch (how) {
    case RELATION_LESS: return value < bound;
    case RELATION_AT_MOST: return value <= bound;
    case RELATION_MORE: return value > bound;
    default: return value >= bound;
    }
}

static json_t *make_check(const char *expect, json_t *value, bool held) {
    return json_pack("{so so ss}", "expect", json_text(expect), "value", value, "status", held ? "pass" : "fail");
}

static json_t *check_cause(const json_t *causes, const expectation *expect) {
    const char *found = json_array_size(causes) ? json_get_text(json_array_get(causes, 0), "id") : "none";
    for (size_t i = 0; i < json_array_size(causes); i++)
        if (!strcmp(json_get_text(json_array_get(causes, i), "id"), expect->cause))
            found = expect->cause;
    return make_check(expect->text, json_text(found), !strcmp(found, expect->cause));
}

static json_t *check_figure(const json_t *variant, const expectation *expect) {
    json_t *value = json_object_get(json_object_get(variant, expect->group), expect->field);
    bool held = json_is_number(value) && holds(json_number_value(value), expect->relation, expect->bound);
    return make_check(expect->text, value ? json_incref(value) : json_null(), held);
}

/* They fail by themselves, unless the scene expects them or a failed check has said so already. */
static void check_invalid_normals(const json_t *variant, const expectation *expectations, size_t count,
                                  json_t *checks) {
    for (size_t i = 0; i < count; i++) {
        const expectation *expect = &expectations[i];
        if (expect->cause ? !strcmp(expect->cause, "not-finite") : !strcmp(expect->field, "invalid"))
            return;
        if (expect->cause && !strcmp(json_get_text(json_array_get(checks, i), "status"), "fail"))
            return;
    }
    for (size_t k = 0; count && k < COUNT_OF(levels); k++) {
        json_t *invalid = json_object_get(json_object_get(variant, levels[k]), "invalid");
        if (json_integer_value(invalid)) {
            json_array_append_new(
                checks, make_check(k ? "pixel.invalid <= 0" : "vertex.invalid <= 0", json_incref(invalid), false));
            return;
        }
    }
}

static double count_of(const json_t *owner, const char *level, const char *field) {
    return json_number_value(json_object_get(json_object_get(owner, level), field));
}

static json_t *doubt_about_exclusions(const json_t *owner, const char *level, const char *whose) {
    double excluded = count_of(owner, level, "excluded"), all = excluded + count_of(owner, level, "count");
    if (4 * excluded <= all)
        return NULL;
    return json_format("%.0f%% of the %s of '%s' have no trustworthy reference, as on creases and tears; smooth the "
                       "surface, or change its segments so that they miss the kinks",
                       100 * excluded / all, strcmp(level, "pixel") ? "vertices" : "pixels", whose);
}

static json_t *doubt_about_samples(const json_t *variant) {
    if (count_of(variant, "pixel", "count") + count_of(variant, "pixel", "excluded") == 0)
        return json_string("no pixel is covered; aim the camera at the objects, or remove it to have them framed");
    const json_t *objects = json_object_get(variant, "objects");
    json_t *doubt = NULL;
    for (size_t i = 0; i < json_array_size(objects) && !doubt; i++) {
        const json_t *each = json_array_get(objects, i);
        const char *level = json_get_text(each, "judged_at"), *name = json_get_text(each, "name");
        doubt = doubt_about_exclusions(each, level, name);
        if (!doubt && count_of(each, level, "count") == 0)
            doubt = json_format("'%s' is judged at its pixels, and covers none; bring it into view", name);
    }
    for (size_t k = 0; k < COUNT_OF(levels) && !doubt; k++)
        doubt = doubt_about_exclusions(variant, levels[k], json_get_text(variant, "name"));
    return doubt;
}

void verdict_judge(json_t *variant, const expectation *expectations, size_t count, const char *doubt) {
    json_t *checks = json_array(), *message = doubt ? json_text(doubt) : doubt_about_samples(variant);
    for (const expectation *expect = expectations; expect < expectations + count; expect++)
        json_array_append_new(checks, expect->cause ? check_cause(json_object_get(variant, "causes"), expect)
                                                    : check_figure(variant, expect));
    check_invalid_normals(variant, expectations, count, checks);
    bool failed = false;
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        bool for_want_of_samples = message && json_is_null(json_object_get(check, "value"));
        failed |= !strcmp(json_get_text(check, "status"), "fail") && !for_want_of_samples;
    }
    json_object_set_new(variant, "checks", checks);
    json_object_set_new(variant, "status", json_string(failed && !doubt ? "fail" : message ? "inconclusive" : "pass"));
    if (message)
        json_object_set_new(variant, "message", message);
}

const char *verdict_of_all(const json_t *variants) {
    const char *worst = "pass";
    for (size_t i = 0; i < json_array_size(variants); i++) {
        const char *status = json_get_text(json_array_get(variants, i), "status");
        if (!strcmp(status, "fail"))
            return "fail";
        worst = strcmp(status, "pass") ? "inconclusive" : worst;
    }
    return worst;
}
