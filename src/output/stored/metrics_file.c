#include "output/stored/metrics_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "output/report/formats.h"
#include "output/report/report.h"

enum { METRICS_FORMAT = 1, MOST_METRICS_BYTES = 4 << 20 };

static const char *picture_of(const json_t *variant, int view) {
    return json_get_text(json_object_get(variant, "pictures"), view_names[view]);
}

static bool is_well_formed(const json_t *stored) {
    EACH (variant, stored, "variants") {
        if (!json_is_object(json_object_get(variant, "figures")) || !json_is_array(json_object_get(variant, "causes")))
            return false;
        for (int view = 0; view < VIEW_COUNT; view++)
            if (strchr(picture_of(variant, view), '/'))
                return false;
    }
    return json_get_number(stored, "format") == METRICS_FORMAT && json_is_array(json_object_get(stored, "variants"));
}

static variant_metrics variant_from_json(const json_t *variant, arena *pool) {
    variant_metrics out = {.name = arena_format(pool, "%s", json_get_text(variant, "name"))};
    for (int i = 0; i < METRIC_COUNT; i++)
        out.figures[i] = json_get_number(json_object_get(variant, "figures"), kept_metrics[i].name);
    out.causes = ARENA_NEW(pool, const char *, json_array_size(json_object_get(variant, "causes")));
    EACH (id, variant, "causes")
        out.causes[out.cause_count++] = arena_format(pool, "%s", report_string(id));
    for (int view = 0; view < VIEW_COUNT; view++)
        if (*picture_of(variant, view))
            out.pictures[view] = arena_format(pool, "%s", picture_of(variant, view));
    return out;
}

static bool check_format(const json_t *stored, const char *path, error *err) {
    if (json_get_number(stored, "format") > METRICS_FORMAT)
        return error_in(err, path, "a later norma stored this; upgrade, or store it with --update");
    return is_well_formed(stored) || error_in(err, path, "this is not a stored reference; store one with --update");
}

bool metrics_file_parse(const char *bytes, size_t size, const char *path, result_metrics *out, error *err) {
    *out = (result_metrics){0};
    json_error_t problem;
    json_t *stored = json_parse_saved(bytes, size, 0, &problem);
    if (!stored) {
        error_write_at(err, (location){path, problem.line > 0 ? problem.line : 0, problem.column},
                       "this reference is damaged (%s); restore it, or store it again with --update", problem.text);
        return false;
    }
    bool ok = check_format(stored, path, err);
    if (ok)
        EACH (variant, stored, "variants")
            LIST_ADD(out->variants, variant_from_json(variant, &out->pool));
    json_decref(stored);
    return ok;
}

bool metrics_file_read(const char *path, result_metrics *out, error *err) {
    *out = (result_metrics){0};
    size_t size;
    char *bytes = file_read(path, MOST_METRICS_BYTES, (location){0}, &size, err);
    bool ok = bytes && metrics_file_parse(bytes, size, path, out, err);
    free(bytes);
    return ok;
}

static json_t *variant_to_json(const variant_metrics *variant) {
    json_t *figures = json_object(), *causes = json_array(), *pictures = json_object();
    for (int i = 0; i < METRIC_COUNT; i++) {
        double figure = variant->figures[i];
        bool is_count = stats_figure_is_count(kept_metrics[i].field);
        if (isfinite(figure))
            json_object_set_new(figures, kept_metrics[i].name,
                                is_count ? json_integer((json_int_t)figure) : json_figure(figure));
    }
    for (size_t i = 0; i < variant->cause_count; i++)
        json_array_append_new(causes, json_text(variant->causes[i]));
    for (int view = 0; view < VIEW_COUNT; view++)
        if (variant->pictures[view])
            json_object_set_new(pictures, view_names[view], json_text(variant->pictures[view]));
    return json_pack("{so so so so}", "name", json_text(variant->name), "figures", figures, "causes", causes,
                     "pictures", pictures);
}

bool metrics_file_write(const char *path, const result_metrics *metrics, error *err) {
    json_t *variants = json_array();
    for (size_t i = 0; i < metrics->variants.count; i++)
        json_array_append_new(variants, variant_to_json(&metrics->variants.items[i]));
    json_t *stored = json_pack("{si so}", "format", METRICS_FORMAT, "variants", variants);
    text content = {0};
    report_as_json(&content, stored);
    bool ok = file_write(path, content.chars, content.length, err);
    free(content.chars);
    json_decref(stored);
    return ok;
}
