/* sweep.csv: a row for each value and variant. */
#include "output/report/escape.h"
#include "output/report/formats.h"
#include "output/report/readable_values.h"
#include "output/report/report.h"
#include "output/report/wording.h"

enum { DIGITS = 12 };

static const char *const places[] = {"vertex", "pixel"};
static const char *const figures[] = {"count", "excluded", "invalid", "over", "mean",
                                      "rms",   "p50",      "p95",     "p99",  "max"};

static void add_value(text *out, arena *pool, const json_t *value) {
    if (json_is_number(value))
        text_add(out, readable_value(pool, value, DIGITS));
    else if (!json_is_null(value))
        escape_csv(out, readable_value(pool, value, DIGITS));
}

/* With no variant, the row of a value that could not be checked. */
static void add_row(text *out, const json_t *result, const json_t *variant) {
    arena pool = {0};
    add_value(out, &pool, json_object_get(result, "at"));
    const char *const words[] = {json_get_text(variant, "name"), json_get_text(variant ? variant : result, "status"),
                                 wording_cause_ids(&pool, variant, ", ")};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        text_add(out, ",");
        escape_csv(out, words[i]);
    }
    for (size_t place = 0; place < COUNT_OF(places); place++) {
        for (size_t figure = 0; figure < COUNT_OF(figures); figure++) {
            text_add(out, ",");
            add_value(out, &pool, json_object_get(json_object_get(variant, places[place]), figures[figure]));
        }
    }
    text_add(out, "\n");
    arena_free(&pool);
}

void report_as_csv(text *out, const json_t *report) {
    if (!json_object_get(report, "sweep"))
        return;
    text_add(out, "value,variant,status,causes");
    for (size_t place = 0; place < COUNT_OF(places); place++)
        for (size_t figure = 0; figure < COUNT_OF(figures); figure++)
            text_format(out, ",%s.%s", places[place], figures[figure]);
    text_add(out, "\n");
    EACH (result, report, "results") {
        EACH (variant, result, "variants")
            add_row(out, result, variant);
        if (!json_array_size(json_object_get(result, "variants")))
            add_row(out, result, NULL);
    }
}
