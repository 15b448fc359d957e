/* What the capture library has told of a program, and what to say when that program does not deliver. */
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "input/capture/recorder_request.h"
#include "input/launch/child.h"

/* Start it zeroed, and free(unread.chars). */
typedef struct {
    bool loaded, vulkan, vulkan_driver, drawing;
    int frames;  /* how many have ended */
    error fault; /* the library's own, without a file */
    text unread; /* the start of a line */
} program_progress;

void progress_read(program_progress *progress, const char *bytes, size_t count);

/* Whether it is plain by now that waiting longer will bring no frame. */
bool progress_is_hopeless(const program_progress *progress, double seconds);

/* Why `program`, which has ended or been given up on, did not draw all that `request` asks for. */
void progress_explain(const program_progress *progress, const child *program, const char *name,
                      const recording_request *request, error *err);
