#include "cli/inputs.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "report/report.h"

static bool is_scene(const char *path) {
    return !strcasecmp(path_extension(path), "yaml") || !strcasecmp(path_extension(path), "yml");
}

const input_kind inputs_scenes = {is_scene, "scene (.yaml or .yml)", false};

static bool add(input_set *inputs, const char *path, const char *relative, const input_kind *kind, error *err) {
    size_t extension = kind->keeps_extension ? 0 : strlen(path_extension(relative));
    char *stem = arena_copy(&inputs->strings, relative, strlen(relative) - (extension ? extension + 1 : 0));
    /* The report names pictures in UTF-8, so their folders are named in it too. */
    char *valid = string_to_valid_utf8(stem);
    const char *name = arena_format(&inputs->strings, "%s", valid), *copy = arena_format(&inputs->strings, "%s", path);
    free(valid);
    if (!*name)
        return error_set(err, ERR_INPUT, "there is no file or folder '%s'; check the path", path);
    if (!report_path_is_inside(name) || report_is_own_file(name))
        return error_in(err, path, "'%s' cannot name a folder of pictures; rename the file", name);
    LIST_ADD(inputs->list, (input){copy, copy, name});
    return true;
}

bool inputs_add_file(input_set *inputs, const char *path, const input_kind *kind, error *err) {
    return add(inputs, path, path_base_name(path), kind, err);
}

static int by_name(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

static bool is_output_folder(const FTSENT *folder, const char *out) {
    struct stat status;
    bool is_ours =
        !stat(out, &status) && status.st_dev == folder->fts_statp->st_dev && status.st_ino == folder->fts_statp->st_ino;
    return is_ours || report_is_in_folder(folder->fts_path);
}

static bool add_folder(input_set *inputs, const char *folder, const input_kind *kind, const char *out, error *err) {
    char *roots[] = {(char *)folder, NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!walk)
        return error_in(err, folder, "cannot read this folder: %s", strerror(errno));
    size_t count_before = inputs->list.count;
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        int type = entry->fts_info;
        bool hidden = entry->fts_level && entry->fts_name[0] == '.';
        if (hidden || (entry->fts_level && type == FTS_D && is_output_folder(entry, out))) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (type == FTS_DNR || type == FTS_ERR) {
            ok = error_in(err, entry->fts_path, "cannot read this folder: %s", strerror(entry->fts_errno));
        } else if (type != FTS_D && type != FTS_DP && type != FTS_DC && kind->accepts(entry->fts_path)) {
            const char *below = entry->fts_path + strlen(folder);
            ok = add(inputs, entry->fts_path, below + strspn(below, "/"), kind, err);
        }
    }
    fts_close(walk);
    if (ok && inputs->list.count == count_before)
        return error_in(err, folder, "there is no %s in this folder or below it, hidden and output folders aside",
                        kind->wanted);
    return ok;
}

static bool check_names_differ(const input_set *inputs, error *err) {
    json_t *seen = json_object();
    bool ok = true;
    for (size_t i = 0; ok && i < inputs->list.count; i++) {
        const input *each = &inputs->list.items[i];
        const json_t *earlier = json_object_get(seen, each->name);
        if (earlier)
            ok = error_in(err, each->path,
                          "this and '%s' would both be reported as '%s'; rename one, give a folder that holds both, or "
                          "run them apart",
                          json_string_value(earlier), each->name);
        json_object_set_new_nocheck(seen, each->name, json_text(each->path));
    }
    json_decref(seen);
    return ok;
}

bool inputs_find(input_set *inputs, const string_list *paths, const input_kind *kind, const char *out, error *err) {
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        if (!(file_is_folder(path) ? add_folder(inputs, path, kind, out, err)
                                   : inputs_add_file(inputs, path, kind, err)))
            return false;
    }
    return check_names_differ(inputs, err);
}

void inputs_free(input_set *inputs) {
    free(inputs->list.items);
    arena_free(&inputs->strings);
}
