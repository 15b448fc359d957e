#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "cli/capture_job.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/publish.h"
#include "input/browser/browser.h"
#include "input/capture/capture.h"
#include "input/capture/recording_folder.h"
#include "input/launch/launch.h"

enum {
    LATEST_FRAME = 100000,
    RECORDING_SECONDS = 60,
};

typedef struct {
    int numbers[LIMIT_CAPTURE_FRAMES];
    size_t count;
} frame_list;

static long read_frame_number(const char **at) {
    size_t digits = strspn(*at, "0123456789");
    long number = digits ? strtol(*at, NULL, 10) : 0;
    *at += digits;
    return number <= LATEST_FRAME ? number : 0;
}

static bool read_frames(const char *given, frame_list *frames, error *err) {
    bool *wanted = NEW(bool, LATEST_FRAME + 1), ok = true;
    for (const char *at = given; ok && at; at = *at ? at + 1 + strspn(at + 1, " ") : NULL) {
        long first = read_frame_number(&at), last = first;
        size_t dots = string_starts_with(at, "..") ? 2 : *at == '-';
        at += dots;
        if (dots)
            last = read_frame_number(&at);
        ok = (first && last >= first && (!*at || *at == ',')) ||
             error_in(err, "--frame", "'%s' is not N, a list N,M or a range N..M of frames from 1 to %d", given,
                      LATEST_FRAME);
        while (ok && first <= last)
            wanted[first++] = true;
    }
    for (int number = 1; ok && number <= LATEST_FRAME; number++) {
        if (wanted[number] && frames->count == LIMIT_CAPTURE_FRAMES)
            ok = error_in(err, "--frame", "'%s' is more than the limit of %d frames", given, LIMIT_CAPTURE_FRAMES);
        else if (wanted[number])
            frames->numbers[frames->count++] = number;
    }
    free(wanted);
    return ok;
}

/* Each recorder returns the capture's manifest. */
static json_t *record_page(const char *address, const recording_request *request, const char *scratch, char **sources,
                           error *err) {
    site place;
    json_t *manifest = site_find(&place, address, err) ? browser_record(&place, address, request, scratch, err) : NULL;
    json_object_set_new(manifest, "source", json_text(address));
    json_object_set_new(manifest, "name", manifest ? json_text(place.name) : NULL);
    *sources = place.folder ? memory_copy_string(place.folder) : NULL;
    site_free(&place);
    return manifest;
}

static json_t *record_program(char *const *argv, recording_request request, error *err) {
    int usual = 0;
    if (request.frame_count ? !launch_record(argv, &request, err) : !(usual = launch_record_usual(argv, &request, err)))
        return NULL;
    if (usual)
        request = (recording_request){request.folder, &usual, 1, request.timeout};
    json_t *frames = json_array();
    for (size_t i = 0; i < request.frame_count; i++)
        json_array_append_new(frames, json_integer(request.frames[i]));
    text line = {0};
    for (char *const *argument = argv; *argument; argument++)
        text_format(&line, argument == argv ? "%s" : " %s", *argument);
    json_t *manifest = json_pack("{so so so}", "frames", frames, "source", json_text(line.chars), "name",
                                 json_text(path_base_name(argv[0])));
    free(line.chars);
    return manifest;
}

/* The capture is in memory, and its temporary files are gone, before an interrupt can end the process. */
static bool record(const options *opts, const frame_list *frames, recorded_capture *recorded, error *err) {
    sigset_t held = interrupt_hold();
    workspace work;
    json_t *manifest = NULL;
    if (workspace_create(&work, opts->save, err)) {
        double timeout = !opts->timeout_given ? RECORDING_SECONDS : opts->timeout > 0 ? opts->timeout : INFINITY;
        recording_request request = {work.recording, frames->numbers, frames->count, timeout};
        manifest = opts->after_dashes
                       ? record_program(opts->after_dashes, request, err)
                       : record_page(opts->operands.items[0], &request, work.scratch, &recorded->sources, err);
    }
    const char *folder = manifest ? workspace_finish(&work, manifest, err) : NULL;
    bool ok = folder && capture_read(&recorded->made, folder, err);
    json_decref(manifest);
    workspace_remove(&work);
    interrupt_release(&held);
    return ok;
}

static int run(const options *opts, error *err) {
    bool one_thing = opts->after_dashes ? opts->operands.items[0] == opts->after_dashes[0] : opts->operands.count == 1;
    frame_list frames = {0};
    recorded_capture recorded = {0};
    json_t *report = NULL;
    if (!one_thing)
        error_write(err, ERR_INPUT, "run takes one page, or `--` and one program with its arguments");
    else if (read_frames(opts->frames, &frames, err) && record(opts, &frames, &recorded, err)) {
        const char *source = json_get_text(recorded.made.manifest, "source");
        input_set inputs = {0};
        LIST_ADD(inputs.list,
                 (input){.path = source, .shown = source, .name = json_get_text(recorded.made.manifest, "name")});
        report = batch_run(opts, &inputs, capture_job_recorded, &recorded, err);
        inputs_free(&inputs);
    }
    capture_free(&recorded.made);
    free(recorded.sources);
    return publish(report, opts, err);
}

const command command_run = {
    .name = "run",
    .operands = "PAGE | -- PROGRAM [ARGUMENT...]",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .option_groups = OPTIONS_TO_RUN_INPUTS | OPTIONS_BACKEND | OPTIONS_TOLERANCE | OPTIONS_STORED | OPTIONS_STRICT |
                     OPTIONS_FIX | OPTIONS_CAPTURE,
    .summary = "check the normals of a web page or a program as it runs, unchanged",
    .details = "Records one frame's draws, and judges the normal that each lit mesh is lit with.\n"
               "PAGE is an .html file, a folder with an index.html, or the URL of your own server; it needs Chromium.\n"
               "PROGRAM is anything that draws with OpenGL or OpenGL ES.",
    .example = "norma run index.html",
    .run = run,
};
