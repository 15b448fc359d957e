/* The source that a module's debug information names, from which a translation's lines get their places. */
#pragma once

#include "shader/program/spirv_stage.h"

typedef struct {
    const char *name;  /* as the module has it */
    const char *shown; /* as messages have it */
    LIST(const char *) lines;
} debug_file;

typedef LIST(debug_file) debug_files;

/* `start` names the module. A file whose text the module lacks has `stage->source`, or else, unless the module is a
 * capture's, that of the file of its name. Names and text lie in `pool`. */
debug_files debug_files_read(spirv binary, const spirv_stage *stage, location start, arena *pool);
void debug_files_free(debug_files *files);

/* `directive` is what follows #line, such as `12 "wave.vert"`. The line has no `original` if its text is not known. */
glsl_line debug_files_find(const debug_files *files, const char *directive);
