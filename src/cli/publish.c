#include "cli/publish.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/timing.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/output_folder.h"
#include "output/report/formats.h"
#include "output/report/report.h"

static void print_results(const json_t *report, const options *opts, bool files_written) {
    text out = {0};
    table_style style = console_style();
    style.folder = files_written ? opts->out : NULL;
    if (opts->json) {
        report_as_json(&out, report);
        fputs(out.chars, stdout);
    } else {
        report_as_table(&out, report, &style);
        console_print(stdout, text_string(&out));
    }
    free(out.chars);
}

/* Each only once: a machine with no GL gives every input the same one. */
static void print_once(json_t *printed, const char *message) {
    if (*message && !json_object_get(printed, message))
        console_message(message);
    json_object_set_new(printed, message, json_true());
}

static void print_messages(const json_t *report) {
    json_t *printed = json_object();
    EACH (result, report, "results") {
        EACH (warning, result, "warnings")
            print_once(printed, report_string(warning));
        if (report_has_status(result, "error"))
            print_once(printed, json_get_text(result, "message"));
    }
    json_decref(printed);
}

/* The runner reads both streams, so standard output is left to the results. */
static void print_annotations(const json_t *report) {
    const char *actions = getenv("GITHUB_ACTIONS");
    if (!actions || strcmp(actions, "true") != 0)
        return;
    text out = {0};
    report_as_annotations(&out, report);
    fflush(stdout);
    fputs(text_string(&out), stderr);
    free(out.chars);
}

static int deliver(json_t *report, const options *opts, bool to_files, error *err) {
    if (!report)
        return (int)err->kind;
    sigset_t held = interrupt_hold();
    bool written = to_files && output_finish(report, opts, err);
    interrupt_release(&held);
    print_results(report, opts, written);
    print_messages(report);
    print_annotations(report);
    if (!json_array_size(json_object_get(report, "results")) && !report_has_status(report, "pass"))
        console_message("norma: everything was skipped, so nothing has passed");
    int status = report_exit_status(report);
    json_decref(report);
    timing_mark("reports");
    return status;
}

int publish(json_t *report, const options *opts, error *err) { return deliver(report, opts, true, err); }
int publish_to_console(json_t *report, const options *opts, error *err) { return deliver(report, opts, false, err); }
