/* What Wavefront's OBJ and MTL files share: lines of words. */
#pragma once

#include "geometry/model/model_reader.h"

typedef struct {
    char *next, *end;
    int line; /* where the statement last taken starts */
    int lines_taken;
} wavefront_text;

/* `bytes` are NUL-terminated, and are cut up in place. */
wavefront_text wavefront_open(char *bytes, size_t size);

/* The next statement's keyword, and in `rest` all that follows it, trimmed; NULL at the end. A backslash joins lines.
 */
char *wavefront_statement(wavefront_text *from, char **rest);

/* Reads up to `most` numbers, each a whole word, moving `*at` past them. Returns how many there were. */
size_t wavefront_numbers(char **at, float *values, size_t most);

/* The length before a trailing comment. 3ds Max writes names such as "Material #25", so try the whole name first. */
size_t wavefront_uncommented(const char *words);

typedef struct {
    const char *name;
    model_material material;
    const char *files[3]; /* of its colour, specular and normal maps, as written */
    const char *library;
} mtl_entry;

typedef LIST(mtl_entry) mtl_entries;

/* Adds the materials of the libraries that a `mtllib` statement names. One that is missing is noted in `asset`. */
bool mtl_read_libraries(model *asset, char *written, mtl_entries *entries, location at, error *err);

/* Gives the model a material for each of `names`, in order, and their images. */
void mtl_build_materials(model *asset, const mtl_entries *entries, const string_list *names);
