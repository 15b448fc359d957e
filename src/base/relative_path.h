/* Paths compared by their spelling, so that a link or a moved checkout gives the same answer everywhere. */
#pragma once

/* Without empty steps, ".", or ".." where that cancels a step; to free(). */
char *path_simplified(const char *path);

/* The way to `path` from the folder that holds `file`, to free(). Either may be relative to the working folder. */
char *path_from_folder_of(const char *file, const char *path);
