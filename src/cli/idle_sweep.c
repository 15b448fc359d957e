#include "cli/idle_sweep.h"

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
    static const char *const idle[] = {"lights", "material", "image", "figure", "camera", "title", "expect"};
    for (size_t i = 0; i < sweep->keys.count; i++) {
        const char *key = sweep->keys.items[i];
        bool is_idle = false;
        for (size_t k = 0; strchr(key, '.') && !has_part(key, "uniforms") && k < COUNT_OF(idle); k++)
            is_idle |= has_part(key, idle[k]);
        if (!is_idle)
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

static void refuse_to_pass(json_t *report, const vary *sweep) {
    EACH (result, report, "results") {
        if (!report_has_status(result, "pass"))
            continue;
        json_object_set_new(result, "status", json_string("inconclusive"));
        json_object_set_new(result, "message",
                            json_format("every value of %s gave the same figures: it has no effect, or -u, --set or a "
                                        "variant overrides it",
                                        sweep->key));
    }
    if (report_has_status(report, "pass"))
        json_object_set_new(report, "status", json_string("inconclusive"));
}

void idle_sweep_flag(json_t *report, const vary *sweep) {
    json_t *first = json_array_get(json_object_get(report, "results"), 0);
    if (!values_differ(sweep) || !should_change_figures(sweep))
        return;
    text names = {0};
    bool any_varies = false;
    EACH (variant, first, "variants") {
        if (varies(report, variant_index))
            any_varies = true;
        else
            text_format(&names, "%s'%s'", names.length ? ", " : "", json_get_text(variant, "name"));
    }
    if (names.length && !any_varies)
        refuse_to_pass(report, sweep);
    /* A key of one variant's is not meant to change the others. */
    if (names.length && !(any_varies && has_part(sweep->key, "variants")))
        json_array_append_new(json_object_get(first, "warnings"),
                              json_format("--vary: warning: %s changed nothing in %s", sweep->key, names.chars));
    free(names.chars);
}
