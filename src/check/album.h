/* The pictures of one result. A variant's are written on another thread while the next variant runs. */
#pragma once

#include "check/check.h"
#include "check/trial.h"

enum { LIT_VIEWS = 1 << VIEW_SHADED | 1 << VIEW_LINES, EXACT_VIEWS = 1 << VIEW_ERROR | 1 << VIEW_REFERENCE };

typedef struct album album;

album *album_open(const check_request *request, const scene *read);

/* Whether any variant must be drawn in one of these views, for its own file or for the figure. */
bool album_needs(const album *pictures, unsigned views);

/* `variant` is the report's, complete but for its `pictures`. `worst_seen` is its worst pixel, or NULL. */
bool album_add(album *pictures, const trial *t, json_t *variant, const mesh_sample *worst_seen, error *err);

/* Waits for the files. With a `result`, which gains its path, it also writes the figure. */
bool album_close(album *pictures, json_t *result, error *err);
