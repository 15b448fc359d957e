/* The input is a stored report.json, which is merged and written in every format, or a reference's figures.json. */
#include "output/report/report.h"
#include "fuzz.h"
#include "output/report/formats.h"
#include "output/report/shard.h"
#include "output/report/terminal_report.h"
#include "output/stored/metrics_file.h"

static void write_every_format(const json_t *report) {
    text out = {0};
    report_as_json(&out, report);
    report_as_junit(&out, report);
    report_as_markdown(&out, report);
    report_as_html(&out, report);
    report_as_annotations(&out, report);
    report_as_csv(&out, report);
    report_as_table(&out, report, &(table_style){.color = true, .width = 60, .folder = "out"});
    free(out.chars);
}

static void merge(json_t *report) {
    json_t *reports = json_pack("[O]", report);
    error err = {0};
    json_t *merged = shard_merge(reports, (const char *const[]){"part"}, &err);
    require_outcome(merged, &err);
    assert(!merged || report_exit_status(merged) <= ERR_MACHINE);
    json_decref(merged);
    json_decref(reports);
}

static void compare_figures(const result_metrics *stored) {
    check_result result = {0};
    LIST_ADD(result.variants, variant_result_create("stale", NULL, "shader"));
    result.variants.items[0].figures.vertex = &(stats){.count = 10, .sum = 149};
    result_metrics now = metrics_extract(&result, STORED_PICTURES);
    metrics_compare(stored, &now, &stored_default_tolerances, &result);
    metrics_free(&now);
    check_result_free(&result);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    error errs[2] = {0};
    json_t *report = report_parse((const char *)bytes, size, "report.json", &errs[0]);
    result_metrics stored;
    bool is_reference = metrics_file_parse((const char *)bytes, size, "figures.json", &stored, &errs[1]);
    require_outcome(report, &errs[0]);
    require_outcome(is_reference, &errs[1]);
    if (report) {
        write_every_format(report);
        merge(report);
    }
    if (is_reference)
        compare_figures(&stored);
    metrics_free(&stored);
    json_decref(report);
    return 0;
}
