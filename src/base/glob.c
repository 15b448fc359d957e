#include "base/glob.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

bool glob_matches_path(const char *pattern, const char *path) {
    while (string_starts_with(pattern, "./") || string_starts_with(pattern, "**/"))
        pattern = strchr(pattern, '/') + 1;
    const size_t length = strlen(pattern);
    char *bare = string_format("%.*s", (int)(length - (length && pattern[length - 1] == '/')), pattern);
    bool found = false;
    for (const char *tail = path; !found && tail; tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL)
        found = !fnmatch(bare, tail, FNM_LEADING_DIR);
    free(bare);
    return found;
}

bool glob_any_matches_path(const string_list *patterns, const char *path) {
    for (size_t i = 0; i < patterns->count; i++)
        if (glob_matches_path(patterns->items[i], path))
            return true;
    return false;
}

bool glob_matches_draw(const char *pattern, const char *name) {
    char *shortened = memory_copy_string(name);
    bool found = glob_matches_path(pattern, shortened);
    for (char *dot; !found && (dot = strrchr(path_base_name(shortened), '.'));) {
        *dot = '\0';
        found = glob_matches_path(pattern, shortened);
    }
    free(shortened);
    return found;
}
