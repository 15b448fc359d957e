#include "cli/sweep_no_effect.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "output/report/report.h"

static bool has_part(const char *key, const char *part) {
    size_t length = strlen(part);
    for (const char *at = key; at; at = strchr(at, '.') ? strchr(at, '.') + 1 : NULL)
        if (!strncasecmp(at, part, length) && (!at[length] || at[length] == '.'))
            return true;
    return false;
}

/* Some keys change only the pictures, or only what is expected. */
static bool should_change_figures(const vary *sweep) {
    static const char *const exempt[] = {"lights", "material", "image", "figure", "camera", "title", "expect"};
    for (size_t i = 0; i < sweep->keys.count; i++) {
        const char *key = sweep->keys.items[i];
        bool is_exempt = false;
        for (size_t k = 0; strchr(key, '.') && !has_part(key, "uniforms") && k < COUNT_OF(exempt); k++)
            is_exempt |= has_part(key, exempt[k]);
        if (!is_exempt)
            return true;
    }
    return false;
}

static json_t *figures_of(const json_t *result, size_t variant) {
    json_t *figures = json_copy(json_array_get(json_object_get(result, "variants"), variant));
    json_object_del(figures, "pictures");
    return figures;
}

static bool varies(const json_t *report, size_t variant) {
    json_t *first = figures_of(json_array_get(json_object_get(report, "results"), 0), variant);
    bool differs = false;
    EACH (result, report, "results") {
        json_t *figures = figures_of(result, variant);
        differs |= !json_equal(first, figures);
        json_decref(figures);
    }
    json_decref(first);
    return differs;
}

static bool values_differ(const vary *sweep) {
    for (size_t i = 1; i < json_array_size(sweep->at); i++)
        if (!json_equal(json_array_get(sweep->at, 0), json_array_get(sweep->at, i)))
            return true;
    return false;
}

static bool should_vary(const vary *sweep) { return values_differ(sweep) && should_change_figures(sweep); }

static const json_t *first_result(const json_t *report) {
    return json_array_get(json_object_get(report, "results"), 0);
}

static bool any_varies(const json_t *report) {
    for (size_t i = 0; i < json_array_size(json_object_get(first_result(report), "variants")); i++)
        if (varies(report, i))
            return true;
    return false;
}

/* A key of one variant's is not meant to change the others. */
static bool is_meant_for_all(const json_t *report, const vary *sweep) {
    return should_vary(sweep) && !(has_part(sweep->key, "variants") && any_varies(report));
}

unreached_variants sweep_find_unreached(const json_t *report, const vary *sweep, arena *pool) {
    unreached_variants found = {0};
    /* A variant with a tolerance of its own was still tested on all that there is to test. */
    if (!is_meant_for_all(report, sweep) || (!strcmp(sweep->key, "tolerance") && any_varies(report)))
        return found;
    EACH (variant, first_result(report), "variants")
        if (report_has_status(variant, "pass") && !varies(report, variant_index))
            LIST_ADD(found.names, arena_format(pool, "%s", json_get_text(variant, "name")));
    found.doubt = arena_format(
        pool, "every value of %s gave the same figures: it has no effect, or -u, --set or a variant overrides it",
        sweep->key);
    return found;
}

void sweep_no_effect_warn(json_t *report, const vary *sweep) {
    if (!is_meant_for_all(report, sweep))
        return;
    const json_t *first = first_result(report);
    text names = {0};
    EACH (variant, first, "variants")
        if (!varies(report, variant_index))
            text_format(&names, "%s'%s'", names.length ? ", " : "", json_get_text(variant, "name"));
    if (names.length)
        json_array_append_new(json_object_get(first, "warnings"),
                              json_format("--vary: warning: %s changed nothing in %s", sweep->key, names.chars));
    free(names.chars);
}
