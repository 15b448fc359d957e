/* Finding the files that a model names. */
#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "geometry/model/model_reader.h"

bool model_is_regular_file(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode);
}

/* Of several that differ only in case, the first in byte order, so that the choice is the same everywhere. */
static const char *find_in_any_case(model *asset, const char *path) {
    if (model_is_regular_file(path))
        return arena_copy(&asset->pool, path, strlen(path));
    const char *name = path_base_name(path), *found = NULL;
    char *folder_path = path_beside(path, ".");
    DIR *folder = opendir(folder_path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (strcasecmp(entry->d_name, name) != 0)
            continue;
        const char *other = arena_format(&asset->pool, "%.*s%s", (int)(name - path), path, entry->d_name);
        if (model_is_regular_file(other) && (!found || strcmp(other, found) < 0))
            found = other;
    }
    if (folder)
        closedir(folder);
    free(folder_path);
    return found;
}

const char *model_find_file(model *asset, const char *written) {
    return model_find_file_from(asset, asset->path, written);
}

const char *model_find_file_from(model *asset, const char *naming_file, const char *written) {
    written += string_starts_with(written, "file://") ? strlen("file://") : 0;
    char *as_written = path_beside(naming_file, written);
    char *beside = path_beside(naming_file, path_base_name(as_written));
    const char *found = find_in_any_case(asset, as_written);
    found = found || strstr(written, "://") ? found : find_in_any_case(asset, beside);
    free(beside);
    free(as_written);
    return found;
}

const char *model_uri_path(model *asset, const char *uri) {
    text decoded = {0};
    text_add_percent_decoded(&decoded, uri, uri + strlen(uri));
    const char *path = arena_copy(&asset->pool, decoded.chars, decoded.length);
    free(decoded.chars);
    return path;
}

model_image model_image_in_file(model *asset, const char *written) {
    model_image source = {arena_format(&asset->pool, "%.400s", written), .path = model_find_file(asset, written)};
    if (!source.path)
        source.fault = strstr(written, "://") && !string_starts_with(written, "file:")
                           ? "is a URL, and only local files are opened; put it beside the model"
                           : "is missing, or not a regular file; put it beside the model";
    return source;
}
