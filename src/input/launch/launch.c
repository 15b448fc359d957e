#include "input/launch/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "input/launch/display.h"
#include "input/launch/recording_progress.h"
#include "input/preload/protocol.h"

typedef struct {
    char *const *argv;
    const recording_request *request;
    bool may_end_early;
    int folder; /* that holds the library and the layer */
    int status_pipe[2];
    virtual_display display;
    child program;
    program_progress progress;
} launch;

/* They lie beside a norma that was built, and below the prefix of one that was installed. */
static int open_folder_of_library(error *err) {
    static const char *const places[] = {".", "../lib/norma"};
    char *self = realpath("/proc/self/exe", NULL);
    int folder = -1;
    for (size_t i = 0; self && folder < 0 && i < COUNT_OF(places); i++) {
        char *path = path_beside(self, places[i]);
        folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (folder >= 0 && (faccessat(folder, PRELOAD_LIBRARY, R_OK, 0) || faccessat(folder, PRELOAD_LAYER, R_OK, 0))) {
            close(folder);
            folder = -1;
        }
        free(path);
    }
    if (folder < 0)
        error_write(err, ERR_MACHINE,
                    "there is no " PRELOAD_LIBRARY " with " PRELOAD_LAYER
                    " beside '%s' or in ../lib/norma from there; install norma with "
                    "'make install' or from its .deb",
                    self ? self : "norma");
    free(self);
    return folder;
}

static const char *before_existing(arena *pool, const char *name, const char *value) {
    const char *existing = getenv(name);
    return arena_format(pool, "%s=%s%s%s", name, value, existing ? ":" : "", existing ? existing : "");
}

/* It ends with NULL. */
static string_list environment_of(const launch *run, arena *pool) {
    text frames = {0};
    for (size_t i = 0; i < run->request->frame_count; i++)
        text_format(&frames, "%d ", run->request->frames[i]);
    string_list variables = {0};
    const child_path folder = child_path_to(run->folder);
    LIST_ADD(variables, before_existing(pool, "LD_PRELOAD", arena_format(pool, "%s/" PRELOAD_LIBRARY, folder.text)));
    const char *data_folders = getenv("XDG_DATA_DIRS");
    LIST_ADD(variables, arena_format(pool, "XDG_DATA_DIRS=%s:%s", folder.text,
                                     data_folders && *data_folders ? data_folders : "/usr/local/share:/usr/share"));
    LIST_ADD(variables, arena_format(pool, PRELOAD_FOLDER "=%s", run->request->folder));
    LIST_ADD(variables, arena_format(pool, PRELOAD_FRAMES "=%s", text_string(&frames)));
    LIST_ADD(variables, arena_format(pool, PRELOAD_STATUS_PIPE "=%s", child_path_to(run->status_pipe[1]).text));
    /* A program built with AddressSanitizer otherwise refuses to run behind another library. */
    LIST_ADD(variables, before_existing(pool, "ASAN_OPTIONS", "verify_asan_link_order=0"));
    for (size_t i = 0; run->display.server.subreaper && i < COUNT_OF(run->display.variables); i++)
        LIST_ADD(variables, run->display.variables[i]);
    /* A machine with no display has no sound card either, and many programs stop at that. */
    if (run->display.server.subreaper && !getenv("SDL_AUDIODRIVER"))
        LIST_ADD(variables, "SDL_AUDIODRIVER=dummy");
    LIST_ADD(variables, NULL);
    free(frames.chars);
    return variables;
}

static bool start_program(launch *run, error *err) {
    arena pool = {0};
    string_list variables = environment_of(run, &pool);
    int failure = child_start(&run->program, &(child_request){.argv = run->argv,
                                                              .environment = variables.items,
                                                              .descriptors = {[1] = STDERR_FILENO, STDERR_FILENO}});
    free(variables.items);
    arena_free(&pool);
    const char *name = run->argv[0];
    if (failure == ENOENT && !strchr(name, '/') && file_exists(name))
        return error_in(err, name, "there is no such program on PATH; for the file here, write ./%s", name);
    if (failure == ENOENT && file_exists(name))
        return error_in(err, name, "cannot run it: the interpreter or dynamic linker that it names is missing");
    if (failure == ENOENT)
        return error_in(err, name, "there is no such program; check its path");
    return !failure || error_in(err, name, "cannot run it: %s", strerror(failure));
}

static bool await_frames(launch *run, double deadline, error *err) {
    double started = child_now();
    while (run->progress.frames < run->request->frames[run->request->frame_count - 1]) {
        struct pollfd status_pipe = {.fd = run->status_pipe[0], .events = POLLIN};
        child_event event = child_wait(&run->program, &status_pipe, 1, fmin(deadline, child_now() + 1));
        if (event == CHILD_INTERRUPTED)
            return error_in(err, run->argv[0], "interrupted");
        char bytes[4096];
        ssize_t count = status_pipe.revents ? read(status_pipe.fd, bytes, sizeof bytes) : 0;
        if (count > 0)
            progress_read(&run->progress, bytes, (size_t)count);
        run->request->progress(run->request->name, run->progress.frames);
        if (run->progress.fault.kind) {
            progress_explain(&run->progress, &run->program, run->argv[0], run->request, err);
            return false;
        }
        if (event == CHILD_ENDED && count <= 0 && !run->program.status && run->may_end_early && run->progress.frames)
            return true;
        bool over = event == CHILD_ENDED || progress_is_hopeless(&run->progress, child_now() - started);
        if ((over && count <= 0) || child_now() >= deadline) {
            progress_explain(&run->progress, &run->program, run->argv[0], run->request, err);
            return false;
        }
    }
    return true;
}

static bool record(launch *run, error *err) {
    run->folder = open_folder_of_library(err);
    run->status_pipe[0] = run->status_pipe[1] = -1;
    double deadline = child_now() + run->request->timeout;
    bool ok = run->folder >= 0 &&
              (!pipe2(run->status_pipe, O_CLOEXEC) ||
               error_set(err, ERR_MACHINE, "cannot make a pipe: %s", strerror(errno))) &&
              (!display_is_missing() || display_start(&run->display, deadline, err)) && start_program(run, err) &&
              await_frames(run, deadline, err);
    child_stop(&run->program);
    display_stop(&run->display);
    close(run->status_pipe[0]);
    close(run->status_pipe[1]);
    close(run->folder);
    free(run->progress.unread.chars);
    return ok;
}

bool launch_record(char *const *argv, const recording_request *request, error *err) {
    return record(&(launch){.argv = argv, .request = request}, err);
}

int launch_record_usual(char *const *argv, const recording_request *request, error *err) {
    static const int frames[] = {1, 2, 3};
    recording_request first_ones = *request;
    first_ones.frames = frames;
    first_ones.frame_count = COUNT_OF(frames);
    launch run = {.argv = argv, .request = &first_ones, .may_end_early = true};
    if (!record(&run, err))
        return 0;
    for (int earlier = 1; earlier < run.progress.frames; earlier++) {
        char *path = string_format("%s/frame-%d.json", request->folder, earlier);
        unlink(path);
        free(path);
    }
    return run.progress.frames;
}
