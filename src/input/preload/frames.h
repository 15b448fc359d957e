/* Counting frames, and writing those that were asked for. The program ends after the last of them. */
#pragma once

#include "input/preload/windows.h"

/* Notes that something is being drawn. If that is in a frame to record, it returns true, and the caller adds its draws
 * and then calls frames_leave. */
bool frames_enter(void);
void frames_add(const intercepted_draw *call);
void frames_leave(void);

/* Before a buffer swap. The size is the window's, or zero if there is nothing to read. */
void frames_swap(uintptr_t surface, GLsizei width, GLsizei height);

/* Whether frames_swap will want a picture. */
bool frames_is_recording(void);

/* For Vulkan, notes a submission that draws, and returns whether its frame is one to record. If so, the caller adds
 * its draws, and perhaps a picture, which is taken over, before the next present. */
bool frames_note_submission(void);
void frames_add_submitted(const text *draws);
void frames_show_submitted(frame_picture picture);

/* `replaced` may be 0. So may the swapchain that is presented, in a program that has none. */
void frames_note_swapchain(uintptr_t swapchain, uintptr_t replaced);
void frames_present(uintptr_t swapchain);

/* Links it, and notes what its draws will need. */
void frames_link_program(GLuint name);

/* Notes that the program sets transform feedback varyings of its own. */
void frames_note_feedback(GLuint name);

void frames_note_deletion(GLuint program);

/* `name` is NULL to close the innermost group. */
void frames_note_group(const char *name, size_t length);
