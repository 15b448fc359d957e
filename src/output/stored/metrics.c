#include "output/stored/metrics.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

#define METRIC(group, field, kind)                                                                                     \
    { group "." field, group, field, kind }

/* pixel.max is not here: one pixel on a silhouette decides it. */
const metric kept_metrics[METRIC_COUNT] = {
    METRIC("vertex", "count", METRIC_SAMPLE_COUNT),  METRIC("vertex", "invalid", METRIC_EXACT_COUNT),
    METRIC("vertex", "mean", METRIC_ANGLE),          METRIC("vertex", "p99", METRIC_ANGLE),
    METRIC("vertex", "max", METRIC_ANGLE),           METRIC("pixel", "count", METRIC_SAMPLE_COUNT),
    METRIC("pixel", "mean", METRIC_ANGLE),           METRIC("pixel", "p99", METRIC_ANGLE),
    METRIC("shadow", "differs", METRIC_PIXEL_SHARE),
};

/* Sorted, since causes that tie may come in any order. */
static void extract_causes(const explanation *said, variant_metrics *out, arena *pool) {
    bool found[CAUSE_COUNT] = {0};
    for (size_t i = 0; i < said->causes.count; i++)
        found[said->causes.items[i].id] = true;
    out->causes = ARENA_NEW(pool, const char *, said->causes.count);
    for (int id = 0; id < CAUSE_COUNT; id++)
        if (found[id])
            out->causes[out->cause_count++] = cause_ids[id];
    qsort((void *)out->causes, out->cause_count, sizeof *out->causes, string_order);
}

static variant_metrics extract_variant(const variant_result *variant, unsigned views, arena *pool) {
    variant_metrics out = {.name = variant->name};
    for (int i = 0; i < METRIC_COUNT; i++)
        out.figures[i] = variant_result_figure(variant, kept_metrics[i].group, kept_metrics[i].field);
    extract_causes(&variant->explained, &out, pool);
    for (int view = 0; view < VIEW_COUNT; view++) {
        const result_file *file = variant_result_file(variant, view_names[view]);
        if (file && views & 1u << view)
            out.pictures[view] = path_base_name(file->path);
    }
    return out;
}

result_metrics metrics_extract(const check_result *result, unsigned views) {
    result_metrics metrics = {0};
    for (size_t i = 0; i < result->variants.count; i++)
        LIST_ADD(metrics.variants, extract_variant(&result->variants.items[i], views, &metrics.pool));
    return metrics;
}

const variant_metrics *metrics_variant(const result_metrics *metrics, const char *name) {
    for (size_t i = 0; i < metrics->variants.count; i++)
        if (!strcmp(metrics->variants.items[i].name, name))
            return &metrics->variants.items[i];
    return NULL;
}

static void add_change(check_result *result, const variant_metrics *variant, const char *what, const char *message) {
    LIST_ADD(result->stored.changes,
             (stored_change){.variant = check_result_keep(result, variant->name), .what = what, .message = message});
}

/* By how much a figure may differ from its `stored` value. */
static double allowance(metric_kind kind, double stored, const stored_tolerances *tolerances) {
    switch (kind) {
    case METRIC_ANGLE: return tolerances->of[STORED_DEGREES] + tolerances->of[STORED_RELATIVE] * stored;
    case METRIC_SAMPLE_COUNT: return tolerances->of[STORED_PIXELS] * stored;
    case METRIC_PIXEL_SHARE: return tolerances->of[STORED_PIXELS];
    default: return 0;
    }
}

static void compare_figures(const variant_metrics *before, const variant_metrics *after,
                            const stored_tolerances *tolerances, check_result *result) {
    for (int i = 0; i < METRIC_COUNT; i++) {
        const char *name = kept_metrics[i].name, *unit = kept_metrics[i].kind == METRIC_ANGLE ? "°" : "";
        double then = before->figures[i], now = after->figures[i];
        double allowed = allowance(kept_metrics[i].kind, then, tolerances);
        if (isnan(then) != isnan(now))
            add_change(result, after, name,
                       arena_format(&result->pool, "%s is %s", name, isnan(now) ? "gone" : "not stored"));
        else if (fabs(now - then) > allowed)
            add_change(result, after, name,
                       arena_format(&result->pool, "%s went from %.7g%s to %.7g%s; it may move by %.3g%s", name, then,
                                    unit, now, unit, allowed, unit));
    }
}

static char *list_causes(const variant_metrics *variant) {
    text ids = {0};
    for (size_t i = 0; i < variant->cause_count; i++)
        text_format(&ids, "%s%s", i ? " and " : "", variant->causes[i]);
    text_add(&ids, ids.length ? "" : "none");
    return ids.chars;
}

/* A cause is norma's explanation of the figures, and another version may explain the same figures better. */
static void compare_causes(const variant_metrics *before, const variant_metrics *after, messages *notes) {
    char *then = list_causes(before), *now = list_causes(after);
    if (strcmp(then, now) != 0)
        messages_add(notes, "The cause of '%s' is %s, where the stored reference has %s; --update stores the new one.",
                     after->name, now, then);
    free(then);
    free(now);
}

void metrics_compare(const result_metrics *before, const result_metrics *after, const stored_tolerances *tolerances,
                     check_result *result) {
    for (size_t i = 0; i < after->variants.count; i++) {
        const variant_metrics *now = &after->variants.items[i], *then = metrics_variant(before, now->name);
        if (then) {
            compare_figures(then, now, tolerances, result);
            compare_causes(then, now, &result->notes);
        } else {
            add_change(result, now, "variant", "this variant has no stored reference");
        }
    }
    for (size_t i = 0; i < before->variants.count; i++) {
        const variant_metrics *then = &before->variants.items[i];
        if (!metrics_variant(after, then->name))
            add_change(result, then, "variant", "this variant is stored, but is no longer in the scene");
    }
}

void metrics_free(result_metrics *metrics) {
    free(metrics->variants.items);
    arena_free(&metrics->pool);
    *metrics = (result_metrics){0};
}
