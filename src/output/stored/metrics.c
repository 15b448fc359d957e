#include "output/stored/metrics.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "output/report/report.h"

typedef enum { ANGLE, EXACT_COUNT, SAMPLE_COUNT, PIXEL_SHARE } figure_kind;

/* pixel.max is not here: one pixel on a silhouette decides it. */
static const struct {
    const char *name;
    figure_kind kind;
} kept[] = {
    {"vertex.count", SAMPLE_COUNT},  {"vertex.invalid", EXACT_COUNT}, {"vertex.mean", ANGLE}, {"vertex.p99", ANGLE},
    {"vertex.max", ANGLE},           {"pixel.count", SAMPLE_COUNT},   {"pixel.mean", ANGLE},  {"pixel.p99", ANGLE},
    {"shadow.differs", PIXEL_SHARE},
};

static json_t *figure_of(const json_t *variant, const char *name) {
    const char *dot = strchr(name, '.');
    return json_object_get(json_object_getn(variant, name, (size_t)(dot - name)), dot + 1);
}

/* Sorted and without repeats, since causes that tie may come in any order. */
static json_t *causes_of(const json_t *variant) {
    json_t *ids = json_array();
    EACH (cause, variant, "causes") {
        const char *id = json_get_text(cause, "id");
        size_t at = 0;
        while (at < json_array_size(ids) && strcmp(report_string(json_array_get(ids, at)), id) < 0)
            at++;
        if (strcmp(report_string(json_array_get(ids, at)), id) != 0)
            json_array_insert_new(ids, at, json_string(id));
    }
    return ids;
}

static json_t *extract_variant(const json_t *variant) {
    json_t *figures = json_object(), *pictures = json_object();
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (json_is_number(figure_of(variant, kept[i].name)))
            json_object_set(figures, kept[i].name, figure_of(variant, kept[i].name));
    for (int view = 0; view < VIEW_COUNT; view++) {
        const char *path = json_get_text(json_object_get(variant, "pictures"), view_names[view]);
        if (*path && STORED_PICTURES & 1 << view)
            json_object_set_new(pictures, view_names[view], json_string(path_base_name(path)));
    }
    return json_pack("{ss so so so}", "name", json_get_text(variant, "name"), "figures", figures, "causes",
                     causes_of(variant), "pictures", pictures);
}

json_t *metrics_extract(const json_t *result) {
    json_t *variants = json_array();
    EACH (variant, result, "variants")
        json_array_append_new(variants, extract_variant(variant));
    return json_pack("{si so}", "format", FIGURES_FORMAT, "variants", variants);
}

static bool is_well_formed(const json_t *stored) {
    EACH (variant, stored, "variants") {
        if (!json_is_object(json_object_get(variant, "figures")) || !json_is_array(json_object_get(variant, "causes")))
            return false;
        for (int view = 0; view < VIEW_COUNT; view++)
            if (strchr(json_get_text(json_object_get(variant, "pictures"), view_names[view]), '/'))
                return false;
    }
    return json_get_number(stored, "format") == FIGURES_FORMAT && json_is_array(json_object_get(stored, "variants"));
}

json_t *metrics_parse(const char *bytes, size_t size, const char *path, error *err) {
    json_error_t problem;
    json_t *stored = json_loadb(bytes, size, 0, &problem);
    if (!stored)
        error_write_at(err, (location){path, problem.line > 0 ? problem.line : 0, problem.column},
                       "this reference is damaged (%s); restore it, or store it again with --update", problem.text);
    else if (json_get_number(stored, "format") > FIGURES_FORMAT)
        error_write_at(err, (location){.file = path}, "a later norma stored this; upgrade, or store it with --update");
    else if (!is_well_formed(stored))
        error_write_at(err, (location){.file = path}, "this is not a stored reference; store one with --update");
    else
        return stored;
    json_decref(stored);
    return NULL;
}

const json_t *metrics_variant(const json_t *stored, const char *name) {
    EACH (variant, stored, "variants")
        if (!strcmp(json_get_text(variant, "name"), name))
            return variant;
    return NULL;
}

static void add_change(json_t *changes, const json_t *variant, const char *what, json_t *message) {
    json_array_append_new(
        changes, json_pack("{ss ss so}", "variant", json_get_text(variant, "name"), "what", what, "message", message));
}

static double allowance(figure_kind kind, double stored, const stored_tolerances *tolerances) {
    switch (kind) {
    case ANGLE: return tolerances->of[STORED_DEGREES] + tolerances->of[STORED_RELATIVE] * stored;
    case SAMPLE_COUNT: return tolerances->of[STORED_PIXELS] * stored;
    case PIXEL_SHARE: return tolerances->of[STORED_PIXELS];
    default: return 0;
    }
}

static void compare_figures(const json_t *before, const json_t *after, const stored_tolerances *tolerances,
                            json_t *changes) {
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        const char *name = kept[i].name, *unit = kept[i].kind == ANGLE ? "°" : "";
        double then = json_get_number(json_object_get(before, "figures"), name);
        double now = json_get_number(json_object_get(after, "figures"), name);
        double allowed = allowance(kept[i].kind, then, tolerances);
        if (isnan(then) != isnan(now))
            add_change(changes, after, name, json_format("%s is %s", name, isnan(now) ? "gone" : "not stored"));
        else if (fabs(now - then) > allowed)
            add_change(changes, after, name,
                       json_format("%s went from %.7g%s to %.7g%s; it may move by %.3g%s", name, then, unit, now, unit,
                                   allowed, unit));
    }
}

static char *list_causes(const json_t *variant) {
    text ids = {0};
    EACH (id, variant, "causes")
        text_format(&ids, "%s%s", id_index ? " and " : "", report_string(id));
    text_add(&ids, ids.length ? "" : "none");
    return ids.chars;
}

/* A cause is norma's explanation of the figures, and another version may explain the same figures better. */
static void compare_causes(const json_t *before, const json_t *after, json_t *notes) {
    char *then = list_causes(before), *now = list_causes(after);
    if (strcmp(then, now) != 0)
        json_array_append_new(notes, json_format("The cause of '%s' is %s, where the stored reference has %s; "
                                                 "--update stores the new one.",
                                                 json_get_text(after, "name"), now, then));
    free(then);
    free(now);
}

void metrics_compare(const json_t *before, const json_t *after, const stored_tolerances *tolerances, json_t *changes,
                     json_t *notes) {
    EACH (now, after, "variants") {
        const json_t *then = metrics_variant(before, json_get_text(now, "name"));
        if (then) {
            compare_figures(then, now, tolerances, changes);
            compare_causes(then, now, notes);
        } else {
            add_change(changes, now, "variant", json_string("this variant has no stored reference"));
        }
    }
    EACH (then, before, "variants")
        if (!metrics_variant(after, json_get_text(then, "name")))
            add_change(changes, then, "variant", json_string("this variant is stored, but is no longer in the scene"));
}
