/* A frame's distinct draws, each with a name that the user would know. */
#pragma once

#include "input/capture/capture.h"

typedef struct {
    size_t index;      /* among the frame's draws */
    const char *label; /* safe as a folder's name; draws may share it */
    size_t group;      /* 0, or a number shared by very many draws of one mesh with one material */
} listed_draw;

typedef struct {
    LIST(listed_draw) list;
    size_t group_count;
    arena pool;
} draw_list;

draw_list draw_list_of(const capture *from, const captured_frame *frame);
void draw_list_free(draw_list *draws);
