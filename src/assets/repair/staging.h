/* Each worker writes its repaired copy into a staging folder of its own. From there the files are moved into the
 * output, where several models may need one file. */
#pragma once

#include "assets/repair/repair.h"
#include "base/json.h"

typedef struct {
    const char *folder;
    repair_files files; /* none if the input was not repaired */
} staged_copy;

/* Whether `copy` changed a file, beside its model, that `other` has differently or unchanged. */
bool staging_clashes(const staged_copy *copy, const staged_copy *other);

/* The output folder, and what must not be replaced there. */
typedef struct {
    const char *folder;
    json_t *sources; /* a set: the identities of the files that the run read */
    json_t *moved;   /* a set: the names that it has moved so far */
} staging_target;

staging_target staging_target_create(const char *folder);
void staging_target_free(staging_target *target);
void staging_protect(staging_target *target, const char *source);

/* Moves all of the copy's files, or none. It replaces neither a protected file nor one that is not as repair left it.
 */
bool staging_move(const staged_copy *copy, staging_target *target, error *err);

/* Removes a folder of staged copies, with all that is left in it. */
void staging_clear(const char *folder);
