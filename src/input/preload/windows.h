/* The program's windows, and the draws of each. Each context counts as one for each surface that it draws on,
 * and also when it has none. */
#pragma once

#include "input/preload/draw.h"

/* RGBA, with its rows from the bottom. */
typedef struct {
    unsigned char *pixels; /* NULL if there is none */
    int width, height;
} frame_picture;

typedef struct {
    void *context;
    uintptr_t surface;
    size_t place;     /* among all of them, which is that of its picture too */
    long drawn_in;    /* the last frame in which it was drawn on, or 0 */
    long swapped_in;  /* the same for a swap of its buffers */
    bool is_awaited;  /* the frame goes on until it has been swapped */
    bool is_shown;    /* it has been swapped since it was last drawn on */
    bool is_recorded; /* `draws` are those of frame `drawn_in` */
    text draws;
    frame_picture picture;
} program_window;

/* It is valid for good. Vulkan's draws and swapchains have no context. */
program_window *windows_find(void *context, uintptr_t surface);

/* Before a draw in `frame`. What the window has shown already is dropped. */
void windows_note_draw(program_window *window, long frame, bool is_recorded);

/* It takes over the pixels. */
void windows_set_picture(program_window *window, frame_picture picture);

/* Before a swap. Returns whether the frame ends with it. */
bool windows_note_swap(program_window *window, long frame);

bool windows_any_swapped(long frame);

/* The frame's JSON. A window that was not drawn on in it gives the draws that it still shows. */
void windows_write_frame(text *out);

void windows_end_frame(long frame);
