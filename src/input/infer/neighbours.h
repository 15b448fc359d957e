/* The files that go with a vertex shader: the script that loads it, and its fragment shader. */
#pragma once

#include "shader/program/program.h"
#include "shader/script/material_use.h"

/* Its strings lie in the pool that it was found with. Any part may be missing. */
typedef struct {
    const char *script_path, *fragment_path;
    script_geometry geometry;
    bool may_be_flat_shaded; /* it changes one of three.js's own materials, and the script sets flatShading */

    script *loader; /* NULL too if the shader stands in the script itself */
    script_string use;
} neighbours;

/* `vertex` is the shader in the file at `path`, or NULL if it does not compile by itself. */
neighbours neighbours_find(const char *path, const program *vertex, arena *pool);
void neighbours_free(neighbours *found);

/* Of the scripts among which the shader's own is looked for, another that mentions that uniform; or NULL. */
const char *neighbours_find_other_script(const neighbours *found, const char *path, const char *name, arena *pool);

/* False if a script loads the shader, and none mentions the macro of `define`, which is NAME or NAME=VALUE. */
bool neighbours_may_define(const neighbours *found, const char *path, const char *define, arena *pool);
