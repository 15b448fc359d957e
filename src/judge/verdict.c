#include "judge/verdict.h"

#include <string.h>

const char *const verdict_names[] = {"pass", "inconclusive", "fail"};

typedef struct {
    json_t *list; /* the report's `checks` */
    bool failed, cause_failed;
    bool lacked_a_figure; /* which fails only if the samples give no excuse */
} checks;

/* Written so that NaN, which also stands for a missing figure, holds nothing. */
static bool holds(double value, relation how, double bound) {
    switch (how) {
    case RELATION_LESS: return value < bound;
    case RELATION_AT_MOST: return value <= bound;
    case RELATION_MORE: return value > bound;
    default: return value >= bound;
    }
}

static void add_check(checks *all, const char *expect, json_t *value, bool held) {
    json_array_append_new(all->list, json_pack("{so so ss}", "expect", json_text(expect), "value", value, "status",
                                               held ? "pass" : "fail"));
}

static void check_cause(checks *all, const json_t *causes, const expectation *expect) {
    const char *found = json_array_size(causes) ? json_get_text(json_array_get(causes, 0), "id") : "none";
    for (size_t i = 0; i < json_array_size(causes); i++)
        if (!strcmp(json_get_text(json_array_get(causes, i), "id"), expect->cause))
            found = expect->cause;
    bool held = !strcmp(found, expect->cause);
    add_check(all, expect->text, json_text(found), held);
    all->cause_failed |= !held;
}

/* The figure as the report rounds it, so that a reader comes to the same verdict. NULL if there is none. */
static json_t *figure_of(const variant_outcome *found, const expectation *expect) {
    if (!strcmp(expect->group, "shadow"))
        return isnan(found->shadow_differs) ? NULL : json_figure(found->shadow_differs);
    const stats *level = strcmp(expect->group, "pixel") ? found->figures.vertex : found->figures.pixel;
    return level ? stats_figure(level, expect->field) : NULL;
}

static void check_figure(checks *all, const variant_outcome *found, const expectation *expect) {
    json_t *value = figure_of(found, expect);
    bool known = json_is_number(value),
         held = known && holds(json_number_value(value), expect->relation, expect->bound);
    add_check(all, expect->text, value ? value : json_null(), held);
    all->failed |= known && !held;
    all->lacked_a_figure |= !known;
}

/* They fail by themselves, unless the scene expects them or a failed check has said so already. */
static void check_invalid_normals(checks *all, const variant_outcome *found, const expectation *expectations,
                                  size_t count) {
    for (const expectation *expect = expectations; expect < expectations + count; expect++)
        if (expect->cause ? !strcmp(expect->cause, "not-finite") : !strcmp(expect->field, "invalid"))
            return;
    const stats *vertex = found->figures.vertex, *level = vertex && vertex->invalid ? vertex : found->figures.pixel;
    if (!count || all->cause_failed || !level || !level->invalid)
        return;
    add_check(all, level == vertex ? "vertex.invalid <= 0" : "pixel.invalid <= 0",
              json_integer((json_int_t)level->invalid), false);
    all->failed = true;
}

static json_t *doubt_about_exclusions(const levels *figures, bool at_pixels) {
    const stats *level = at_pixels ? figures->pixel : figures->vertex;
    if (!level || 3 * level->excluded <= level->count)
        return NULL;
    return json_format("%.0f%% of the %s of '%s' have no trustworthy reference, as on creases and tears; smooth the "
                       "surface, or change its segments so that they miss the kinks",
                       100 * (double)level->excluded / (double)(level->excluded + level->count),
                       at_pixels ? "pixels" : "vertices", figures->name);
}

static json_t *doubt_about_samples(const variant_outcome *found) {
    const stats *pixel = found->figures.pixel;
    if (pixel && !pixel->count && !pixel->excluded)
        return json_string("no pixel is covered; aim the camera at the objects, or remove it to have them framed");
    json_t *doubt = NULL;
    for (const object_outcome *each = found->objects; each < found->objects + found->object_count && !doubt; each++) {
        doubt = doubt_about_exclusions(&each->figures, each->judged_at_pixels);
        if (!doubt && each->judged_at_pixels && !each->figures.pixel->count)
            doubt =
                json_format("'%s' is judged at its pixels, and covers none; bring it into view", each->figures.name);
    }
    doubt = doubt ? doubt : doubt_about_exclusions(&found->figures, false);
    doubt = doubt ? doubt : doubt_about_exclusions(&found->figures, true);
    return doubt || !found->gap ? doubt : json_text(found->gap);
}

static json_t *describe_level(const stats *level) { return level ? stats_to_json(level) : NULL; }

static json_t *describe(const variant_outcome *found) {
    json_t *objects = json_array();
    for (const object_outcome *each = found->objects; each < found->objects + found->object_count; each++)
        json_array_append_new(
            objects, json_pack("{so so* so* ss ss}", "name", json_text(each->figures.name), "vertex",
                               describe_level(each->figures.vertex), "pixel", describe_level(each->figures.pixel),
                               "judged_at", each->judged_at_pixels ? "pixel" : "vertex", "reference", each->reference));
    json_t *shadow =
        isnan(found->shadow_differs) ? NULL : json_pack("{so}", "differs", json_figure(found->shadow_differs));
    return json_pack("{so so* so* so so* sO sO}", "tolerance", json_figure(found->tolerance), "vertex",
                     describe_level(found->figures.vertex), "pixel", describe_level(found->figures.pixel), "objects",
                     objects, "shadow", shadow, "causes", found->causes, "notes", found->notes);
}

verdict verdict_judge(const variant_outcome *found, const expectation *expectations, size_t count, json_t *variant) {
    checks all = {.list = json_array()};
    for (const expectation *expect = expectations; expect < expectations + count; expect++) {
        if (expect->cause)
            check_cause(&all, found->causes, expect);
        else
            check_figure(&all, found, expect);
    }
    check_invalid_normals(&all, found, expectations, count);
    json_t *message = found->doubt ? json_text(found->doubt) : doubt_about_samples(found);
    bool failed = all.failed || all.cause_failed || (all.lacked_a_figure && !message);
    verdict status = failed && !found->doubt ? VERDICT_FAIL : message ? VERDICT_INCONCLUSIVE : VERDICT_PASS;
    json_object_update_new(variant, describe(found));
    json_object_update_new(
        variant, json_pack("{so ss so*}", "checks", all.list, "status", verdict_names[status], "message", message));
    return status;
}
