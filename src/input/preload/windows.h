/* The program's windows, and the draws of each. Each context counts as one for each surface that it draws on,
 * and also when it has none. */
#pragma once

#include "input/preload/draw.h"

typedef struct {
    void *context;
    uintptr_t surface;
    size_t place;     /* among all of them, which is that of its picture too */
    long drawn_in;    /* the last frame in which it was drawn on, or 0 */
    long swapped_in;  /* the same for a swap of its buffers */
    bool is_awaited;  /* the frame goes on until it has been swapped */
    bool is_shown;    /* it has been swapped since it was last drawn on */
    bool is_recorded; /* `draws` are those of frame `drawn_in` */
    text draws, picture;
} program_window;

/* The current context's. It is valid for good. */
program_window *windows_find(uintptr_t surface);

/* Before a draw in `frame`. What the window has shown already is dropped. */
void windows_note_draw(program_window *window, long frame, bool is_recorded);

/* Before a swap. The size is zero if there is no picture to take. Returns whether the frame ends with it. */
bool windows_note_swap(uintptr_t surface, long frame, GLsizei width, GLsizei height);

bool windows_any_swapped(long frame);

/* The frame's JSON. A window that was not drawn on in it gives the draws that it still shows. */
void windows_write_frame(text *out);

void windows_end_frame(long frame);
