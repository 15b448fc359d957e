#include "input/preload/frames.h"

#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "input/preload/buffers.h"
#include "input/preload/clock.h"
#include "input/preload/positions.h"
#include "input/preload/programs.h"
#include "input/preload/status_pipe.h"
#include "input/preload/texels.h"
#include "input/preload/textures.h"
#include "input/preload/windows.h"
#include "input/preload/writer.h"

/* Programs draw and link from several threads. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    long number;
    pid_t drawn_by; /* 0 until something is drawn */
    bool wanted, last;
    program_window *window; /* of the draw that is being recorded */
    locale_t programs_locale;
} frame = {.number = 1};

static _Thread_local LIST(char *) groups;

static void begin(void) {
    frame.drawn_by = getpid();
    frame.wanted = false;
    char *rest = getenv(PRELOAD_FRAMES);
    for (long asked; rest && (asked = strtol(rest, &rest, 10));) {
        frame.wanted |= asked == frame.number;
        frame.last = asked == frame.number;
    }
    static pid_t announced;
    if (announced != frame.drawn_by)
        status_pipe_send(PRELOAD_DRAWING);
    announced = frame.drawn_by;
}

bool frames_enter(void) {
    /* With no context a call does nothing. */
    if (!frame.drawn_by && !GL(GetString)(GL_VERSION))
        return false;
    pthread_mutex_lock(&lock);
    if (!frame.drawn_by) {
        begin();
        if (frame.wanted && !driver_has(33, 30))
            status_pipe_fail(ERR_INPUT, "its context is OpenGL %s, and recording needs 3.3, or ES 3.0",
                             (const char *)GL(GetString)(GL_VERSION));
    }
    frame.window = windows_find(driver_context(), driver_surface());
    windows_note_draw(frame.window, frame.number, frame.wanted);
    if (!frame.wanted || !GL(GetString)(GL_VERSION)) {
        pthread_mutex_unlock(&lock);
        return false;
    }
    /* JSON has a decimal point, whatever the program's language. */
    frame.programs_locale = uselocale(newlocale(LC_ALL_MASK, "C", NULL));
    buffers_expire();
    return true;
}

void frames_add(const intercepted_draw *call) {
    if (call->unread || (call->count > 0 && call->instances > 0 && call->first >= 0))
        draw_record(&frame.window->draws, call, frame.window->place,
                    groups.count ? groups.items[groups.count - 1] : "");
}

void frames_leave(void) {
    freelocale(uselocale(frame.programs_locale));
    pthread_mutex_unlock(&lock);
}

bool frames_is_recording(void) { return frame.drawn_by && frame.wanted; }

static void write_frame(void) {
    text out = {0};
    windows_write_frame(&out);
    char *name = string_format("frame-%ld.json", frame.number);
    writer_file(name, out.chars, out.length);
    free(name);
    free(out.chars);
}

static void close_frame(void) {
    if (frame.wanted)
        write_frame();
    if (frame.last)
        fflush(stdout);
    status_pipe_send(PRELOAD_FRAME_ENDED);
    if (frame.last)
        _exit(EXIT_SUCCESS);
    windows_end_frame(frame.number);
    frame.number++;
    frame.drawn_by = 0;
}

static frame_picture read_window(GLsizei width, GLsizei height) {
    unsigned char *pixels = NEW(unsigned char, (size_t)width *(size_t)height * 4);
    static const GLenum packing[] = {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS};
    GLint settings[COUNT_OF(packing)];
    for (size_t i = 0; i < COUNT_OF(packing); i++) {
        settings[i] = driver_integer(packing[i]);
        GL(PixelStorei)(packing[i], packing[i] == GL_PACK_ALIGNMENT ? 4 : 0);
    }
    GLint framebuffer = driver_integer(GL_READ_FRAMEBUFFER_BINDING),
          buffer = driver_integer(GL_PIXEL_PACK_BUFFER_BINDING);
    GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, 0);
    GL(BindBuffer)(GL_PIXEL_PACK_BUFFER, 0);
    GL(ReadPixels)(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    GL(BindBuffer)(GL_PIXEL_PACK_BUFFER, (GLuint)buffer);
    GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, (GLuint)framebuffer);
    for (size_t i = 0; i < COUNT_OF(packing); i++)
        GL(PixelStorei)(packing[i], settings[i]);
    return (frame_picture){pixels, width, height};
}

void frames_swap(uintptr_t surface, GLsizei width, GLsizei height) {
    clock_tick();
    pthread_mutex_lock(&lock);
    program_window *window = frame.drawn_by ? windows_find(driver_context(), surface) : NULL;
    if (window && width > 0 && height > 0)
        windows_set_picture(window, read_window(width, height));
    if (window && windows_note_swap(window, frame.number)) {
        close_frame();
        buffers_forget();
        uniforms_forget();
        textures_forget();
        texels_forget();
    }
    pthread_mutex_unlock(&lock);
}

bool frames_note_submission(void) {
    pthread_mutex_lock(&lock);
    if (!frame.drawn_by)
        begin();
    const bool wanted = frame.wanted;
    windows_note_draw(windows_find(NULL, 0), frame.number, wanted);
    pthread_mutex_unlock(&lock);
    return wanted;
}

void frames_add_submitted(const text *draws) {
    pthread_mutex_lock(&lock);
    if (draws->length)
        writer_open(&windows_find(NULL, 0)->draws, draws->chars);
    pthread_mutex_unlock(&lock);
}

void frames_show_submitted(frame_picture picture) {
    pthread_mutex_lock(&lock);
    windows_set_picture(windows_find(NULL, 0), picture);
    pthread_mutex_unlock(&lock);
}

void frames_note_swapchain(uintptr_t swapchain, uintptr_t replaced) {
    pthread_mutex_lock(&lock);
    windows_find(NULL, replaced)->is_awaited = false;
    windows_find(NULL, swapchain)->is_awaited = true;
    pthread_mutex_unlock(&lock);
}

void frames_present(uintptr_t swapchain) {
    clock_tick();
    pthread_mutex_lock(&lock);
    if (frame.drawn_by && windows_note_swap(windows_find(NULL, swapchain), frame.number))
        close_frame();
    pthread_mutex_unlock(&lock);
}

/* A program that renders to a file swaps no buffers: all that it draws is one frame. Another may end while its frame
 * still waits for a window. */
__attribute__((destructor)) static void end_last_frame(void) {
    if (frame.drawn_by != getpid() || pthread_mutex_trylock(&lock))
        return;
    if (frame.number == 1 || windows_any_swapped(frame.number))
        close_frame();
    pthread_mutex_unlock(&lock);
}

void frames_link_program(GLuint name) {
    pthread_mutex_lock(&lock);
    programs_note(name);
    uniforms_forget();
    program_window *window = windows_find(driver_context(), driver_surface());
    if (frame.number == 1 && window->surface && !window->swapped_in)
        window->is_awaited = true;
    const bool samples_positions = !programs_find(name)->unread && positions_can_be_captured(name);
    pthread_mutex_unlock(&lock);
    if (samples_positions)
        positions_link(name);
    else
        GL(LinkProgram)(name);
}

void frames_note_feedback(GLuint name) {
    pthread_mutex_lock(&lock);
    positions_leave_alone(name);
    pthread_mutex_unlock(&lock);
}

void frames_note_deletion(GLuint program) {
    pthread_mutex_lock(&lock);
    positions_forget(program);
    pthread_mutex_unlock(&lock);
}

void frames_note_group(const char *name, size_t length) {
    enum { MOST_GROUPS = 256 };
    if (name && groups.count < MOST_GROUPS)
        LIST_ADD(groups, string_format("%.*s", (int)length, name));
    else if (!name && groups.count)
        free(groups.items[--groups.count]);
}
