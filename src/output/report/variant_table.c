#include "output/report/variant_table.h"

#include <string.h>

#include "output/figure/readout.h"
#include "output/report/readable_values.h"
#include "output/report/report.h"
#include "output/report/wording.h"

#define COLUMN_HEADING(id, heading, numeric) heading,
static const char *const headings[COLUMN_COUNT] = {VARIANT_COLUMNS(COLUMN_HEADING)};
#define COLUMN_IS_NUMERIC(id, heading, numeric) numeric,
const bool column_is_numeric[COLUMN_COUNT] = {VARIANT_COLUMNS(COLUMN_IS_NUMERIC)};

static const char *cause_cell(arena *pool, const json_t *variant) {
    const char *ids = wording_cause_ids(pool, variant, " or "), *qualifier = readout_pass_qualifier(variant);
    return *qualifier ? arena_format(pool, "%s%s(%s)", ids, *ids ? " " : "", qualifier) : ids;
}

static variant_row row_of(arena *pool, const json_t *result, const json_t *variant, bool in_sweep) {
    const json_t *figures = wording_figures(variant);
    double tolerance = json_get_number(variant, "tolerance");
    return (variant_row){
        result,
        variant,
        {
            [COLUMN_VALUE] = in_sweep ? wording_swept_value(result) : "",
            [COLUMN_NAME] = json_get_text(variant, "name"),
            [COLUMN_METHOD] = in_sweep ? "" : json_get_text(variant, "method"),
            [COLUMN_SAMPLES] = figures ? wording_samples(variant) : "",
            [COLUMN_MEAN] = readable_degrees(pool, json_get_number(figures, "mean")),
            [COLUMN_P99] = readable_degrees(pool, json_get_number(figures, "p99")),
            [COLUMN_MAX] = readable_degrees(pool, json_get_number(figures, "max")),
            [COLUMN_TOLERANCE] = isnan(tolerance) ? "" : arena_format(pool, "%.4g°", tolerance),
            [COLUMN_OVER] = readable_share(pool, json_get_number(figures, "over")),
            [COLUMN_RESOLUTION] = wording_resolution(pool, variant),
            [COLUMN_CAUSE] = variant ? cause_cell(pool, variant) : json_get_text(result, "status"),
        },
    };
}

static void choose_headings(arena *pool, variant_table *table) {
    const char *tolerance = "";
    bool shared = true;
    for (const variant_row *row = table->rows; row < table->rows + table->count; row++) {
        for (int column = 0; column < COLUMN_COUNT; column++)
            if (*row->cells[column])
                table->headings[column] = headings[column];
        const char *own = row->cells[COLUMN_TOLERANCE];
        shared &= !*own || !*tolerance || !strcmp(own, tolerance);
        if (*own)
            tolerance = own;
    }
    if (!shared || !*tolerance)
        return;
    table->headings[COLUMN_TOLERANCE] = NULL;
    if (table->headings[COLUMN_OVER])
        table->headings[COLUMN_OVER] = arena_format(pool, "over %s", tolerance);
}

static size_t count_variants(const json_t *result) { return json_array_size(json_object_get(result, "variants")); }

variant_table variant_table_of_result(arena *pool, const json_t *result) {
    variant_table table = {.rows = ARENA_NEW(pool, variant_row, count_variants(result))};
    EACH (variant, result, "variants")
        table.rows[table.count++] = row_of(pool, result, variant, false);
    choose_headings(pool, &table);
    return table;
}

variant_table variant_table_of_sweep(arena *pool, const json_t *report) {
    size_t most = 0;
    EACH (result, report, "results")
        most += count_variants(result) + 1;
    variant_table table = {.rows = ARENA_NEW(pool, variant_row, most)};
    EACH (result, report, "results") {
        EACH (variant, result, "variants")
            table.rows[table.count++] = row_of(pool, result, variant, true);
        if (!count_variants(result))
            table.rows[table.count++] = row_of(pool, result, NULL, true);
    }
    choose_headings(pool, &table);
    return table;
}

#define ANGLES_LEGEND "Angles are to the true normal. \"over\" is the share of samples beyond the tolerance."

const char *variant_table_legend(const json_t *report) {
    const char *legend = "";
    EACH (result, report, "results") {
        EACH (variant, result, "variants") {
            if (wording_has_resolution(variant))
                return ANGLES_LEGEND " \"resolution\" is the error above which it would have failed.";
            if (json_object_get(wording_figures(variant), "over"))
                legend = ANGLES_LEGEND;
        }
    }
    return legend;
}
