/* The command line's options, all from one table. */
#pragma once

#include "base/text.h"
#include "draw/gl/backend.h"
#include "input/scene/overrides.h"
#include "output/stored/stored.h"

/* A command takes whole groups of options. */
typedef enum {
    OPTIONS_OUT = 1 << 0,
    OPTIONS_JSON = 1 << 1,
    OPTIONS_IMAGES = 1 << 2,
    OPTIONS_BACKEND = 1 << 3,
    OPTIONS_SCENE = 1 << 4,
    OPTIONS_GLSL = 1 << 5,
    OPTIONS_TOLERANCE = 1 << 6,
    OPTIONS_SHAPE = 1 << 7,
    OPTIONS_SHADER = 1 << 8,
    OPTIONS_STORED = 1 << 9,
    OPTIONS_SWEEP = 1 << 10,
    OPTIONS_BASELINE = 1 << 11,
    OPTIONS_JOBS = 1 << 12,
    OPTIONS_TIMEOUT = 1 << 13,
    OPTIONS_SHARD = 1 << 14,
    OPTIONS_STRICT = 1 << 15,
    OPTIONS_FIX = 1 << 16,
    OPTIONS_CAPTURE = 1 << 17,
    OPTIONS_GREEN = 1 << 18,
    OPTIONS_EXCLUDE = 1 << 19,
    OPTIONS_REQUIRE = 1 << 20,
    OPTIONS_REPAIR = 1 << 21,

    OPTIONS_TO_RUN_INPUTS = OPTIONS_OUT | OPTIONS_JSON | OPTIONS_IMAGES | OPTIONS_JOBS | OPTIONS_TIMEOUT,
    OPTIONS_TO_RUN_SCENES =
        OPTIONS_TO_RUN_INPUTS | OPTIONS_BACKEND | OPTIONS_SCENE | OPTIONS_GLSL | OPTIONS_TOLERANCE | OPTIONS_STORED,
} option_group;

/* Strings point into argv. */
typedef struct {
    const char *command;
    string_list operands;
    char *const *after_dashes; /* what follows "--", which is among the operands too; NULL when there is none */
    bool help;

    const char *out;
    bool writes_report; /* it runs inputs into `out`, with their pictures */
    bool json;
    unsigned pictures; /* a set, as in image/picture_kinds.h */
    gl_backend backend;
    const char *device; /* NULL when not given */
    scene_overrides overrides;

    const char *reference; /* NULL when not given */
    stored_tolerances reference_tolerances;
    bool update;

    bool strict, fix, log, hides_webgpu, animate;
    const char *vary, *label;
    double fps; /* 0 when not given */
    const char *green, *baseline, *figures;
    string_list ignored, excluded, required;

    const char *frames, *save, *script; /* NULL when not given */

    double tolerance; /* degrees, for an input that has none of its own */
    double timeout;   /* seconds; 0: none */
    bool timeout_given;
    int jobs;                     /* 0: one for each core */
    int shard_index, shard_count; /* from 1; both 0 when not given */

    /* No flag sets these. They are for checking an input again, as check_request has them. */
    bool verdict_only;
    const string_list *kept_files;
} options;

/* Reads the arguments that follow the command's name. Call options_free whether or not it succeeds. */
bool options_parse(options *opts, const char *command_name, unsigned groups, char *const *arguments, error *err);
void options_free(options *opts);

/* Adds a line of help for each option in `groups`. */
void options_describe(text *out, unsigned groups);
