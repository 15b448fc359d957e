/* The user's files with some edits made: in memory for a trial, and on disk for --fix. An edit is a result's
 * {file, digest, offset, length, with}, and edits are kept in a JSON array. */
#pragma once

#include "base/json.h"
#include "base/memory.h"

typedef struct {
    const char *path; /* borrowed from an edit */
    char *identity, *was, *now;
} edited_file;

typedef LIST(edited_file) edited_files;

/* The same for every name of one file, and "" for none; to free(). */
char *file_identity(const char *path);

/* Whether the array has that very edit, under any name of its file. */
bool edits_include(const json_t *edits, const json_t *edit);

/* Whether the two edit one file at places that overlap or touch. */
bool edits_collide(const json_t *first, const json_t *second);

/* The edits must not collide. It fails if a file is no longer as it was read. `out` is there to free even then. */
bool edited_files_create(edited_files *out, const json_t *edits, error *err);
void edited_files_free(edited_files *files);

/* Changes all of them or none. `spare_folder` holds each one's old text while it is written. */
bool edited_files_write(const edited_files *files, const char *spare_folder, error *err);

/* In a worker: from now on the files are read as they would be with their edits. It borrows them until it is called
 * with NULL. */
void edited_files_stand_in(const edited_files *files);

/* In a worker: notes each file that is read between the two. The second returns their identities, as an object's keys.
 */
void files_read_start(void);
json_t *files_read_end(void);
