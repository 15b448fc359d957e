/* The value of --frame. */
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "base/limits.h"

/* Ascending, from 1. */
typedef struct {
    int numbers[LIMIT_CAPTURE_FRAMES];
    size_t count;
} frame_list;

/* `given` may be NULL, for none. Start `frames` zeroed. */
bool frame_option_parse(const char *given, frame_list *frames, error *err);
