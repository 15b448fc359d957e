#include "base/relative_path.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

char *path_simplified(const char *path) {
    char *out = NEW(char, strlen(path) + 2);
    size_t root = path[0] == '/', length = root, depth = 0;
    out[0] = '/';
    for (size_t step; *(path += strspn(path, "/")); path += step) {
        step = strcspn(path, "/");
        bool dots = step <= 2 && strspn(path, ".") == step;
        if (dots && step == 2 && depth) {
            depth--;
            while (length > root && out[--length] != '/')
                continue;
        } else if (!dots || (step == 2 && !root)) {
            depth += !dots;
            if (length > root)
                out[length++] = '/';
            memcpy(out + length, path, step);
            length += step;
        }
    }
    out[length] = '\0';
    return out;
}

static char *from_root(const char *path) {
    char *here = path[0] == '/' ? NULL : getcwd(NULL, 0), *whole = string_format("%s/%s", here ? here : "", path);
    char *simple = path_simplified(whole);
    free(whole);
    free(here);
    return simple;
}

char *path_from_folder_of(const char *file, const char *path) {
    char *from = from_root(file), *to = from_root(path);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    text way = {0};
    for (const char *rest = from + shared; (rest = strchr(rest, '/')); rest++)
        text_add(&way, "../");
    text_add(&way, to + shared);
    free(from);
    free(to);
    return way.chars;
}
