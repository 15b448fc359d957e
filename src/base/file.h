/* Whole files and their paths. */
#pragma once

#include <stddef.h>

#include "base/digest.h"
#include "base/error.h"

/* The bytes of a regular file or pipe, NUL-terminated, to free(); `size` may be NULL. One that cannot be read, or has
 * more than `limit` bytes, is an ERR_INPUT at `named_at`: where the user gave its name, or {0} for the file itself. */
char *file_read(const char *path, size_t limit, location named_at, size_t *size, error *err);

/* Reads at most the first `most` bytes, and returns how many: 0 if it cannot be read. */
size_t file_read_start(const char *path, void *start, size_t most);

/* If set, file_read calls it first, perhaps from several threads. Text that it returns is read in the file's place. */
extern const char *(*file_before_reading)(const char *path);

/* Replaces `path` whole or not at all, making its folders first. Failure is an ERR_MACHINE. */
bool file_write(const char *path, const void *bytes, size_t size, error *err);

/* If set, file_write calls it first, and fails if it does. */
extern bool (*file_before_writing)(const char *path, const void *bytes, size_t size, error *err);

/* Removes a file, if there is one, and if `file_may_remove` is not set or allows it. */
void file_remove(const char *path);
extern bool (*file_may_remove)(const char *path);

/* Writes over an existing file in place, so that it keeps its owner, its mode and its links. Meanwhile the text that it
 * has, `was`, is kept in `spare_folder`, and on failure it is put back. */
bool file_overwrite(const char *path, const char *was, const char *now, const char *spare_folder, error *err);

/* Of its bytes; "" if it cannot be read. */
digest file_digest(const char *path);

bool file_holds(const char *path, const void *bytes, size_t size);
bool file_make_folders(const char *path, error *err);

bool file_exists(const char *path);
bool file_is_folder(const char *path);

/* False unless both exist. */
bool file_is_same(const char *path, const char *other);

/* `path` as seen from the folder that holds `file`, to free(). Backslashes count as slashes. */
char *path_beside(const char *file, const char *path);
const char *path_base_name(const char *path);

/* The extension without its dot, "" when there is none. Compare it with strcasecmp. */
const char *path_extension(const char *path);
