#include "output/report/wording.h"

#include <stdlib.h>
#include <string.h>

#include "output/figure/readout.h"
#include "output/report/readable_values.h"
#include "output/report/report.h"

/* Enough for all that fp32 holds. */
enum { VALUE_DIGITS = 7 };

const json_t *wording_figures(const json_t *variant) { return json_object_get(variant, readout_level(variant)); }

const char *wording_samples(const json_t *variant) {
    return strcmp(readout_level(variant), "pixel") ? "vertices" : "pixels";
}

const char *wording_cause_ids(arena *pool, const json_t *variant, const char *either) {
    json_t *seen = json_object();
    text ids = {0};
    EACH (cause, variant, "causes") {
        const char *id = json_get_text(cause, "id");
        if (!json_object_get(seen, id))
            text_format(&ids, "%s%s",
                        !ids.length                                       ? ""
                        : readout_is_alternative(cause_list, cause_index) ? either
                                                                          : ", ",
                        id);
        json_object_set_new(seen, id, json_true());
    }
    json_decref(seen);
    return readable_keep(pool, &ids);
}

static bool expects_no_cause(const json_t *check) { return !strcmp(json_get_text(check, "expect"), "cause == none"); }

const char *wording_failed_check(arena *pool, const json_t *check) {
    const json_t *value = json_object_get(check, "value");
    const char *found =
        json_is_number(value) || json_is_string(value) ? readable_value(pool, value, VALUE_DIGITS) : "not a number";
    return arena_format(pool, "expected %s, but it is %s", json_get_text(check, "expect"), found);
}

/* Most people never wrote the default expectation, so its failure is told by what was measured. */
static const char *failure_of(arena *pool, const json_t *variant, const json_t *check) {
    double over = json_get_number(wording_figures(variant), "over"), tolerance = json_get_number(variant, "tolerance");
    if (!expects_no_cause(check) || !(over > 0) || isnan(tolerance))
        return wording_failed_check(pool, check);
    return arena_format(pool, "%s of the %s are off by more than the tolerance, %.4g°", readable_share(pool, over),
                        wording_samples(variant), tolerance);
}

static void add_verdict(remark_list *remarks, arena *pool, const json_t *variant) {
    text expected = {0};
    EACH (check, variant, "checks") {
        if (!report_has_status(check, "pass") && !report_has_status(variant, "inconclusive"))
            LIST_ADD(*remarks, (remark){"failed", failure_of(pool, variant, check)});
        text_format(&expected, "%s`%s`", check_index ? " and " : "", json_get_text(check, "expect"));
    }
    const char *qualifier = readout_pass_qualifier(variant), *all = readable_keep(pool, &expected);
    if (!strcmp(qualifier, "expected"))
        LIST_ADD(*remarks,
                 (remark){"passes", arena_format(pool, "It is meant to be wrong: the scene expects %s.", all)});
    else if (!strcmp(qualifier, "allowed"))
        LIST_ADD(*remarks, (remark){"passes", arena_format(pool, "The scene asks only for %s.", all)});
    else if (!strcmp(qualifier, "accepted"))
        LIST_ADD(*remarks, (remark){"passes", "Engines approximate so on purpose; `--strict` would fail it."});
    else if (report_has_status(variant, "fail") && readout_only_approximates(variant))
        LIST_ADD(*remarks, (remark){"strict", "Engines approximate so on purpose; it passes without `--strict`."});
}

static void add_worst_place(remark_list *remarks, arena *pool, const json_t *variant) {
    const json_t *figures = readout_worst(variant), *worst = json_object_get(figures, "worst");
    if (!worst)
        return;
    const char *owner = "";
    EACH (object, variant, "objects") {
        const json_t *own = json_object_get(json_object_get(object, json_get_text(object, "judged_at")), "worst");
        if (json_array_size(object_list) > 1 && json_equal(own, worst))
            owner = arena_format(pool, " on %s", json_get_text(object, "name"));
    }
    const char *sentence = arena_format(
        pool, "%s%s at %s: got %s, want %s", readable_degrees(pool, json_get_number(figures, "max")), owner,
        readable_vector(pool, json_object_get(worst, "position")), readable_vector(pool, json_object_get(worst, "got")),
        readable_vector(pool, json_object_get(worst, "want")));
    LIST_ADD(*remarks, (remark){"worst", sentence});
}

static void add_causes(remark_list *remarks, arena *pool, const json_t *variant) {
    bool several_objects = json_array_size(json_object_get(variant, "objects")) > 1;
    EACH (cause, variant, "causes") {
        const char *object = several_objects ? json_get_text(cause, "object") : "", *fix = json_get_text(cause, "fix");
        const char *sentence = arena_format(pool, "%s%s%s: %s", json_get_text(cause, "id"), *object ? " on " : "",
                                            object, json_get_text(cause, "message"));
        LIST_ADD(*remarks, (remark){readout_is_alternative(cause_list, cause_index) ? "or" : "cause", sentence});
        if (*fix)
            LIST_ADD(*remarks, (remark){"fix", fix});
    }
}

/* What the table's figures leave out, or would hide. */
static void add_counts(remark_list *remarks, arena *pool, const json_t *variant) {
    const json_t *figures = wording_figures(variant);
    const char *samples = wording_samples(variant);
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
                                                         readable_share(pool, shadow))});
}

remark_list wording_remarks(arena *pool, const json_t *variant) {
    remark_list remarks = {0};
    const char *why = json_get_text(variant, "why");
    if (report_is_known(variant))
        LIST_ADD(remarks, (remark){"known", *why ? why : "The baseline holds this fault."});
    if (*json_get_text(variant, "message"))
        LIST_ADD(remarks, (remark){"why", json_get_text(variant, "message")});
    add_verdict(&remarks, pool, variant);
    add_causes(&remarks, pool, variant);
    if (report_has_status(variant, "fail") || json_array_size(json_object_get(variant, "causes")))
        add_worst_place(&remarks, pool, variant);
    add_counts(&remarks, pool, variant);
    EACH (note, variant, "notes")
        LIST_ADD(remarks, (remark){"note", report_string(note)});
    return remarks;
}

void wording_drop_repeats(arena *pool, remark_list *remarks, const char *heading, json_t *said) {
    size_t kept = 0;
    for (size_t i = 0; i < remarks->count; i++) {
        remark each = remarks->items[i];
        bool is_cause = !strcmp(each.label, "cause") || !strcmp(each.label, "or"), is_why = !strcmp(each.label, "why");
        const json_t *earlier = json_object_get(said, each.text);
        if (!earlier && (is_cause || is_why || !strcmp(each.label, "note") || !strcmp(each.label, "fix")))
            json_object_set_new(said, each.text, json_text(heading));
        if (earlier && is_cause)
            each.text =
                arena_format(pool, "%.*s, as for %s", (int)strcspn(each.text, ":"), each.text, report_string(earlier));
        else if (earlier)
            each.text = arena_format(pool, "as for %s", report_string(earlier));
        if (!earlier || is_cause || is_why)
            remarks->items[kept++] = each;
    }
    remarks->count = kept;
}

const char *wording_change(arena *pool, const json_t *change) {
    const char *variant = json_get_text(change, "variant");
    return arena_format(pool, "%s%s%s", variant, *variant ? ": " : "", json_get_text(change, "message"));
}

/* "shape sphere, normal vN, space world, aPos is position, uTime = 1.3" */
static const char *guesses_of(arena *pool, json_t *assumed) {
    text out = {0};
    const char *key, *name;
    json_t *guess, *value;
    json_object_foreach(assumed, key, guess) {
        const char *verb = !strcmp(key, "bind") ? "is" : !strcmp(key, "uniforms") ? "=" : NULL;
        if (!verb) {
            text_format(&out, "%s%s %s", out.length ? ", " : "", key, readable_value(pool, guess, VALUE_DIGITS));
            continue;
        }
        json_object_foreach(guess, name, value) {
            text_format(&out, "%s%s %s %s", out.length ? ", " : "", name, verb,
                        readable_value(pool, value, VALUE_DIGITS));
        }
    }
    return readable_keep(pool, &out);
}

static void add_stored(remark_list *remarks, arena *pool, const json_t *stored) {
    EACH (change, stored, "changes")
        LIST_ADD(*remarks, (remark){"stored", wording_change(pool, change)});
    if (report_has_status(stored, "fail"))
        LIST_ADD(*remarks, (remark){"fix", "If this is as it should be, store it with `--update`."});
    else if (stored)
        LIST_ADD(*remarks, (remark){"stored", report_has_status(stored, "updated") ? "reference updated"
                                                                                   : "matches its reference"});
}

static void add_repairs(remark_list *remarks, arena *pool, const json_t *result) {
    EACH (change, result, "changes") {
        LIST_ADD(*remarks, (remark){"mended", arena_format(pool, "%s: %s", json_get_text(change, "id"),
                                                           json_get_text(change, "message"))});
        if (*json_get_text(change, "where"))
            LIST_ADD(*remarks, (remark){"where", json_get_text(change, "where")});
    }
    const char *output = json_get_text(result, "output");
    if (*output && json_array_size(json_object_get(result, "changes")))
        LIST_ADD(*remarks, (remark){"wrote", output});
    else if (*output)
        LIST_ADD(*remarks, (remark){"copied", arena_format(pool, "unchanged, to %s", output)});
}

static void add_known(remark_list *remarks, arena *pool, const json_t *result) {
    size_t known = 0;
    EACH (finding, result, "findings")
        known += !strcmp(report_severity(finding), "known");
    if (known)
        LIST_ADD(*remarks, (remark){"known", arena_format(pool, "%s that the baseline holds",
                                                          readable_count(pool, known, "finding"))});
}

/* "7 of frame 50, 70 copies; judged `vNormal` in view space" */
static const char *describe_draw(arena *pool, const json_t *call) {
    text out = {0};
    text_format(&out, "%.0f of frame %.0f", json_get_number(call, "number"), json_get_number(call, "frame"));
    static const char *const counts[] = {"copies", "instances"};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (json_get_number(call, counts[i]) > 1)
            text_format(&out, ", %.0f %s", json_get_number(call, counts[i]), counts[i]);
    if (*json_get_text(call, "normal"))
        text_format(&out, "; judged `%s`", json_get_text(call, "normal"));
    if (*json_get_text(call, "normal") && *json_get_text(call, "space"))
        text_format(&out, " in %s space", json_get_text(call, "space"));
    return readable_keep(pool, &out);
}

remark_list wording_result_remarks(arena *pool, const json_t *result) {
    remark_list remarks = {0};
    if (*json_get_text(result, "convention"))
        LIST_ADD(remarks, (remark){"green", json_get_text(result, "convention")});
    if (json_object_get(result, "draw") && !report_has_status(result, "pass"))
        LIST_ADD(remarks, (remark){"draw", describe_draw(pool, json_object_get(result, "draw"))});
    add_known(&remarks, pool, result);
    add_repairs(&remarks, pool, result);
    add_stored(&remarks, pool, json_object_get(result, "stored"));
    EACH (note, result, "notes")
        LIST_ADD(remarks, (remark){"note", report_string(note)});
    const char *guesses = guesses_of(pool, json_object_get(result, "assumed"));
    if (*guesses)
        LIST_ADD(remarks, (remark){"assumed", guesses});
    if (*guesses && *json_get_text(result, "command"))
        LIST_ADD(remarks, (remark){"repeat", json_get_text(result, "command")});
    return remarks;
}

remark_list wording_finding_remarks(const json_t *finding) {
    static const char *const keys[] = {"where", "fix", "left"};
    remark_list remarks = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (*json_get_text(finding, keys[i]))
            LIST_ADD(remarks, (remark){keys[i], json_get_text(finding, keys[i])});
    return remarks;
}

bool wording_is_verbatim(remark each) { return !strcmp(each.label, "repeat"); }

const char *wording_result_name(arena *pool, const json_t *report, const json_t *result) {
    const char *name = json_get_text(result, "name"), *key = json_get_text(json_object_get(report, "sweep"), "key");
    return *key ? arena_format(pool, "%s, %s = %s", name, key, wording_swept_value(result)) : name;
}

const char *wording_swept_value(const json_t *result) { return json_get_text(result, "label"); }

bool wording_has_resolution(const json_t *variant) {
    return report_has_status(variant, "pass") &&
           json_get_number(variant, "resolution") > 2 * json_get_number(variant, "tolerance");
}

const char *wording_resolution(arena *pool, const json_t *variant) {
    return wording_has_resolution(variant) ? arena_format(pool, "%.3g°", json_get_number(variant, "resolution")) : "";
}
