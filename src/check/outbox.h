/* Files that are encoded and written on other threads while the next variant runs. */
#pragma once

#include "base/memory.h"
#include "base/parallel.h"
#include "figure/measured.h"
#include "image/image.h"

/* It has one of the three contents, and owns that and its path. A picture of floats is an EXR, and any other a PNG. */
typedef struct {
    char *path;
    image *picture;
    measured_angles *angles;
    measured_surface *shape;
    error *problem; /* the writer's */
} outgoing_file;

/* Start it zeroed. */
typedef struct {
    LIST(outgoing_file) waiting, writing;
    task writer;
    error first_problem;
} outbox;

void outbox_add(outbox *box, outgoing_file file);

/* Waits for the files that were sent before, and starts on those added since. False once any has failed. */
bool outbox_send(outbox *box, error *err);

/* Waits for all of them, and frees what the outbox holds. */
bool outbox_close(outbox *box, error *err);
