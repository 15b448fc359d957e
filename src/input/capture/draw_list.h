/* A frame's distinct draws, each with the parts of a name that does not depend on its place in the frame. */
#pragma once

#include "input/capture/capture.h"

/* A few hex digits of a digest. */
typedef struct {
    char hex[7];
} draw_mark;

typedef struct {
    size_t index;      /* among the frame's draws */
    const char *label; /* safe as a folder's name; draws may share it */
    bool is_labelled;  /* otherwise the label is "mesh" */
    bool offscreen;
    draw_mark mesh;     /* of its vertices, and of its shaders too if it is not labelled */
    draw_mark values;   /* of all the rest, such as its matrices */
    draw_mark material; /* of its shaders */
    size_t group;       /* 0, or a number shared by very many draws of one mesh with one material */
    double size;        /* how many vertices it runs, over all its instances */
} listed_draw;

typedef struct {
    LIST(listed_draw) list;
    size_t group_count;
    arena pool;
} draw_list;

draw_list draw_list_of(const capture *from, const captured_frame *frame);
void draw_list_free(draw_list *draws);
