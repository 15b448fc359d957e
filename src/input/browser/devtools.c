#include "input/browser/devtools.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "base/text.h"
#include "input/browser/find_chromium.h"
#include "input/launch/child.h"

/* Chromium makes a socket in a folder below TMPDIR, and a socket's path has at most 107 bytes. */
enum { LONGEST_TMPDIR = 55 };

struct devtools {
    child browser;
    int socket; /* our end of a pair, which is the browser's descriptors 3 and 4 */
    int output; /* a file without a name, which has what the browser prints */
    double deadline;
    devtools_state state;
    devtools_listener *listener;
    void *context;
    text received;
    json_int_t last_id, awaited_id;
    json_t *answer;
};

static const char *const flags[] = {
    "--headless",
    "--remote-debugging-pipe",
    /* The same software renderer on every machine. */
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-watchdog",
    "--disable-gpu-compositing",
    "--disable-dev-shm-usage",
    "--window-size=800,600",
    "--hide-scrollbars",
    "--mute-audio",
    "--autoplay-policy=no-user-gesture-required",
    "--allow-insecure-localhost",
    "--disable-popup-blocking",
    /* Nothing goes over the network unless the page asks for it. */
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-extensions",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-breakpad",
    "--no-pings",
    /* A sandboxed frame in a process of its own may draw before any script of norma's reaches it. The address bar's
     * menus are pages, which take time to load. */
    ("--disable-features=NetworkTimeServiceQuerying,OptimizationHints,MediaRouter,Translate,IsolateSandboxedIframes,"
     "WebUIOmniboxPopup,WebUIOmniboxAimPopup"),
    "--password-store=basic",
    "--no-startup-window",
};

/* WebGPU on SwiftShader, and its compiler's SPIR-V in the log, with the author's names and with uniform blocks left
 * whole. They are switches for debugging, which a later Chromium may drop; `norma info` tests them. */
static void add_webgpu_flags(string_list *argv, arena *pool) {
    for (const char *line = embedded_text("input/browser/webgpu.flags"); *line; line = strchr(line, '\n') + 1)
        LIST_ADD(*argv, arena_copy(pool, line, strcspn(line, "\n")));
}

static int start(devtools *tools, const char *name, browser_settings settings, int socket) {
    const char *profile = settings.profile;
    arena pool = {0};
    string_list argv = {0};
    LIST_ADD(argv, name);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        LIST_ADD(argv, flags[i]);
    if (settings.has_webgpu)
        add_webgpu_flags(&argv, &pool);
    LIST_ADD(argv, arena_format(&pool, "--user-data-dir=%s", profile));
    if (geteuid() == 0) /* its sandbox refuses root */
        LIST_ADD(argv, "--no-sandbox");
    LIST_ADD(argv, NULL);
    const bool writes_only_to_profile = strlen(profile) <= LONGEST_TMPDIR;
    const char *environment[] = {arena_format(&pool, "XDG_CONFIG_HOME=%s", profile),
                                 arena_format(&pool, "XDG_CACHE_HOME=%s", profile),
                                 writes_only_to_profile ? arena_format(&pool, "TMPDIR=%s", profile) : "TMPDIR",
                                 "TZ=UTC",
                                 "DISPLAY",
                                 "WAYLAND_DISPLAY",
                                 NULL};
    child_request request = {(char *const *)argv.items,
                             environment,
                             {[1] = tools->output, [2] = tools->output, [3] = socket, [4] = socket},
                             writes_only_to_profile};
    int reason = child_start(&tools->browser, &request);
    free(argv.items);
    arena_free(&pool);
    return reason;
}

devtools *devtools_open(browser_settings settings, devtools_listener *listener, void *context, error *err) {
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair)) {
        error_write(err, ERR_MACHINE, "cannot make a pipe to Chromium: %s", strerror(errno));
        return NULL;
    }
    devtools *tools = NEW(devtools, 1);
    *tools = (devtools){
        .socket = pair[0], .deadline = child_now() + settings.timeout, .listener = listener, .context = context};
    tools->output = memfd_create("chromium", MFD_CLOEXEC);
    char *name = find_chromium();
    int reason = tools->output < 0 ? errno : start(tools, name, settings, pair[1]);
    close(pair[1]);
    if (reason) {
        error_write(
            err, ERR_MACHINE,
            "cannot start '%s': %s; pages and WGSL need Chromium, so install the package chromium (not as a snap) or "
            "Chrome, or set NORMA_CHROMIUM to its program",
            name, strerror(reason));
        devtools_close(tools);
    }
    free(name);
    return reason ? NULL : tools;
}

void devtools_close(devtools *tools) {
    if (!tools)
        return;
    child_stop(&tools->browser);
    close(tools->socket);
    close(tools->output);
    json_decref(tools->answer);
    free(tools->received.chars);
    free(tools);
}

char *devtools_last_words(const devtools *tools) {
    enum { TAIL_BYTES = 1 << 14, MOST_SHOWN = 480 };
    struct stat status = {0};
    fstat(tools->output, &status);
    char *tail = NEW(char, TAIL_BYTES + 1);
    const ssize_t count =
        pread(tools->output, tail, TAIL_BYTES, status.st_size > TAIL_BYTES ? status.st_size - TAIL_BYTES : 0);
    const size_t length = count > 0 ? strlen(tail) : 0;
    /* A fatal error is followed by a long trace of the stack. */
    const char *fatal = strstr(tail, "FATAL:"), *start = length > MOST_SHOWN ? tail + length - MOST_SHOWN : tail;
    char *line = string_format("%.*s", MOST_SHOWN, fatal ? fatal : start);
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
    for (size_t end = strlen(line); end && line[end - 1] == ' '; end--)
        line[end - 1] = '\0';
    char *valid = string_to_valid_utf8(line);
    free(line);
    free(tail);
    return valid;
}

devtools_state devtools_state_of(const devtools *tools) { return tools->state; }

/* Whether the socket became ready before `until`. */
static bool wait_for(devtools *tools, short events, double until) {
    struct pollfd watched = {.fd = tools->socket, .events = events};
    child_event event = child_wait(&tools->browser, &watched, 1, fmin(until, tools->deadline));
    if (event == CHILD_INTERRUPTED)
        tools->state = DEVTOOLS_INTERRUPTED;
    else if (event == CHILD_ENDED)
        tools->state = DEVTOOLS_CLOSED;
    else if (child_now() >= tools->deadline)
        tools->state = DEVTOOLS_TIMED_OUT;
    return event == CHILD_READY && tools->state == DEVTOOLS_OPEN;
}

void devtools_send(devtools *tools, const char *session, const char *method, json_t *params) {
    json_t *message =
        json_pack("{sI ss ss* so*}", "id", ++tools->last_id, "method", method, "sessionId", session, "params", params);
    char *bytes = json_dumps(message, JSON_COMPACT);
    json_decref(message);
    size_t size = bytes ? strlen(bytes) + 1 : 0;
    for (size_t sent = 0; sent < size && tools->state == DEVTOOLS_OPEN && wait_for(tools, POLLOUT, INFINITY);) {
        ssize_t count = send(tools->socket, bytes + sent, size - sent, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (count >= 0)
            sent += (size_t)count;
        else if (errno != EAGAIN && errno != EINTR)
            tools->state = DEVTOOLS_CLOSED;
    }
    free(bytes);
}

static void deliver(devtools *tools, const char *bytes) {
    json_t *message = json_loads(bytes, JSON_ALLOW_NUL, NULL);
    const json_t *id = json_object_get(message, "id");
    if (id && json_integer_value(id) == tools->awaited_id) {
        tools->answer = json_incref(json_object_get(message, "result"));
        tools->awaited_id = 0;
    } else if (message && !id) {
        tools->listener(tools->context, json_get_text(message, "sessionId"), json_get_text(message, "method"),
                        json_object_get(message, "params"));
    }
    json_decref(message);
}

static void receive(devtools *tools, double until) {
    if (!wait_for(tools, POLLIN, until))
        return;
    char chunk[1 << 16];
    ssize_t count = read(tools->socket, chunk, sizeof chunk);
    if (count == 0 || (count < 0 && errno != EINTR))
        tools->state = DEVTOOLS_CLOSED;
    for (size_t at = 0; count > 0 && at < (size_t)count; at++) {
        size_t length = strnlen(chunk + at, (size_t)count - at);
        text_add_bytes(&tools->received, chunk + at, length);
        at += length;
        if (at < (size_t)count) {
            deliver(tools, tools->received.chars);
            tools->received.length = 0;
        }
    }
}

json_t *devtools_call(devtools *tools, const char *session, const char *method, json_t *params) {
    devtools_send(tools, session, method, params);
    tools->awaited_id = tools->last_id;
    while (tools->awaited_id && tools->state == DEVTOOLS_OPEN)
        receive(tools, INFINITY);
    json_t *answer = tools->answer;
    tools->answer = NULL;
    return answer;
}

void devtools_allow(devtools *tools, double seconds) { tools->deadline += seconds; }

void devtools_listen(devtools *tools, double seconds) {
    double until = child_now() + seconds;
    while (tools->state == DEVTOOLS_OPEN && child_now() < until)
        receive(tools, until);
}
