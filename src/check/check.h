/* Takes one scene, or one vertex shader, from its file to its result. */
#pragma once

#include "gl/backend.h"
#include "image/view.h"
#include "scene/overrides.h"

typedef struct {
    const char *input; /* a scene if it ends in .yaml or .yml, otherwise a vertex shader */
    const char *name;  /* pictures go in OUT/NAME/ */
    const char *label; /* what a figure adds to its title, such as the value of a sweep; may be NULL */
    const char *out;
    unsigned pictures; /* a set, as in image/view.h */
    bool judge;        /* false for `render` */
    bool strict;       /* accepted approximations fail too */
    bool fix;          /* a proved patch is applied to the user's file */
    bool verdict_only; /* no line is blamed, and no patch made */
    gl_backend backend;
    scene_overrides overrides;
} check_request;

/* Returns the report's result object, and sets `*gl` to its `gl` object if GL was started. Bad input or a faulty
 * machine gives NULL and `err`. It starts GL and threads, so call it in a worker. */
json_t *check_run(const check_request *request, json_t **gl, error *err);

/* The text that `norma derive` prints for a file that defines `displace`, to free(). Needs no GL. */
char *check_derive(const char *path, const scene_overrides *overrides, error *err);
