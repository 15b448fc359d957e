/* Counting frames, and writing those that were asked for. The program ends after the last of them. */
#pragma once

#include "input/preload/draw.h"

/* Notes that something is being drawn. If that is in a frame to record, it returns true, and the caller adds its draws
 * and then calls frames_leave. */
bool frames_enter(void);
void frames_add(const intercepted_draw *call);
void frames_leave(void);

/* Before a buffer swap. The size is the window's, or zero if there is nothing to read. */
void frames_swap(uintptr_t surface, GLsizei width, GLsizei height);

/* Whether frames_swap will want a picture. */
bool frames_is_recording(void);

/* Links it, and notes what its draws will need. */
void frames_link_program(GLuint name);

/* Notes that the program sets transform feedback varyings of its own. */
void frames_note_feedback(GLuint name);

void frames_note_deletion(GLuint program);

/* `name` is NULL to close the innermost group. */
void frames_note_group(const char *name, size_t length);
