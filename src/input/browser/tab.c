#include "input/browser/tab.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "input/browser/served_files.h"
#include "input/browser/url.h"
#include "input/launch/child.h"

enum { MOST_ERRORS = 4, ERROR_LENGTH = 300 };

/* Of the paths that are listed as loaded: half of what a capture's manifest may hold, less JSON's own characters. */
enum { MOST_LOADED_BYTES = LIMIT_SCENE_BYTES / 2, BYTES_ROUND_PATH = 8 };

/* Seconds. A page starts its next request, or decodes what came, soon after the last has ended. */
static const double QUIET = 0.06;
/* A request that stays open this long may be a stream or a long poll, and the page is played on without it. */
static const double PATIENCE = 15;

static bool is_served(const char *url) { return string_starts_with(url, SITE_ORIGIN "/"); }

/* It lies in the page's pool. */
static const char *shown_url(tab *page, const char *url) {
    char *redacted = url_redacted(is_served(url) ? url + strlen(SITE_ORIGIN "/") : url);
    const char *shown = arena_format(&page->pool, "%.*s", ERROR_LENGTH, redacted);
    free(redacted);
    return shown;
}

/* Takes over `sentence`, and keeps it as one printable line. */
static void add_error(tab *page, char *sentence) {
    char *redacted = url_redact_within(sentence, page->place->url);
    char *line = arena_format(&page->pool, "%.*s", ERROR_LENGTH, redacted);
    free(redacted);
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
    bool known = false;
    for (size_t i = 0; i < page->errors.count; i++)
        known |= !strcmp(page->errors.items[i], line);
    if (!known && page->errors.count < MOST_ERRORS)
        LIST_ADD(page->errors, line);
    free(sentence);
}

static const char *describe_value(const json_t *remote) {
    return json_get_text(remote, json_object_get(remote, "description") ? "description" : "value");
}

static void on_exception(tab *page, const json_t *params) {
    const json_t *details = json_object_get(params, "exceptionDetails");
    const char *what = describe_value(json_object_get(details, "exception")), *url = json_get_text(details, "url");
    what = *what ? what : json_get_text(details, "text");
    if (!page->threw && page->errors.count == MOST_ERRORS)
        page->errors.count--;
    page->threw = true;
    int length = (int)strcspn(what, "\n");
    add_error(page, *url ? string_format("%s:%.0f: %.*s", shown_url(page, url),
                                         json_get_number(details, "lineNumber") + 1, length, what)
                         : string_format("%.*s", length, what));
}

static void on_console(tab *page, const json_t *params) {
    if (strcmp(json_get_text(params, "type"), "error") != 0)
        return;
    const json_t *arguments = json_object_get(params, "args");
    text line = {0};
    for (size_t i = 0; i < json_array_size(arguments); i++)
        text_format(&line, i ? " %s" : "%s", describe_value(json_array_get(arguments, i)));
    if (line.chars)
        add_error(page, line.chars);
}

/* See wgsl_compiler.js. */
static void hand_back_shader(tab *page, const json_t *printed) {
    char *quoted = json_dumps(printed, JSON_ENCODE_ANY);
    devtools_send(page->tools, page->session, "Runtime.evaluate",
                  json_pack("{so}", "expression", json_format("__norma.compiler.hear(%s)", quoted)));
    free(quoted);
}

static void on_log(tab *page, const json_t *params) {
    const json_t *entry = json_object_get(params, "entry");
    if (strstr(json_get_text(entry, "text"), "%normaLine"))
        hand_back_shader(page, json_object_get(entry, "text"));
    const char *url = shown_url(page, json_get_text(entry, "url"));
    if (strcmp(json_get_text(entry, "level"), "error") != 0 || strstr(url, "favicon"))
        return;
    page->missed_a_file |= is_served(json_get_text(entry, "url")) && strstr(json_get_text(entry, "text"), "404");
    add_error(page, string_format("%s%s%s", url, *url ? ": " : "", json_get_text(entry, "text")));
}

/* Pictures and sounds hold no shader, and a map's tiles would crowd out the files that do. */
static void note_loaded(tab *page, const char *url, const char *type) {
    char *path = strcmp(type, "Image") != 0 && strcmp(type, "Media") != 0 ? site_path_of(page->place, url) : NULL;
    if (path && string_map_count_up(&page->asked_for, path) == 1 &&
        (page->loaded_bytes += strlen(path) + BYTES_ROUND_PATH) <= MOST_LOADED_BYTES)
        json_array_append_new(page->loaded, json_text(path));
    free(path);
}

static void on_request(tab *page, const json_t *params) {
    /* These never end, or end where this tab does not hear of it. */
    static const char *const endless[] = {"EventSource", "Media", "Ping", "WebSocket"};
    const char *type = json_get_text(params, "type");
    const char *url = json_get_text(json_object_get(params, "request"), "url");
    note_loaded(page, url, type);
    bool is_worker = !*json_get_text(params, "loaderId");
    for (size_t i = 0; i < COUNT_OF(endless); i++)
        if (is_worker || !strcmp(type, endless[i]))
            return;
    page->last_transfer = child_now();
    json_object_set_new(page->requests, json_get_text(params, "requestId"),
                        json_pack("{sf so}", "since", page->last_transfer, "url", json_text(shown_url(page, url))));
}

static void on_request_end(tab *page, const json_t *params) {
    if (!json_object_del(page->requests, json_get_text(params, "requestId")))
        page->last_transfer = child_now();
}

/* The browser logs every other failure itself. */
static void on_request_failure(tab *page, const json_t *params) {
    if (!strcmp(json_get_text(params, "type"), "Document") && !json_is_true(json_object_get(params, "canceled")))
        add_error(page, string_format("a frame did not load: %s", json_get_text(params, "errorText")));
    on_request_end(page, params);
}

static void on_file_wanted(tab *page, const json_t *params) {
    const char *url = json_get_text(json_object_get(params, "request"), "url");
    note_loaded(page, url, json_get_text(params, "resourceType"));
    json_t *answer = served_files_answer(page->place->folder, url);
    if (json_get_number(answer, "responseCode") == SERVED_TOO_LARGE && !page->too_large)
        page->too_large = shown_url(page, url);
    json_object_set(answer, "requestId", json_object_get(params, "requestId"));
    devtools_send(page->tools, NULL, "Fetch.fulfillRequest", answer);
    page->last_transfer = child_now();
}

static void on_dialog(tab *page, const json_t *params) {
    (void)params;
    devtools_send(page->tools, page->session, "Page.handleJavaScriptDialog", json_pack("{sb}", "accept", true));
}

static void hear(void *context, const char *session, const char *method, const json_t *params) {
    static const struct {
        const char *method;
        void (*handle)(tab *page, const json_t *params);
    } handlers[] = {
        {"Runtime.exceptionThrown", on_exception},
        {"Runtime.consoleAPICalled", on_console},
        {"Log.entryAdded", on_log},
        {"Network.requestWillBeSent", on_request},
        {"Network.loadingFinished", on_request_end},
        {"Network.loadingFailed", on_request_failure},
        {"Fetch.requestPaused", on_file_wanted},
        {"Page.javascriptDialogOpening", on_dialog},
    };
    tab *page = context;
    other_targets_hear(&page->others, page->tools, session, method, params);
    /* Of another window or frame, only the requests count: it must have loaded to be seen drawing. */
    const bool is_elsewhere = *session && (!page->session || strcmp(session, page->session) != 0);
    if (is_elsewhere && !string_starts_with(method, "Network."))
        return;
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        if (!strcmp(method, handlers[i].method))
            handlers[i].handle(page, params);
    page->loading &= strcmp(method, "Page.domContentEventFired") != 0;
    if (!strcmp(method, "Inspector.targetCrashed")) {
        page->crashed = true;
        /* A crashed tab answers nothing, so whoever waits for it is freed this way. */
        devtools_send(page->tools, NULL, "Browser.close", NULL);
    }
}

static bool attach(tab *page) {
    json_t *target = devtools_call(page->tools, NULL, "Target.createTarget", json_pack("{ss}", "url", "about:blank"));
    json_t *attached = devtools_call(page->tools, NULL, "Target.attachToTarget",
                                     json_pack("{ss sb}", "targetId", json_get_text(target, "targetId"), "flatten", 1));
    if (attached)
        page->session = arena_format(&page->pool, "%s", json_get_text(attached, "sessionId"));
    page->target = arena_format(&page->pool, "%s", json_get_text(target, "targetId"));
    json_decref(target);
    json_decref(attached);
    return page->session;
}

static void prepare(tab *page, const char *script) {
    static const char *const domains[] = {"Page.enable", "Runtime.enable", "Log.enable", "Inspector.enable"};
    devtools *tools = page->tools;
    for (size_t i = 0; i < COUNT_OF(domains); i++)
        devtools_send(tools, page->session, domains[i], NULL);
    devtools_send(tools, page->session, "Network.enable", json_pack("{si}", "maxTotalBufferSize", 0));
    devtools_send(tools, page->session, "Emulation.setDeviceMetricsOverride",
                  json_pack("{si si si sb}", "width", 800, "height", 600, "deviceScaleFactor", 1, "mobile", false));
    /* Otherwise a window that the page opens would hide it, and stop its frames. */
    devtools_send(tools, page->session, "Emulation.setFocusEmulationEnabled", json_pack("{sb}", "enabled", true));
    devtools_send(tools, NULL, "Browser.setDownloadBehavior", json_pack("{ss}", "behavior", "deny"));
    other_targets_watch(&page->others, tools, page->session, page->target);
    if (page->place->folder)
        json_decref(devtools_call(tools, NULL, "Fetch.enable",
                                  json_pack("{s[{ss}]}", "patterns", "urlPattern", SITE_ORIGIN "/*")));
    json_decref(devtools_call(tools, page->session, "Page.addScriptToEvaluateOnNewDocument",
                              json_pack("{ss}", "source", script)));
}

bool tab_open(tab *page, const site *place, const char *script, browser_settings settings, error *err) {
    *page = (tab){.place = place, .requests = json_object(), .loaded = json_array()};
    page->tools = devtools_open(settings, hear, page, err);
    if (!page->tools || !attach(page))
        return false;
    prepare(page, script);
    page->loading = true;
    json_t *went =
        devtools_call(page->tools, page->session, "Page.navigate", json_pack("{so}", "url", json_text(place->url)));
    const char *failure = went ? json_get_text(went, "errorText") : "not a valid address";
    bool ok = tab_is_alive(page) &&
              (!*failure || error_in(err, place->shown, "cannot open the page (%s); is its server running?", failure));
    json_decref(went);
    return ok;
}

void tab_close(tab *page) {
    devtools_close(page->tools);
    json_decref(page->requests);
    json_decref(page->loaded);
    other_targets_free(&page->others);
    string_map_free(&page->asked_for);
    free(page->errors.items);
    arena_free(&page->pool);
}

bool tab_is_alive(const tab *page) { return devtools_state_of(page->tools) == DEVTOOLS_OPEN && !page->crashed; }

static bool is_transferring(const tab *page) {
    const char *id;
    json_t *request;
    json_object_foreach(page->requests, id, request) {
        if (child_now() < json_get_number(request, "since") + PATIENCE)
            return true;
    }
    return page->loading || child_now() < page->last_transfer + QUIET;
}

const char *tab_overdue_request(const tab *page) {
    const char *id;
    json_t *request;
    json_object_foreach(page->requests, id, request) {
        if (child_now() >= json_get_number(request, "since") + PATIENCE)
            return json_get_text(request, "url");
    }
    return NULL;
}

bool tab_await_network(tab *page) {
    bool waited = false;
    for (; tab_is_alive(page) && is_transferring(page); waited = true)
        devtools_listen(page->tools, QUIET / 4);
    return waited;
}

/* `name` is NULL for an expression of our own. */
static json_t *evaluate(tab *page, const char *expression, const char *name) {
    json_t *answer = devtools_call(page->tools, page->session, "Runtime.evaluate",
                                   json_pack("{so sb sb sb}", "expression", json_text(expression), "awaitPromise", true,
                                             "returnByValue", true, "userGesture", true));
    json_t *thrown = json_object_get(answer, "exceptionDetails");
    /* Code that does not parse is reported with no name. */
    if (thrown && name)
        json_object_set_new(thrown, "url", json_text(name));
    if (thrown)
        on_exception(page, answer);
    json_t *value = json_incref(json_object_get(json_object_get(answer, "result"), "value"));
    json_decref(answer);
    return value;
}

json_t *tab_evaluate(tab *page, const char *expression) { return evaluate(page, expression, NULL); }

void tab_run_file(tab *page, const char *code, const char *path) {
    char *name = memory_copy_string(path);
    for (char *gap = name; (gap = strpbrk(gap, " \t\r\n\"'"));)
        *gap = '_';
    char *named = string_format("%s\n//# sourceURL=%s", code, name);
    json_decref(evaluate(page, named, name));
    free(named);
    free(name);
}
