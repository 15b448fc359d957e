#include "input/browser/browser.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "base/timing.h"
#include "input/browser/frame_store.h"
#include "input/browser/scripts.h"
#include "input/browser/url.h"

typedef struct {
    const site *place;
    const recording_request *request;
    page_options options;
    bool thorough; /* every frame gives positions, and not only those that will probably be kept */
    error *err;

    tab page;
    frame_store store;
    json_t *frames;
    bool script_was_started, script_is_running;
    bool worker_is_silent;
    bool unsampled; /* it was given up, since the page stopped in a frame that gave none */
} recording;

/* Reports `what`, followed by the page's first errors. */
static bool fail(const recording *r, const char *what) {
    const tab *page = &r->page;
    text reason = {0};
    text_add(&reason, what);
    for (size_t i = 0; i < page->errors.count; i++)
        text_format(&reason, "%s (%zu) %s", i ? "" : ". Its first errors:", i + 1, page->errors.items[i]);
    if (page->missed_a_file)
        text_add(&reason, ". Only the page's folder is served; to serve one above it, write ABOVE/./BELOW/page.html");
    error_write_at(r->err, (location){.file = r->place->shown}, "%s", reason.chars);
    free(reason.chars);
    return false;
}

static bool store_frame(recording *r, const json_t *progress) {
    r->worker_is_silent = json_is_true(json_object_get(progress, "workerIsSilent"));
    json_array_append(r->frames, json_object_get(progress, "number"));
    return frame_store_add(&r->store, progress);
}

static bool explain_end(const recording *r, const json_t *progress) {
    const char *const ends[][2] = {
        {"webgpu", r->options.hides_webgpu
                       ? "the page draws only with WebGPU, which --api webgl hides"
                       : "the page draws only with WebGPU, and this Chromium has none; use a newer one"},
        {"lost", "the page lost its WebGL context or its WebGPU device"},
        {"unlinked", "one of the page's shaders did not compile or link"},
    };
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (!strcmp(json_get_text(progress, "end"), ends[i][0]))
            return fail(r, ends[i][1]);
    double drawn = json_get_number(progress, "number");
    char *what = drawn > 0 ? string_format("the page stopped drawing after frame %.0f; ask for no later one", drawn)
                           : memory_copy_string(
                                 "the page never drew with WebGL or WebGPU, outside other windows and other sites' "
                                 "frames; if it waits for a click, press that with --script");
    fail(r, what);
    free(what);
    return false;
}

static bool explain_throw(recording *r) {
    json_t *webgpu = tab_evaluate(&r->page, "__norma.needsWebGpu");
    json_t *progress = json_pack("{ss}", "end", "webgpu");
    /* Engines look for WebGPU as they load, so looking is no proof that its absence is what they threw about. */
    bool about_gpu = false;
    for (size_t i = 0; i < r->page.errors.count; i++)
        about_gpu |= strcasestr(r->page.errors.items[i], "gpu") || strstr(r->page.errors.items[i], "requestAdapter");
    if (json_is_true(webgpu) && about_gpu)
        explain_end(r, progress);
    else
        fail(r, "the page threw an error");
    json_decref(progress);
    json_decref(webgpu);
    return false;
}

/* Returns the recorder's Progress, or NULL. */
static json_t *take_step(recording *r, bool loaded) {
    json_t *wanted = json_array();
    for (size_t i = 0; i < r->request->frame_count; i++)
        json_array_append_new(wanted, json_integer(r->request->frames[i]));
    json_t *step =
        json_pack("{so sb sb sb sO}", "wanted", wanted, "loaded", loaded, "thorough", r->thorough, "hasScript",
                  r->options.script && !r->script_was_started, "reports", r->page.others.reports);
    char *written = json_dumps(step, JSON_COMPACT), *expression = string_format("__norma.step(%s)", written);
    json_t *progress = tab_evaluate(&r->page, expression);
    free(expression);
    free(written);
    json_decref(step);
    return progress;
}

/* It starts on the first line, so that its errors have its own line numbers. */
static void start_script(recording *r) {
    char *code = string_format("__norma.run(async () => {%s\n})", r->options.script);
    tab_run_file(&r->page, code, r->options.script_path);
    r->script_was_started = true;
    free(code);
}

static void follow_script(recording *r, const json_t *progress) {
    const char *state = json_get_text(progress, "script");
    if (progress)
        r->script_is_running = !strcmp(state, "running");
    if (!strcmp(state, "due") && !r->script_was_started)
        start_script(r);
}

static bool play(recording *r) {
    bool ok = true, done = false;
    while (ok && !done) {
        bool loaded = tab_await_network(&r->page);
        double before = r->page.last_transfer;
        json_t *progress = r->page.threw ? NULL : take_step(r, loaded);
        follow_script(r, progress);
        r->request->progress(r->request->name, (int)json_number_value(json_object_get(progress, "number")));
        const char *end = json_get_text(progress, "end");
        /* A page that seemed to have stopped may have begun to load something meanwhile. */
        bool resumed = r->page.last_transfer > before && (!strcmp(end, "stopped") || !strcmp(end, "webgpu"));
        done = !strcmp(end, "done");
        r->unsampled = !strcmp(end, "unsampled");
        if (done)
            timing_mark("played");
        ok = !r->unsampled && tab_is_alive(&r->page) && (!r->page.threw || explain_throw(r)) &&
             (!json_object_get(progress, "frame") || store_frame(r, progress)) &&
             (done || !*end || resumed || explain_end(r, progress));
        json_decref(progress);
    }
    return ok;
}

static void explain_exit(const recording *r) {
    char *printed = devtools_last_words(r->page.tools), *said = url_redact_within(printed, r->place->url);
    error_write(r->err, ERR_MACHINE, "Chromium ended by itself; see whether `chromium --headless` runs here%s%s",
                *said ? ". It said: " : "", said);
    free(said);
    free(printed);
}

static void explain_silence(const recording *r) {
    devtools_state state = devtools_state_of(r->page.tools);
    char *what = string_format("%s in %g s; if it is only slow, raise --timeout",
                               r->script_is_running ? "the --script did not end" : "the page did not reach its frame",
                               r->request->timeout);
    if (r->page.crashed)
        fail(r, "the page crashed its tab, perhaps for lack of memory");
    else if (state == DEVTOOLS_TIMED_OUT)
        fail(r, what);
    else if (state == DEVTOOLS_INTERRUPTED)
        error_write(r->err, ERR_MACHINE, "interrupted");
    else if (state == DEVTOOLS_OPEN)
        fail(r, "the page went elsewhere while its frame was being read");
    else
        explain_exit(r);
    free(what);
}

/* The capture's manifest, or NULL. */
static json_t *record(recording *r, const char *scratch) {
    r->store = (frame_store){.page = &r->page, .folder = r->request->folder, .digests = json_object(), .err = r->err};
    r->frames = json_array();
    char *script =
        scripts_join("recorder.js", r->options.hides_webgpu ? "recordInSteps(true)" : "recordInSteps(false)");
    json_t *made = NULL;
    if (tab_open(&r->page, r->place, script, (browser_settings){scratch, r->request->timeout, !r->options.hides_webgpu},
                 r->err) &&
        play(r)) {
        json_t *warnings = json_array();
        for (size_t i = 0; i < r->page.errors.count; i++)
            json_array_append_new(warnings, json_format("the page reported: %s", r->page.errors.items[i]));
        if (r->worker_is_silent)
            json_array_append_new(warnings, json_text("a worker had not answered the page by the recorded frame, so "
                                                      "any mesh that it was making is not judged"));
        made = json_pack("{sO so sO}", "frames", r->frames, "warnings", warnings, "loaded", r->page.loaded);
    } else if (!r->err->kind && !r->unsampled) {
        explain_silence(r);
    }
    tab_close(&r->page);
    json_decref(r->store.digests);
    json_decref(r->frames);
    free(script);
    return made;
}

json_t *browser_record(const site *place, const recording_request *request, page_options options, const char *scratch,
                       error *err) {
    const recording asked = {.place = place, .request = request, .options = options, .err = err};
    recording r = asked;
    json_t *made = record(&r, scratch);
    if (r.unsampled) {
        r = asked;
        r.thorough = true;
        char *fresh = string_format("%s/2", scratch);
        made = file_make_folders(fresh, err) ? record(&r, fresh) : NULL;
        free(fresh);
        if (r.unsampled)
            error_in(err, place->shown, "the page's draws gave no positions; record it again");
    }
    timing_mark("recorded");
    return made;
}
