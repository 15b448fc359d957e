#include "analysis/result/result.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

const char *const verdict_names[VERDICT_COUNT] = {"pass", "inconclusive", "fail"};
const char *const change_picture_names[CHANGE_PICTURE_COUNT] = {"before", "after", "difference"};

static const char *keep(arena *pool, const char *string) {
    return string ? arena_copy(pool, string, strlen(string)) : NULL;
}

variant_result variant_result_create(const char *name, const char *title, const char *method) {
    variant_result variant = {.resolution = NAN, .shadow_differs = NAN};
    variant.name = keep(&variant.pool, name);
    variant.title = keep(&variant.pool, title);
    variant.method = keep(&variant.pool, method);
    return variant;
}

void variant_result_free(variant_result *variant) {
    explanation_free(&variant->explained);
    free(variant->checks.items);
    free(variant->normals.items);
    free(variant->files.items);
    arena_free(&variant->pool);
    *variant = (variant_result){0};
}

const stats *variant_result_worst(const variant_result *variant) {
    const stats *worst = variant->figures.vertex ? variant->figures.vertex : variant->figures.pixel;
    for (size_t i = 0; i < variant->object_count; i++)
        if (variant->objects[i].judged_at_pixels)
            worst = variant->figures.pixel;
    if (!worst || !worst->count)
        return NULL;
    for (size_t i = 0; i < variant->object_count; i++) {
        const object_result *object = &variant->objects[i];
        const stats *own = object->judged_at_pixels ? object->figures.pixel : object->figures.vertex;
        if (own && own->max > worst->max)
            worst = own;
    }
    return worst;
}

double variant_result_figure(const variant_result *variant, const char *group, const char *field) {
    if (!strcmp(group, "shadow"))
        return number_as_reported(variant->shadow_differs);
    const stats *level = strcmp(group, "pixel") ? variant->figures.vertex : variant->figures.pixel;
    return level ? stats_figure(level, field) : (double)NAN;
}

const result_file *variant_result_file(const variant_result *variant, const char *key) {
    for (size_t i = 0; i < variant->files.count; i++)
        if (!strcmp(variant->files.items[i].key, key))
            return &variant->files.items[i];
    return NULL;
}

const char *check_result_keep(check_result *result, const char *string) { return keep(&result->pool, string); }

verdict check_result_status(const check_result *result) {
    verdict worst = result->stored.changes.count ? VERDICT_FAIL : VERDICT_PASS;
    for (size_t i = 0; i < result->variants.count; i++)
        if (result->variants.items[i].status > worst && !result->variants.items[i].known)
            worst = result->variants.items[i].status;
    return worst;
}

void check_result_free(check_result *result) {
    for (size_t i = 0; i < result->variants.count; i++)
        variant_result_free(&result->variants.items[i]);
    free(result->variants.items);
    messages_free(&result->warnings);
    messages_free(&result->notes);
    free(result->stored.changes.items);
    free(result->suspects.items);
    free((void *)result->figures.items);
    arena_free(&result->pool);
    *result = (check_result){0};
}
