/* Takes one scene from its file to its result. */
#pragma once

#include "analysis/result/result.h"
#include "geometry/image/picture_kinds.h"
#include "input/infer/infer.h"

/* The variants that a sweep does not reach, so that their passes say nothing of its values. */
typedef struct {
    string_list names;
    const char *doubt;
} unreached_variants;

typedef struct {
    const char
        *input;       /* a scene if it ends in .yaml or .yml; otherwise a vertex shader, in the scene that it implies */
    const char *name; /* pictures go in OUT/NAME/ */
    const char *label; /* the value of a sweep, which a figure adds to its title; may be NULL */
    const char *out;
    unsigned pictures;             /* a set, as in image/picture_kinds.h */
    bool judge;                    /* false for `render` */
    bool strict;                   /* accepted approximations fail too */
    bool fix;                      /* --fix was given, so a note says if there is no patch */
    bool verdict_only;             /* no line is blamed, and no patch made */
    doubts doubts;                 /* about the input as a whole; see verdict_doubt_all */
    const string_list *kept_files; /* those that no patch may change; may be NULL */
    bool shape_is_guessed;         /* so a patch may not count on it */
    bool suits_any_shape;          /* as in a mend_request */
    bool skips_mending;            /* no patch is made, but an earlier run's is still removed */
    unlikely_poses unlikely_poses;
    unreached_variants unreached;
    gl_backend backend;
    scene_overrides overrides;
    string_list swept; /* NAME=VALUE for uniforms of a shader file, which `overrides` has at the value to guess at */
} check_request;

/* It fails on bad input or a faulty machine. `out` is there to free even then, and `gl` says what was started. It
 * starts GL and threads, so call it in a worker. */
bool check_scene(const check_request *request, check_result *out, gl_description *gl, error *err);
