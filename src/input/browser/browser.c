#include "input/browser/browser.h"

#include <resolv.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/timing.h"
#include "input/browser/scripts.h"
#include "input/browser/tab.h"
#include "input/capture/digest.h"
#include "input/launch/child.h"

/* Bytes of a blob in one message. A multiple of 3, so that only the last part is padded. */
enum { BLOB_PART = 3 << 20 };

typedef struct {
    tab page;
    const char *address;
    const recording_request *request;
    json_t *digests; /* of the blobs that have been stored, by their numbers */
    json_t *frames;
    size_t stored_bytes;
    bool worker_is_silent;
    bool thorough;  /* every frame gives positions, and not only those that will probably be kept */
    bool unsampled; /* it was given up, since the page stopped in a frame that gave none */
    error *err;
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
    error_write_at(r->err, (location){.file = r->address}, "%s", reason.chars);
    free(reason.chars);
    return false;
}

/* Returns how many bytes it added, or -1 if `encoded` is not base64. */
static int add_decoded(text *bytes, const json_t *encoded) {
    const size_t room = json_string_length(encoded) + 1;
    char *part = NEW(char, room);
    const int size = json_is_string(encoded) ? b64_pton(json_string_value(encoded), (unsigned char *)part, room) : -1;
    text_add_bytes(bytes, part, size > 0 ? (size_t)size : 0);
    free(part);
    return size;
}

/* The time that this takes is not the page's, so it does not count towards the timeout. */
static int fetch_part(recording *r, json_int_t number, text *bytes) {
    const double start = child_now();
    char *expression = string_format("__norma.blob(%lld, %zu, %d)", number, bytes->length, BLOB_PART);
    json_t *encoded = tab_evaluate(&r->page, expression);
    const int size = add_decoded(bytes, encoded);
    json_decref(encoded);
    free(expression);
    devtools_allow(r->page.tools, child_now() - start);
    return size;
}

/* `enclosed` is all of it, or NULL. */
static bool fetch_blob(recording *r, json_int_t number, const json_t *enclosed, text *bytes) {
    int size = enclosed ? add_decoded(bytes, enclosed) : BLOB_PART;
    while (size == BLOB_PART && r->stored_bytes + bytes->length <= LIMIT_CAPTURE_BYTES)
        size = fetch_part(r, number, bytes);
    r->stored_bytes += bytes->length;
    if (r->stored_bytes > LIMIT_CAPTURE_BYTES)
        return error_in(r->err, r->address, "the page's draws hold more than the limit of %d MiB; draw less of it",
                        LIMIT_CAPTURE_BYTES >> 20);
    return size >= 0;
}

/* The blob's digest, borrowed. */
static json_t *store_blob(recording *r, const json_t *mention) {
    const json_int_t number = json_integer_value(json_object_get(mention, "blob"));
    char key[32];
    snprintf(key, sizeof key, "%lld", number);
    text bytes = {0};
    if (!json_object_get(r->digests, key) && fetch_blob(r, number, json_object_get(mention, "base64"), &bytes)) {
        digest name = digest_of(bytes.chars, bytes.length);
        char *path = string_format("%s/data/%s", r->request->folder, name.hex);
        if (file_exists(path) || file_write(path, bytes.chars, bytes.length, r->err))
            json_object_set_new(r->digests, key, json_string(name.hex));
        free(path);
    }
    free(bytes.chars);
    return json_object_get(r->digests, key);
}

/* Stores each {"blob": number} below `value`, and puts its digest in its place. */
static bool store_blobs(recording *r, json_t *value) {
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(value); i++)
        ok = store_blobs(r, json_array_get(value, i));
    for (void *at = json_object_iter(value); ok && at; at = json_object_iter_next(value, at)) {
        json_t *member = json_object_iter_value(at);
        const json_t *number = json_object_get(member, "blob");
        ok = json_is_integer(number) ? !json_object_iter_set(value, at, store_blob(r, member)) : store_blobs(r, member);
    }
    return ok;
}

static bool store_frame(recording *r, const json_t *progress) {
    json_t *number = json_object_get(progress, "number");
    const char *listed = json_get_text(progress, "frame");
    json_t *frame = strlen(listed) <= LIMIT_CAPTURE_FRAME_BYTES ? json_loads(listed, 0, NULL) : NULL;
    bool ok = frame || error_in(r->err, r->address, "the page's draws are past the limit of %d MiB for their list",
                                LIMIT_CAPTURE_FRAME_BYTES >> 20);
    ok = ok && store_blobs(r, frame);
    r->worker_is_silent = json_is_true(json_object_get(progress, "workerIsSilent"));
    if (ok && !strcmp(json_get_text(progress, "end"), "done"))
        unrecorded_add_draws(&r->page.unrecorded, progress, tab_overdue_request(&r->page),
                             json_object_get(frame, "draws"));
    if (ok) {
        char *path = string_format("%s/frame-%lld.json", r->request->folder, json_integer_value(number));
        char *written = json_dumps(frame, JSON_COMPACT | JSON_REAL_PRECISION(9));
        ok = file_write(path, written, strlen(written), r->err);
        json_array_append(r->frames, number);
        free(written);
        free(path);
    }
    json_decref(frame);
    return ok;
}

static bool explain_end(const recording *r, const json_t *progress) {
    static const char *const ends[][2] = {
        {"webgpu", "the page draws only with WebGPU, which norma cannot record; let it fall back to WebGL"},
        {"lost", "the page lost its WebGL context"},
        {"unlinked", "one of the page's shaders did not compile or link"},
    };
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (!strcmp(json_get_text(progress, "end"), ends[i][0]))
            return fail(r, ends[i][1]);
    double drawn = json_get_number(progress, "number");
    char *what = drawn > 0 ? string_format("the page stopped drawing after frame %.0f; ask for no later one", drawn)
                           : memory_copy_string("the page never drew with WebGL, outside workers and other sites' "
                                                "frames; if it waits for a click, let it start by itself");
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

static bool play(recording *r) {
    text wanted = {0};
    for (size_t i = 0; i < r->request->frame_count; i++)
        text_format(&wanted, "%d,", r->request->frames[i]);
    bool ok = true, done = false;
    while (ok && !done) {
        bool loaded = tab_await_network(&r->page);
        char *step = string_format("__norma.step([%s], %s, %s)", text_string(&wanted), loaded ? "true" : "false",
                                   r->thorough ? "true" : "false");
        double before = r->page.last_transfer;
        json_t *progress = r->page.threw ? NULL : tab_evaluate(&r->page, step);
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
        free(step);
    }
    free(wanted.chars);
    return ok;
}

static void explain_exit(const recording *r) {
    char *said = devtools_last_words(r->page.tools);
    error_write(r->err, ERR_MACHINE, "Chromium ended by itself; see whether `chromium --headless` runs here%s%s",
                *said ? ". It said: " : "", said);
    free(said);
}

static void explain_silence(const recording *r) {
    devtools_state state = devtools_state_of(r->page.tools);
    char *what = string_format("the page did not reach its frame in %g s; if it is only slow, raise --timeout",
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
static json_t *record(recording *r, const site *place, const char *scratch) {
    r->digests = json_object();
    r->frames = json_array();
    char *script = scripts_recorder();
    json_t *made = NULL;
    if (tab_open(&r->page, place, script, scratch, r->request->timeout, r->err) && play(r)) {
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
    json_decref(r->digests);
    json_decref(r->frames);
    free(script);
    return made;
}

json_t *browser_record(const site *place, const char *address, const recording_request *request, const char *scratch,
                       error *err) {
    recording r = {.address = address, .request = request, .err = err};
    json_t *made = record(&r, place, scratch);
    if (r.unsampled) {
        r = (recording){.address = address, .request = request, .err = err, .thorough = true};
        char *fresh = string_format("%s/2", scratch);
        made = file_make_folders(fresh, err) ? record(&r, place, fresh) : NULL;
        free(fresh);
        if (r.unsampled)
            error_in(err, address, "the page's draws gave no positions; record it again");
    }
    timing_mark("recorded");
    return made;
}
