/* Which of the channels of an EXR file hold its picture, or in a render with many passes, its normals. */
#pragma once

#include <stddef.h>

typedef struct {
    int part;
    const char *part_name; /* "" when it has none */
    const char *name;      /* "ViewLayer.Normal.X" */
} exr_channel;

/* Writes the indices of the channels behind grey, grey and alpha, RGB or RGBA, which share a part, and returns how
 * many they are; 0 when none will do. */
int exr_choose_layer(const exr_channel *channels, size_t count, size_t chosen[4]);
