/* What came of holding a result to the reference that an earlier run stored. */
#pragma once

#include "base/memory.h"

/* The pictures that show how a stored picture has changed. */
typedef enum { CHANGE_BEFORE, CHANGE_AFTER, CHANGE_DIFFERENCE, CHANGE_PICTURE_COUNT } change_picture;

extern const char *const change_picture_names[CHANGE_PICTURE_COUNT];

typedef struct {
    const char *variant; /* NULL if it is about the whole result */
    const char *what;    /* a figure, a view, "variant" or "reference" */
    const char *message;
    const char *pictures[CHANGE_PICTURE_COUNT]; /* paths below the output folder; NULL unless a picture changed */
} stored_change;

typedef struct {
    enum { STORED_UNUSED, STORED_COMPARED, STORED_UPDATED } use;
    LIST(stored_change) changes; /* any one fails the result */
} stored_result;
