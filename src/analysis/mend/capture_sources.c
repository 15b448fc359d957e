/* Of a page that norma served, the files are known. Of a page on the user's server, or one recorded earlier, only their
 * paths within the site are, so the working folder is searched for those. Of a program nothing is known, so every
 * source file in the working folder is taken. */
#include "analysis/mend/capture_sources.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/mend/file_author.h"
#include "analysis/mend/source_map.h"
#include "base/file.h"
#include "base/relative_path.h"
#include "base/thresholds/source_files.h"
#include "shader/script/script.h"

static const char source_extensions[] =
    "glsl wgsl hlsl vert frag vs fs vsh fsh shader gdshader html htm js mjs ts jsx tsx c cc cpp cxx h hh hpp py rs";

/* NULL for a file that is there already, or cannot be read. */
static user_file *add_new(capture_sources *sources, const char *path) {
    const size_t before = sources->files.count;
    if (before >= MOST_SEARCHED_FILES || sources->bytes_read >= MOST_SEARCHED_BYTES)
        return NULL;
    user_file *file = user_files_add(&sources->files, path);
    if (sources->files.count == before)
        return NULL;
    sources->bytes_read += strlen(file->bytes);
    return file;
}

static bool is_generated(const user_file *file) {
    return !file->is_library && (file->strings.is_minified || file_is_built(file->path, file->bytes));
}

/* A source that has been edited since the build is not as the page loaded it. */
static void add_file(capture_sources *sources, const char *path, bool is_as_loaded) {
    user_file *file = add_new(sources, path);
    if (!file)
        return;
    file->is_as_loaded = is_as_loaded;
    /* A bundle may hold an engine beside the user's code, so one that seems a library has its map followed too. */
    const bool has_map = script_is_script(path) && !file_is_library(path, "");
    json_t *mapped = has_map ? source_map_sources(path, file->bytes) : NULL, *content;
    if (json_object_size(mapped) || is_generated(file))
        user_files_drop_last(&sources->files);
    const char *name;
    json_object_foreach(mapped, name, content) {
        if (file_is_library(name, "") || !(file = add_new(sources, name)))
            continue;
        file->is_as_loaded =
            is_as_loaded && json_is_string(content) && !strcmp(json_string_value(content), file->bytes);
        if (is_generated(file))
            user_files_drop_last(&sources->files);
    }
    json_decref(mapped);
}

static bool ends_with_steps(const char *path, const char *end) {
    const size_t whole = strlen(path), length = strlen(end);
    return length <= whole && !strcmp(path + whole - length, end) &&
           (length == whole || path[whole - length - 1] == '/');
}

/* The site's root may lie below the working folder, or be served under a prefix. */
static bool may_have_been_used(const capture_sources *sources, const char *path) {
    if (!sources->loaded)
        return span_is_among(span_of(path_extension(path)), source_extensions);
    for (size_t i = 0; i < json_array_size(sources->loaded); i++) {
        const char *loaded = json_string_value(json_array_get(sources->loaded, i));
        if (loaded && (ends_with_steps(path, loaded) || ends_with_steps(loaded, path)))
            return true;
    }
    return false;
}

/* A report of norma's quotes the lines that it blames. */
static bool is_worth_entering(const char *folder) {
    char *report = string_format("%s/report.json", folder);
    const bool is_worth = !file_exists(report) && !file_is_library(report, "");
    free(report);
    return is_worth;
}

static void add_folder(capture_sources *sources, const char *folder, int depth, size_t *entries) {
    struct dirent **names;
    const int count = scandir(folder, &names, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = names[i]->d_name;
        const bool is_skipped = *name == '.' || ++*entries > MOST_FOLDER_ENTRIES;
        char *path = depth ? string_format("%s/%s", folder, name) : memory_copy_string(name);
        if (!is_skipped && file_is_folder(path) && depth < MOST_FOLDER_DEPTH && is_worth_entering(path))
            add_folder(sources, path, depth + 1, entries);
        else if (!is_skipped && may_have_been_used(sources, path))
            add_file(sources, path, false);
        free(path);
        free(names[i]);
    }
    if (count >= 0)
        free((void *)names);
}

static void add_served(capture_sources *sources) {
    for (size_t i = 0; i < json_array_size(sources->loaded); i++) {
        char *joined = string_format("%s/%s", sources->served, json_string_value(json_array_get(sources->loaded, i)));
        char *path = path_simplified(joined);
        add_file(sources, path, true);
        free(path);
        free(joined);
    }
}

const user_files *capture_sources_files(capture_sources *sources) {
    if (!sources->is_read && sources->served)
        add_served(sources);
    else if (!sources->is_read)
        add_folder(sources, ".", 0, &(size_t){0});
    sources->is_read = true;
    return &sources->files;
}
