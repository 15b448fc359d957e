/* What the command line changes in a scene. All strings are as the user typed them. */
#pragma once

#include "base/memory.h"

/* For --normal: whichever vector the shaders light with. */
#define NORMAL_OF_LIGHTING "auto"

typedef struct {
    string_list sets;         /* --set KEY=VALUE */
    string_list uniforms;     /* -u NAME=VALUE */
    string_list include_dirs; /* -I DIR */
    string_list defines;      /* -D NAME[=VALUE] */
    const char *tolerance;    /* --tolerance, or NULL */

    /* For an input that is a vertex shader; NULL or empty when not given. `derive` takes `shape` too. */
    const char *shape, *normal, *space, *fragment, *entry, *poses;
    string_list binds;
    bool alone; /* its fragment shader and its script are not looked for */
} scene_overrides;
