#include "cli/inputs.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/glob.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/output_folder.h"
#include "cli/owned_files.h"
#include "output/report/report.h"

static bool is_scene(const char *path) {
    return !strcasecmp(path_extension(path), "yaml") || !strcasecmp(path_extension(path), "yml");
}

const input_kind inputs_scenes = {.accepts = is_scene, .wanted = "scene (.yaml or .yml)"};

static bool add(input_set *inputs, const char *path, const char *relative, bool keeps_extension, error *err) {
    size_t extension = keeps_extension ? 0 : strlen(path_extension(relative));
    char *stem = arena_copy(&inputs->strings, relative, strlen(relative) - (extension ? extension + 1 : 0));
    /* The report names pictures in UTF-8, so their folders are named in it too. */
    char *valid = string_to_valid_utf8(stem);
    const char *name = arena_format(&inputs->strings, "%s", valid), *copy = arena_format(&inputs->strings, "%s", path);
    free(valid);
    if (!*name)
        return error_set(err, ERR_INPUT, "there is no file or folder '%s'; check the path", path);
    if (!report_path_is_inside(name) || report_is_own_file(name))
        return error_in(err, path, "'%s' cannot name a folder of pictures; rename the file", name);
    LIST_ADD(inputs->list, (input){.path = copy, .shown = copy, .name = name});
    return true;
}

bool inputs_add_file(input_set *inputs, const char *path, const input_kind *kind, error *err) {
    return add(inputs, path, path_base_name(path), kind->keeps_extension, err);
}

static int by_name(const FTSENT **a, const FTSENT **b) { return strcmp((*a)->fts_name, (*b)->fts_name); }

static bool is_folder_named(const FTSENT *folder, const char *path) {
    struct stat status;
    return !stat(path, &status) && status.st_dev == folder->fts_statp->st_dev &&
           status.st_ino == folder->fts_statp->st_ino;
}

/* A folder with a report in it may hold inputs too, so only what norma wrote there is left out. */
static void note_ledger(FTSENT *folder, json_t *ledgers, const char *out) {
    if (report_is_in_folder(folder->fts_path) || is_folder_named(folder, out)) {
        folder->fts_pointer = owned_files_read(folder->fts_path);
        json_array_append_new(ledgers, folder->fts_pointer);
    }
}

static bool is_output(const FTSENT *file) {
    bool found = false;
    for (const FTSENT *above = file->fts_parent; !found && above->fts_level >= 0; above = above->fts_parent) {
        const char *below = file->fts_path + above->fts_pathlen;
        char *folder = string_format("%.*s", (int)above->fts_pathlen, file->fts_path);
        found = above->fts_pointer && output_is_normas(folder, above->fts_pointer, below + strspn(below, "/"));
        free(folder);
    }
    return found;
}

static bool is_left_out(const FTSENT *entry, const options *opts, const input_kind *kind) {
    if (entry->fts_name[0] == '.' || glob_any_matches_path(&opts->excluded, entry->fts_path))
        return true;
    if (entry->fts_info != FTS_D)
        return entry->fts_info == FTS_F && is_output(entry);
    bool holds_copies = !opts->writes_report && is_folder_named(entry, opts->out);
    return holds_copies || (kind->skips_packages && !strcmp(entry->fts_name, "node_modules"));
}

static bool walk_folder(input_set *inputs, const char *folder, const options *opts, const input_kind *kind,
                        error *err) {
    char *roots[] = {(char *)folder, NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!walk)
        return error_in(err, folder, "cannot read this folder: %s", strerror(errno));
    json_t *ledgers = json_array();
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        int type = entry->fts_info;
        const char *path = entry->fts_path, *below = path + strlen(folder);
        below += strspn(below, "/");
        if (entry->fts_level && is_left_out(entry, opts, kind)) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (type == FTS_DNR || type == FTS_ERR) {
            ok = error_in(err, path, "cannot read this folder: %s", strerror(entry->fts_errno));
        } else if (type == FTS_D && kind->is_one_input && kind->is_one_input(path)) {
            ok = add(inputs, path, below, true, err);
            fts_set(walk, entry, FTS_SKIP);
        } else if (type == FTS_D) {
            note_ledger(entry, ledgers, opts->out);
        } else if (type != FTS_DP && type != FTS_DC && kind->accepts(path)) {
            ok = add(inputs, path, below, kind->keeps_extension, err);
        }
    }
    fts_close(walk);
    json_decref(ledgers);
    return ok;
}

/* water.vert and water.js may well lie side by side, so they keep their extensions where they would share a name. */
static void shorten_names(input_set *inputs, size_t first) {
    json_t *uses = json_object();
    for (int pass = 0; pass < 2; pass++) {
        for (input *each = inputs->list.items + first; each < inputs->list.items + inputs->list.count; each++) {
            size_t extension = strlen(path_extension(each->name));
            char *stem = arena_copy(&inputs->strings, each->name, strlen(each->name) - (extension ? extension + 1 : 0));
            json_int_t count = json_integer_value(json_object_get(uses, stem));
            if (!pass)
                json_object_set_new(uses, stem, json_integer(count + 1));
            else if (count == 1 && !report_is_own_file(stem))
                each->name = stem;
        }
    }
    json_decref(uses);
}

static bool add_folder(input_set *inputs, const char *folder, const options *opts, const input_kind *kind, error *err) {
    size_t first = inputs->list.count;
    bool ok = walk_folder(inputs, folder, opts, kind, err);
    if (ok && inputs->list.count == first && kind->falls_back_on) {
        input_kind others = {.accepts = kind->falls_back_on, .keeps_extension = true, .skips_packages = true};
        ok = walk_folder(inputs, folder, opts, &others, err);
        if (ok && inputs->list.count > first)
            shorten_names(inputs, first);
    }
    for (size_t i = first; i < inputs->list.count; i++)
        inputs->list.items[i].in_folder = true;
    if (ok && inputs->list.count == first)
        return error_in(err, folder, "there is no %s in this folder or below it, hidden%s and norma's own files aside",
                        kind->wanted, opts->excluded.count ? ", excluded" : "");
    return ok;
}

/* It is named for itself, however it was reached: as "saved/", or as ".". */
static bool add_whole_folder(input_set *inputs, const char *folder, error *err) {
    char *real = realpath(folder, NULL);
    bool ok = add(inputs, folder, path_base_name(real ? real : folder), true, err);
    free(real);
    return ok;
}

static bool add_operand(input_set *inputs, const char *path, const options *opts, const input_kind *kind, error *err) {
    if (!file_is_folder(path))
        return inputs_add_file(inputs, path, kind, err);
    if (kind->is_one_input && kind->is_one_input(path))
        return add_whole_folder(inputs, path, err);
    return add_folder(inputs, path, opts, kind, err);
}

bool inputs_check_names(const input_set *inputs, error *err) {
    json_t *seen = json_object();
    bool ok = true;
    for (size_t i = 0; ok && i < inputs->list.count; i++) {
        const input *each = &inputs->list.items[i];
        const json_t *earlier = json_object_get(seen, each->name);
        if (earlier && !strcmp(json_string_value(earlier), each->path))
            ok = error_in(err, each->path, "it is given twice");
        else if (earlier)
            ok = error_in(err, each->path,
                          "this and '%s' would both be reported as '%s'; rename one, give a folder that holds both, or "
                          "run them apart",
                          json_string_value(earlier), each->name);
        json_object_set_new_nocheck(seen, each->name, json_text(each->path));
    }
    json_decref(seen);
    return ok;
}

bool inputs_find(input_set *inputs, const options *opts, const input_kind *kind, error *err) {
    for (size_t i = 0; i < opts->operands.count; i++) {
        const char *path = opts->operands.items[i];
        if (!glob_any_matches_path(&opts->excluded, path) && !add_operand(inputs, path, opts, kind, err))
            return false;
    }
    if (!inputs->list.count)
        return error_set(err, ERR_INPUT, "--exclude leaves no input; narrow its pattern");
    return inputs_check_names(inputs, err);
}

void inputs_free(input_set *inputs) {
    free(inputs->list.items);
    arena_free(&inputs->strings);
}
