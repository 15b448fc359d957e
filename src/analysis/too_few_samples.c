#include "analysis/too_few_samples.h"

#include "base/measure/fault_rule.h"

static const char *doubt_about_exclusions(const char *name, levels figures, bool at_pixels, arena *pool) {
    const stats *level = at_pixels ? figures.pixel : figures.vertex;
    if (!level)
        return NULL;
    /* A vertex is discarded if it is on nothing that can be seen. */
    const size_t unseen = at_pixels || !level->count ? 0 : level->excluded_by[EXCLUDED_DISCARDED];
    if (!too_many_excluded(level->excluded - unseen, level->count))
        return NULL;
    return arena_format(pool,
                        "%.0f%% of the %s of '%s' have no trustworthy reference, as on creases and tears; smooth the "
                        "surface, or change its segments so that they miss the kinks",
                        100 * (double)level->excluded / (double)(level->excluded + level->count),
                        at_pixels ? "pixels" : "vertices", name);
}

const char *too_few_samples_reason(const variant_result *variant, arena *pool) {
    const stats *pixel = variant->figures.pixel;
    if (pixel && !pixel->count && !pixel->excluded)
        return "no pixel is covered; aim the camera at the objects, or remove it to have them framed";
    for (size_t i = 0; i < variant->object_count; i++) {
        const object_result *object = &variant->objects[i];
        const char *doubt = doubt_about_exclusions(object->name, object->figures, object->judged_at_pixels, pool);
        if (doubt)
            return doubt;
        if (object->judged_at_pixels && !object->figures.pixel->count)
            return arena_format(pool, "'%s' is judged at its pixels, and covers none; bring it into view",
                                object->name);
    }
    const char *doubt = doubt_about_exclusions(variant->name, variant->figures, false, pool);
    return doubt ? doubt : doubt_about_exclusions(variant->name, variant->figures, true, pool);
}
