/* Where a model's files go in the copy. Each keeps its place beside the model, unless that lies outside the output. */
#pragma once

#include "assets/repair/repair_pass.h"

/* Writes the model itself; NULL `bytes` copies it. */
bool copied_files_write_model(repair_pass *job, const void *bytes, size_t size, error *err);

/* What a model names a file as. */
typedef enum { NEEDED_IMAGE, NEEDED_MATERIALS, NEEDED_DATA } needed_kind;

typedef struct {
    needed_kind kind;
    const char *path;    /* where it was found */
    const char *written; /* what the model calls it */
    const void *bytes;   /* NULL: it is copied, or if it is a repaired map, replaced */
    size_t size;
} needed_file;

/* A model may name any file on the machine, and its copy may be published. So a file that is not of its kind is left
 * out, with a note. `*renamed` becomes what the model must call it now, or NULL when that is as before. */
bool copied_files_write_needed(repair_pass *job, const needed_file *file, const char **renamed, error *err);

/* Marks as changed those of `files` that a later pass, which wrote `later`, has changed. */
void copied_files_note_changes(repair_files *files, const repair_files *later);
