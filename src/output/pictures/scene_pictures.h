/* The pictures of a scene's result, or of a shader file's: each variant's views, and the figure of them all. */
#pragma once

#include "analysis/analyse.h"
#include "input/scene/scene.h"

enum {
    LIT_VIEWS = 1 << VIEW_SHADED | 1 << VIEW_LINES | 1 << VIEW_WIRE,
    EXACT_VIEWS = 1 << VIEW_ERROR | 1 << VIEW_REFERENCE | 1 << VIEW_SECTION,
};

typedef struct {
    const scene *scene;
    const char *input, *name; /* pictures go in OUT/NAME/ */
    const char *label;        /* the value of a sweep, which the figure states; may be NULL */
    const char *out;
    unsigned pictures; /* a set, as in image/picture_kinds.h */
    bool is_judged;    /* so that the figure shows errors unless the scene says otherwise */
} scene_pictures_request;

typedef struct scene_pictures scene_pictures;

/* It borrows what the request points to. */
scene_pictures *scene_pictures_open(const scene_pictures_request *request);

/* Whether any variant must be drawn in one of these views, for its own file or for the figure. */
bool scene_pictures_need(const scene_pictures *pictures, unsigned views);

/* Draws one variant, and enters its files in `variant`, which is the analysis's result. */
bool scene_pictures_add(scene_pictures *pictures, const analysis *done, variant_result *variant, error *err);

/* Waits for the files. Unless `result` is NULL, it also writes the figure, with the verdicts as they now stand. */
bool scene_pictures_close(scene_pictures *pictures, check_result *result, error *err);
