#include "input/launch/recording_progress.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "input/launch/display.h"
#include "input/preload/protocol.h"

/* Ample for a program to load its libraries. */
static const double seconds_to_load = 5;

static void take_line(program_progress *progress, const char *line) {
    switch ((preload_status)*line) {
    case PRELOAD_LOADED: progress->loaded = true; break;
    case PRELOAD_VULKAN: progress->vulkan = true; break;
    case PRELOAD_VULKAN_DRIVER: progress->vulkan_driver = true; break;
    case PRELOAD_DRAWING:
        /* Each would count the frames from 1, and write over the other's. */
        if (progress->drawing)
            error_write(&progress->fault, ERR_INPUT,
                        "two of its processes draw, and only one can be recorded; run each by itself");
        progress->drawing = true;
        break;
    case PRELOAD_FRAME_ENDED: progress->frames++; break;
    case PRELOAD_FAULT:
        error_write(&progress->fault, line[1] == '0' + ERR_MACHINE ? ERR_MACHINE : ERR_INPUT, "%s",
                    line[1] ? line + 2 : "");
    }
}

void progress_read(program_progress *progress, const char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (bytes[i] != '\n') {
            text_add_bytes(&progress->unread, bytes + i, 1);
        } else if (progress->unread.length) {
            take_line(progress, progress->unread.chars);
            progress->unread.length = 0;
        }
    }
}

bool progress_is_hopeless(const program_progress *progress, double seconds) {
    return !progress->loaded && seconds > seconds_to_load;
}

static void add_fate(text *out, const child *program, double timeout) {
    if (!program->ended)
        text_format(out, "timed out after %g s", timeout);
    else if (WIFSIGNALED(program->status))
        text_format(out, "crashed (%s)", strsignal(WTERMSIG(program->status)));
    else if (WEXITSTATUS(program->status))
        text_format(out, "failed with exit status %d", WEXITSTATUS(program->status));
    else
        text_add(out, "ended");
}

static void add_advice(text *out, const program_progress *progress, const child *program, int last_frame) {
    bool failed = program->ended && program->status;
    if (progress->frames)
        text_format(out, ", having drawn %d frame%s of the %d needed; choose an earlier one, as with --frame %d%s",
                    progress->frames, progress->frames == 1 ? "" : "s", last_frame, progress->frames,
                    program->ended ? "" : ", or raise --timeout if it is slow and does not hang");
    else if (progress->drawing)
        text_format(out, " in its first frame%s", program->ended ? "" : ": it hangs, or never swaps its buffers");
    else if (!program->ended)
        text_add(
            out,
            ", and never drew with OpenGL or Vulkan: it hangs or waits for input; if it is only slow, raise --timeout");
    else
        text_format(out, " and never drew with OpenGL or Vulkan%s", failed ? "; its own output may say why" : "");
    if (failed && !progress->drawing && !display_is_missing())
        text_add(out, "; if it cannot open the display, unset DISPLAY and WAYLAND_DISPLAY, and norma will provide one");
}

void progress_explain(const program_progress *progress, const child *program, const char *name,
                      const recording_request *request, error *err) {
    text reason = {0};
    /* The dynamic linker ends so when a library is missing, before any has been initialised. */
    bool unlinked = program->ended && WIFEXITED(program->status) && WEXITSTATUS(program->status) == 127;
    if (progress->fault.kind) {
        text_add(&reason, progress->fault.reason);
    } else if (!progress->loaded && !unlinked) {
        text_add(&reason, "it is statically linked, set-user-ID or built for another architecture, so the capture "
                          "library cannot be loaded into it; link it dynamically");
    } else {
        text_add(&reason, "it ");
        add_fate(&reason, program, request->timeout);
        add_advice(&reason, progress, program, request->frames[request->frame_count - 1]);
        if (progress->vulkan && !progress->vulkan_driver && !progress->drawing)
            text_add(&reason, "; it has loaded Vulkan but found no device, so install mesa-vulkan-drivers");
    }
    error_write_at(err, (location){.file = name}, "%s", reason.chars);
    err->kind = progress->fault.kind ? progress->fault.kind : ERR_INPUT;
    free(reason.chars);
}
