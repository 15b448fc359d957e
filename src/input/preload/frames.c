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
#include "input/preload/writer.h"

/* Programs draw and link from several threads. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    long number;
    pid_t drawn_by; /* 0 until something is drawn */
    bool wanted, last;
    text draws;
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
    status_pipe_send(PRELOAD_DRAWING);
    if (frame.wanted && !driver_has(33, 30))
        status_pipe_fail(ERR_INPUT, "its context is OpenGL %s, and recording needs 3.3, or ES 3.0",
                         (const char *)GL(GetString)(GL_VERSION));
}

bool frames_enter(void) {
    /* With no context a call does nothing. */
    if (!frame.drawn_by && !GL(GetString)(GL_VERSION))
        return false;
    pthread_mutex_lock(&lock);
    if (!frame.drawn_by)
        begin();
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
        draw_record(&frame.draws, call, groups.count ? groups.items[groups.count - 1] : "");
}

void frames_leave(void) {
    freelocale(uselocale(frame.programs_locale));
    pthread_mutex_unlock(&lock);
}

bool frames_is_recording(void) { return frame.drawn_by && frame.wanted; }

static void read_window(GLsizei width, GLsizei height, unsigned char *pixels) {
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
}

static void add_picture(text *out, GLsizei width, GLsizei height) {
    size_t size = (size_t)width * (size_t)height * 4;
    unsigned char *pixels = NEW(unsigned char, size);
    read_window(width, height, pixels);
    /* A window is opaque, whatever was left in its alpha. */
    for (size_t i = 3; i < size; i += 4)
        pixels[i] = UINT8_MAX;
    text_format(out, "{\"width\":%d,\"height\":%d,\"data\":\"%s\"}", width, height, writer_data(pixels, size).hex);
    free(pixels);
}

static void write_frame(GLsizei width, GLsizei height) {
    text out = {0};
    text_add(&out, "{\"pictures\":[");
    if (width > 0 && height > 0)
        add_picture(&out, width, height);
    text_format(&out, "],\"draws\":[%s]}\n", text_string(&frame.draws));
    char *name = string_format("frame-%ld.json", frame.number);
    writer_file(name, out.chars, out.length);
    free(name);
    free(out.chars);
    free(frame.draws.chars);
    frame.draws = (text){0};
}

static void close_frame(GLsizei width, GLsizei height) {
    if (frame.wanted)
        write_frame(width, height);
    if (frame.last)
        fflush(stdout);
    status_pipe_send(PRELOAD_FRAME_ENDED);
    if (frame.last)
        _exit(EXIT_SUCCESS);
    frame.number++;
    frame.drawn_by = 0;
}

void frames_end(GLsizei width, GLsizei height) {
    clock_tick();
    pthread_mutex_lock(&lock);
    if (frame.drawn_by) {
        close_frame(width, height);
        buffers_forget();
        uniforms_forget();
        textures_forget();
        texels_forget();
    }
    pthread_mutex_unlock(&lock);
}

/* A program that renders to a file swaps no buffers: all that it draws is one frame. */
__attribute__((destructor)) static void end_only_frame(void) {
    if (frame.number == 1 && frame.drawn_by == getpid() && !pthread_mutex_trylock(&lock)) {
        close_frame(0, 0);
        pthread_mutex_unlock(&lock);
    }
}

void frames_link_program(GLuint name) {
    pthread_mutex_lock(&lock);
    programs_note(name);
    uniforms_forget();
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

void frames_note_group(const char *name, size_t length) {
    enum { MOST_GROUPS = 256 };
    if (name && groups.count < MOST_GROUPS)
        LIST_ADD(groups, string_format("%.*s", (int)length, name));
    else if (!name && groups.count)
        free(groups.items[--groups.count]);
}
