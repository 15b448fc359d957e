#include "report/wording.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "report/report.h"

#define COLUMN_HEADING(id, heading, numeric) heading,
const char *const wording_headings[COLUMN_COUNT] = {VARIANT_COLUMNS(COLUMN_HEADING)};
#define COLUMN_IS_NUMERIC(id, heading, numeric) numeric,
const bool wording_is_numeric[COLUMN_COUNT] = {VARIANT_COLUMNS(COLUMN_IS_NUMERIC)};

static const char *keep(arena *pool, text *built) {
    const char *copy = arena_copy(pool, text_string(built), built->length);
    free(built->chars);
    return copy;
}

static const char *wording_degrees(arena *pool, double degrees) {
    if (isnan(degrees))
        return "";
    if (degrees > 0 && degrees < 0.0001)
        return "<0.0001°";
    return arena_format(pool, "%.*f°", degrees == 0 ? 0 : degrees < 0.1 ? 4 : degrees < 1 ? 3 : 2, degrees);
}

static const char *wording_share(arena *pool, double share) {
    if (isnan(share))
        return "";
    if (share > 0 && share < 0.0001)
        return "<0.01%";
    return arena_format(pool, "%.*f%%", share == 0 || share == 1 ? 0 : share < 0.01 ? 2 : 1, 100 * share);
}

const char *wording_value(arena *pool, const json_t *value) {
    if (json_is_string(value))
        return json_string_value(value);
    if (json_is_number(value))
        return arena_format(pool, "%.12g", json_number_value(value));
    char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
    const char *copy = arena_format(pool, "%s", dumped ? dumped : "");
    free(dumped);
    return copy;
}

const char *wording_judged_at(const json_t *variant) {
    EACH (object, variant, "objects")
        if (!strcmp(json_get_text(object, "judged_at"), "pixel"))
            return "pixel";
    return json_object_get(variant, "vertex") ? "vertex" : "pixel";
}

static const char *cause_ids(arena *pool, const json_t *variant) {
    json_t *seen = json_object();
    text ids = {0};
    EACH (cause, variant, "causes") {
        const char *id = json_get_text(cause, "id");
        if (!json_object_get(seen, id))
            text_format(&ids, "%s%s", ids.length ? ", " : "", id);
        json_object_set_new(seen, id, json_true());
    }
    json_decref(seen);
    return keep(pool, &ids);
}

variant_row wording_row(arena *pool, const json_t *variant) {
    const char *judged_at = wording_judged_at(variant);
    const json_t *figures = json_object_get(variant, judged_at);
    const char *samples = strcmp(judged_at, "pixel") ? "vertices" : "pixels";
    return (variant_row){{
        [COLUMN_NAME] = json_get_text(variant, "name"),
        [COLUMN_METHOD] = json_get_text(variant, "method"),
        [COLUMN_SAMPLES] = figures ? samples : "",
        [COLUMN_MEAN] = wording_degrees(pool, json_get_number(figures, "mean")),
        [COLUMN_P99] = wording_degrees(pool, json_get_number(figures, "p99")),
        [COLUMN_MAX] = wording_degrees(pool, json_get_number(figures, "max")),
        [COLUMN_OVER] = wording_share(pool, json_get_number(figures, "over")),
        [COLUMN_CAUSE] = cause_ids(pool, variant),
    }};
}

unsigned wording_columns(arena *pool, const json_t *result) {
    unsigned used = 0;
    EACH (variant, result, "variants") {
        variant_row row = wording_row(pool, variant);
        for (int column = 0; column < COLUMN_COUNT; column++)
            used |= *row.cells[column] ? 1u << column : 0;
    }
    return used;
}

const char *wording_failed_check(arena *pool, const json_t *check) {
    const json_t *value = json_object_get(check, "value");
    const char *found = json_is_number(value) || json_is_string(value) ? wording_value(pool, value) : "not a number";
    return arena_format(pool, "expected %s, but it is %s", json_get_text(check, "expect"), found);
}

static const char *triple(arena *pool, const json_t *vector) {
    text out = {0};
    for (size_t i = 0; i < 3; i++) {
        const json_t *item = json_array_get(vector, i);
        double value = json_is_number(item) ? json_number_value(item) : (double)NAN;
        text_format(&out, "%s%.4g", i ? ", " : "(", fabs(value) < 1e-6 ? 0 : value);
    }
    text_add(&out, ")");
    return keep(pool, &out);
}

static void add_worst_place(remark_list *remarks, arena *pool, const json_t *variant) {
    const json_t *figures = json_object_get(variant, wording_judged_at(variant));
    const json_t *worst = json_object_get(figures, "worst");
    if (!worst)
        return;
    const char *owner = "";
    EACH (object, variant, "objects") {
        const json_t *own = json_object_get(json_object_get(object, wording_judged_at(variant)), "worst");
        if (json_array_size(object_list) > 1 && json_equal(own, worst))
            owner = arena_format(pool, " on %s", json_get_text(object, "name"));
    }
    const char *sentence =
        arena_format(pool, "%s%s at %s: got %s, want %s", wording_degrees(pool, json_get_number(figures, "max")), owner,
                     triple(pool, json_object_get(worst, "position")), triple(pool, json_object_get(worst, "got")),
                     triple(pool, json_object_get(worst, "want")));
    LIST_ADD(*remarks, (remark){"worst", sentence});
}

static void add_causes(remark_list *remarks, arena *pool, const json_t *variant) {
    bool several_objects = json_array_size(json_object_get(variant, "objects")) > 1;
    EACH (cause, variant, "causes") {
        const char *object = several_objects ? json_get_text(cause, "object") : "", *fix = json_get_text(cause, "fix");
        const char *sentence = arena_format(pool, "%s%s%s: %s", json_get_text(cause, "id"), *object ? " on " : "",
                                            object, json_get_text(cause, "message"));
        LIST_ADD(*remarks, (remark){"cause", sentence});
        if (*fix)
            LIST_ADD(*remarks, (remark){"fix", fix});
    }
}

/* What the table's figures leave out, or would hide. */
static void add_counts(remark_list *remarks, arena *pool, const json_t *variant) {
    const json_t *figures = json_object_get(variant, wording_judged_at(variant));
    const char *samples = wording_row(pool, variant).cells[COLUMN_SAMPLES];
    double invalid = json_get_number(figures, "invalid"), excluded = json_get_number(figures, "excluded");
    double all = json_get_number(figures, "count") + excluded;
    if (invalid > 0)
        LIST_ADD(*remarks, (remark){"note", arena_format(pool, "%.0f of %.0f %s have a zero or NaN normal", invalid,
                                                         all, samples)});
    if (excluded > 0.01 * all)
        LIST_ADD(*remarks, (remark){"note", arena_format(pool, "%.0f of %.0f %s have no exact normal, and are left out",
                                                         excluded, all, samples)});
    double shadow = json_get_number(json_object_get(variant, "shadow"), "differs");
    if (shadow > 0)
        LIST_ADD(*remarks, (remark){"note", arena_format(pool, "its shadow is wrong on %s of the pixels",
                                                         wording_share(pool, shadow))});
}

remark_list wording_remarks(arena *pool, const json_t *variant) {
    remark_list remarks = {0};
    if (*json_get_text(variant, "message"))
        LIST_ADD(remarks, (remark){"why", json_get_text(variant, "message")});
    EACH (check, variant, "checks")
        if (!report_has_status(check, "pass"))
            LIST_ADD(remarks, (remark){"failed", wording_failed_check(pool, check)});
    add_causes(&remarks, pool, variant);
    if (report_has_status(variant, "fail") || json_array_size(json_object_get(variant, "causes")))
        add_worst_place(&remarks, pool, variant);
    add_counts(&remarks, pool, variant);
    EACH (note, variant, "notes")
        LIST_ADD(remarks, (remark){"note", report_string(note)});
    return remarks;
}

const char *wording_change(arena *pool, const json_t *change) {
    const char *variant = json_get_text(change, "variant");
    return arena_format(pool, "%s%s%s", variant, *variant ? ": " : "", json_get_text(change, "message"));
}

remark_list wording_result_remarks(arena *pool, const json_t *result) {
    remark_list remarks = {0};
    if (*json_get_text(result, "convention"))
        LIST_ADD(remarks, (remark){"green", json_get_text(result, "convention")});
    const json_t *stored = json_object_get(result, "stored");
    EACH (change, stored, "changes")
        LIST_ADD(remarks, (remark){"stored", wording_change(pool, change)});
    if (report_has_status(stored, "fail"))
        LIST_ADD(remarks, (remark){"fix", "If this is as it should be, store it with --update."});
    else if (stored)
        LIST_ADD(remarks, (remark){"stored", report_has_status(stored, "updated") ? "reference updated"
                                                                                  : "matches its reference"});
    return remarks;
}

const char *wording_result_name(arena *pool, const json_t *report, const json_t *result) {
    const char *name = json_get_text(result, "name"), *key = json_get_text(json_object_get(report, "sweep"), "key");
    const json_t *at = json_object_get(result, "at");
    return at ? arena_format(pool, "%s, %s = %s", name, key, wording_value(pool, at)) : name;
}

const char *wording_best_step(arena *pool, const json_t *best) {
    return arena_format(pool, "%s: %s (mean %s)", json_get_text(best, "variant"),
                        wording_value(pool, json_object_get(best, "at")),
                        wording_degrees(pool, json_get_number(best, "mean")));
}

const char *wording_tally(arena *pool, const json_t *report) {
    const char *passed = strcmp(json_get_text(report, "command"), "render") ? "passed" : "drawn";
    const struct {
        const char *status, *one, *many;
    } kinds[] = {{"pass", passed, passed},
                 {"fail", "failed", "failed"},
                 {"inconclusive", "inconclusive", "inconclusive"},
                 {"error", "error", "errors"}};
    text out = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t count = 0;
        EACH (result, report, "results")
            count += report_has_status(result, kinds[i].status);
        if (count)
            text_format(&out, "%s%zu %s", out.length ? ", " : "", count, count == 1 ? kinds[i].one : kinds[i].many);
    }
    size_t warnings = 0;
    EACH (result, report, "results")
        warnings += report_count_warnings(result);
    if (warnings)
        text_format(&out, ", with %zu warning%s", warnings, warnings == 1 ? "" : "s");
    return out.length ? keep(pool, &out) : "no inputs";
}
