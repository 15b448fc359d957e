/* A frame's distinct draws, each with a name that the user would know. */
#pragma once

#include "capture/capture.h"

typedef struct {
    size_t index;      /* among the frame's draws */
    const char *label; /* safe as a folder's name; draws may share it */
    size_t crowd;      /* 0, or a number shared by very many draws of one mesh with one material */
} roster_entry;

typedef struct {
    LIST(roster_entry) list;
    size_t crowd_count;
    arena pool;
} roster;

roster roster_of(const capture *from, const captured_frame *frame);
void roster_free(roster *draws);
