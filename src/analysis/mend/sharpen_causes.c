#include "analysis/mend/sharpen_causes.h"

#include <string.h>

#include "analysis/diagnose/cause.h"
#include "analysis/mend/missing_term.h"

static void sharpen_cause(patch_summary proved, const cause *missing_term, check_result *result, cause *named) {
    const suspect_line *best = result->suspects.items;
    const bool is_unknown = named->id == CAUSE_UNKNOWN;
    const size_t edits = result->suspects.count ? proved.small_edits : 0;
    if (is_unknown && missing_term) {
        const char *object = named->object;
        *named = *missing_term;
        named->object = object;
    } else if (is_unknown && edits) {
        named->message = best->message;
    }
    if (edits == 1 && best->now)
        named->fix = arena_format(&result->pool, "At line %d, write `%s` for `%s`.", best->line, best->now, best->was);
    else if (is_unknown && edits > 1)
        named->fix = edits == 2 ? "The patch makes two small changes." : "The patch makes three small changes.";
    else if (is_unknown && proved.adds_exact_normal)
        named->fix = "The patch adds the exact normal.";
}

/* The causes of every variant are of the same shader, so what is learned of it goes for all. */
void sharpen_causes(const suspect_list *list, const test_case *test, patch_summary proved) {
    check_result *result = list->result;
    cause missing_term;
    bool looked = false, is_missing = false;
    for (size_t i = 0; i < result->variants.count; i++) {
        explanation *said = &result->variants.items[i].explained;
        for (size_t k = 0; k < said->causes.count; k++) {
            cause *named = &said->causes.items[k];
            if (!named->object || strcmp(named->object, test->draw->name) != 0)
                continue;
            if (named->id == CAUSE_UNKNOWN && !looked) {
                is_missing = missing_term_find(list->instrumented, list->known, test, &missing_term, &result->pool);
                looked = true;
            }
            sharpen_cause(proved, is_missing ? &missing_term : NULL, result, named);
        }
    }
}
