/* A program with several windows draws and swaps each in turn, and a frame has to hold them all. So a frame ends when
 * each window that was swapped in the frame before has been swapped again, or else when one is swapped for the second
 * time. The first frame waits for the windows in which programs have been linked. */
#include "input/preload/windows.h"

#include <stdlib.h>

#include "base/memory.h"
#include "input/preload/writer.h"

static LIST(program_window *) windows;

/* It stands for the picture of a surface that is never swapped, since that mostly ends up in a window. */
static const frame_picture *latest_picture;

program_window *windows_find(void *context, uintptr_t surface) {
    for (size_t i = 0; i < windows.count; i++)
        if (windows.items[i]->context == context && windows.items[i]->surface == surface)
            return windows.items[i];
    program_window *added = NEW(program_window, 1);
    *added = (program_window){.context = context, .surface = surface, .place = windows.count};
    LIST_ADD(windows, added);
    return added;
}

static void clear(text *kept) {
    free(kept->chars);
    *kept = (text){0};
}

void windows_note_draw(program_window *window, long frame, bool is_recorded) {
    if (window->drawn_in != frame || window->is_shown)
        clear(&window->draws);
    window->drawn_in = frame;
    window->is_shown = false;
    window->is_recorded = is_recorded;
}

void windows_set_picture(program_window *window, frame_picture picture) {
    free(window->picture.pixels);
    window->picture = picture;
    latest_picture = &window->picture;
}

bool windows_note_swap(program_window *window, long frame) {
    const bool is_second = window->swapped_in == frame;
    bool awaits_another = false;
    for (size_t i = 0; i < windows.count; i++) {
        program_window *each = windows.items[i];
        if (each->surface == window->surface) {
            each->swapped_in = frame;
            each->is_shown = true;
            each->is_awaited = false;
        }
        awaits_another |= each->is_awaited;
    }
    return is_second || !awaits_another;
}

bool windows_any_swapped(long frame) {
    for (size_t i = 0; i < windows.count; i++)
        if (windows.items[i]->swapped_in == frame)
            return true;
    return false;
}

static void add_unrecorded(text *out, const program_window *window) {
    char *why = string_format("another window or context was last drawn in frame %ld; add that frame to --frame",
                              window->drawn_in);
    writer_open(out, "\n{");
    writer_member(out, "mode", GL_TRIANGLES);
    writer_text_member(out, "label", "window");
    writer_text_member(out, "unread", why);
    text_add(out, "}");
    free(why);
}

static void add_picture(text *out, const frame_picture *picture) {
    const size_t size = (size_t)picture->width * (size_t)picture->height * 4;
    /* A window is opaque, whatever was left in its alpha. */
    for (size_t i = 3; i < size; i += 4)
        picture->pixels[i] = UINT8_MAX;
    writer_open(out, "{");
    text_format(out, "\"width\":%d,\"height\":%d,\"data\":\"%s\"}", picture->width, picture->height,
                writer_data(picture->pixels, size).hex);
}

void windows_write_frame(text *out) {
    text_add(out, "{\"pictures\":[");
    for (size_t i = 0; latest_picture && i < windows.count; i++)
        add_picture(out, windows.items[i]->picture.pixels ? &windows.items[i]->picture : latest_picture);
    text_add(out, "],\"draws\":[");
    for (size_t i = 0; i < windows.count; i++) {
        const program_window *window = windows.items[i];
        if (window->drawn_in && !window->is_recorded)
            add_unrecorded(out, window);
        else if (window->draws.length)
            writer_open(out, window->draws.chars);
    }
    text_add(out, "]}\n");
}

void windows_end_frame(long frame) {
    for (size_t i = 0; i < windows.count; i++)
        windows.items[i]->is_awaited = windows.items[i]->swapped_in == frame;
}
