/* Pages are recorded one at a time by this process, and each is judged in a worker while the next is recorded. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/relative_path.h"
#include "cli/capture_job.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/frame_option.h"
#include "cli/publish.h"
#include "input/browser/browser.h"
#include "input/capture/recording_folder.h"
#include "input/launch/launch.h"

enum { RECORDING_SECONDS = 60, QUERY_MARK_DIGITS = 6 };

typedef struct {
    const options *opts;
    frame_list frames;
    char *script;
    input_set inputs;
    LIST(site) sites; /* one for each input; none for a program */
    capture latest;
} recording_run;

static const char *keep(recording_run *run, const char *string) {
    return arena_format(&run->inputs.strings, "%s", string);
}

/* Any argument may be a secret, so only those that name files are shown. */
static void add_program(recording_run *run, char *const *argv) {
    text shown = {0};
    text_add(&shown, argv[0]);
    for (char *const *argument = argv + 1; *argument; argument++) {
        if (file_exists(*argument))
            text_format(&shown, " %s", *argument);
        else if (argument == argv + 1 || file_exists(argument[-1]))
            text_add(&shown, " …");
    }
    /* An interpreter's first argument is the real program. */
    const bool has_script = argv[1] && file_exists(argv[1]);
    char *name = string_to_valid_utf8(path_base_name(argv[0]));
    LIST_ADD(run->inputs.list,
             (input){.path = argv[0],
                     .shown = keep(run, shown.chars),
                     .name = keep(run, name),
                     .lasting_name = arena_format(&run->inputs.strings, "program:%s%s%s", name, has_script ? " " : "",
                                                  has_script ? path_base_name(argv[1]) : "")});
    free(name);
    free(shown.chars);
}

/* Pages that would share a name are told apart by a mark of their whole addresses, which gives no token away. */
static input input_for_page(recording_run *run, size_t index) {
    const site *own = &run->sites.items[index];
    bool shares_name = false, shares_page = false;
    for (size_t i = 0; i < run->sites.count; i++) {
        shares_name |= i != index && !strcmp(run->sites.items[i].name, own->name);
        shares_page |= i != index && !strcmp(run->sites.items[i].page, own->page);
    }
    arena *strings = &run->inputs.strings;
    const char *whole = arena_format(strings, "%s%s", own->page, own->url + strcspn(own->url, "?#"));
    const digest first = digest_of(whole, strlen(whole)), mark = digest_of(first.hex, strlen(first.hex));
    input page = {.path = own->page, .shown = own->shown, .name = own->name};
    if (shares_name)
        page.name = arena_format(strings, "%s-%.*s", own->name, QUERY_MARK_DIGITS, mark.hex);
    if (!own->folder)
        page.lasting_name = own->page;
    if (shares_page && run->opts->baseline) {
        char *relative = own->folder ? path_from_folder_of(run->opts->baseline, own->page) : NULL;
        page.lasting_name =
            arena_format(strings, "%s?%.*s", relative ? relative : own->page, QUERY_MARK_DIGITS, mark.hex);
        free(relative);
    }
    return page;
}

static bool add_pages(recording_run *run, error *err) {
    const string_list *addresses = &run->opts->operands;
    for (size_t i = 0; i < addresses->count; i++) {
        LIST_ADD(run->sites, (site){0});
        if (!site_find(&run->sites.items[i], addresses->items[i], err))
            return false;
    }
    for (size_t i = 0; i < addresses->count; i++)
        LIST_ADD(run->inputs.list, input_for_page(run, i));
    return inputs_check_names(&run->inputs, err);
}

static bool find_inputs(recording_run *run, error *err) {
    const options *opts = run->opts;
    if (!opts->after_dashes) {
        if (opts->script)
            run->script = file_read(opts->script, LIMIT_SCRIPT_BYTES, (location){0}, NULL, err);
        return (!opts->script || run->script) && add_pages(run, err);
    }
    if (opts->operands.items[0] != opts->after_dashes[0])
        return error_set(err, ERR_INPUT, "run takes pages, or `--` and one program with its arguments");
    if (opts->script)
        return error_set(err, ERR_INPUT, "--script runs in a page, and a program has none; leave it out");
    if (opts->hides_webgpu)
        return error_set(err, ERR_INPUT, "--api is for a page; choose a program's API by its own options");
    add_program(run, opts->after_dashes);
    return true;
}

/* Returns the capture's manifest, as browser_record does. */
static json_t *record_program(char *const *argv, recording_request request, error *err) {
    int usual = 0;
    if (request.frame_count ? !launch_record(argv, &request, err) : !(usual = launch_record_usual(argv, &request, err)))
        return NULL;
    if (usual)
        return json_pack("{s[i]}", "frames", usual);
    json_t *frames = json_array();
    for (size_t i = 0; i < request.frame_count; i++)
        json_array_append_new(frames, json_integer(request.frames[i]));
    return json_pack("{so}", "frames", frames);
}

static void show_progress(const char *name, int frame) {
    char *stage = frame ? string_format("recording, at frame %d", frame) : memory_copy_string("waiting for it to draw");
    console_slow_progress(name, stage);
    free(stage);
}

static json_t *record_into(const recording_run *run, size_t index, const workspace *work, error *err) {
    const options *opts = run->opts;
    const input *source = &run->inputs.list.items[index];
    const recording_request request = {.folder = work->recording,
                                       .frames = run->frames.numbers,
                                       .frame_count = run->frames.count,
                                       .timeout = !opts->timeout_given ? RECORDING_SECONDS
                                                  : opts->timeout > 0  ? opts->timeout
                                                                       : INFINITY,
                                       .name = source->name,
                                       .progress = show_progress};
    json_t *manifest =
        opts->after_dashes
            ? record_program(opts->after_dashes, request, err)
            : browser_record(&run->sites.items[index], &request,
                             (page_options){opts->script, run->script, opts->hides_webgpu}, work->scratch, err);
    json_object_set_new(manifest, "source", json_text(source->shown));
    json_object_set_new(manifest, "name", json_text(source->name));
    return manifest;
}

/* The capture is in memory, and its temporary files are gone, before an interrupt can end the process. */
static bool record(void *context, size_t index, error *err) {
    recording_run *run = context;
    const char *save = run->opts->save;
    if (save && run->inputs.list.count > 1)
        save = arena_format(&run->inputs.strings, "%s/%s", save, run->inputs.list.items[index].name);
    capture_free(&run->latest);
    workspace work;
    json_t *manifest = workspace_create(&work, save, err) ? record_into(run, index, &work, err) : NULL;
    const char *folder = manifest ? workspace_finish(&work, manifest, err) : NULL;
    const bool ok = folder && capture_read(&run->latest, folder, err);
    json_decref(manifest);
    workspace_remove(&work);
    return ok;
}

static json_t *judge(const batch_job *job, json_t **gl, error *err) {
    const recording_run *run = job->context;
    return capture_job_judge(job, &run->latest, run->sites.count ? run->sites.items[job->index].folder : NULL, gl, err);
}

static int run(const options *opts, error *err) {
    recording_run all = {.opts = opts};
    const bool ready = frame_option_parse(opts->frames, &all.frames, err) && find_inputs(&all, err);
    json_t *report = ready ? batch_run_prepared(opts, &all.inputs, record, judge, &all, err) : NULL;
    capture_free(&all.latest);
    for (size_t i = 0; i < all.sites.count; i++)
        site_free(&all.sites.items[i]);
    free(all.sites.items);
    free(all.script);
    inputs_free(&all.inputs);
    return publish(report, opts, err);
}

const command command_run = {
    .name = "run",
    .operands = "PAGE... | -- PROGRAM [ARGUMENT...]",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .option_groups = OPTIONS_TO_RUN_INPUTS | OPTIONS_BACKEND | OPTIONS_TOLERANCE | OPTIONS_STORED | OPTIONS_STRICT |
                     OPTIONS_FIX | OPTIONS_CAPTURE | OPTIONS_BASELINE | OPTIONS_REQUIRE | OPTIONS_EXCLUDE |
                     OPTIONS_SHARD,
    .summary = "check the normals of a web page or a program as it runs, unchanged",
    .details = "Records one frame's draws, and judges the normal that each lit mesh is lit with.\n"
               "PAGE is an .html file, a folder with an index.html, or the URL of your own server.\n"
               "It may draw with WebGL or WebGPU, and needs Chromium.\n"
               "PROGRAM is anything that draws with OpenGL, OpenGL ES or Vulkan.",
    .example = "norma run index.html",
    .run = run,
};
