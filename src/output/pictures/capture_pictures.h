/* The pictures of one captured mesh: the frame as the user saw it, the mesh's errors on it, a figure of both, and
 * what the page needs for its angles and its 3D view. */
#pragma once

#include "analysis/analyse.h"

typedef struct {
    const char *out;
    unsigned pictures;  /* a set, as in image/picture_kinds.h */
    image *screen;      /* 8-bit RGBA, with its rows from the top; it is taken over */
    double viewport[4]; /* where the mesh was drawn in it: x, y, width and height from the bottom left */
} capture_pictures_request;

/* Writes them below OUT, and enters them in the result, whose only variant is that of the analysis. */
bool capture_pictures_write(const capture_pictures_request *request, const analysis *done, check_result *result,
                            error *err);
