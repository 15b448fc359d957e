#include "cli/output_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/file.h"
#include "cli/console.h"
#include "cli/output_guard.h"
#include "cli/owned_files.h"
#include "output/report/report.h"

#define UNFINISHED_FILE ".unfinished"

/* How each of the report's files shows, near its start, that norma wrote it. */
static const struct {
    const char *name, *pattern;
} signatures[] = {
    {"report.json", "{*\"format\":*\"version\":*\"command\":*"},
    {"index.html", "<!DOCTYPE html>*<title>norma: *"},
    {"junit.xml", "<?xml*<testsuites name=\"norma\"*"},
    {"summary.md", "## * norma: *"},
    {"sweep.csv", "value,variant,status,causes,*"},
};

static bool is_foreign(const char *path, const char *pattern) {
    char start[512] = "";
    return file_read_start(path, start, sizeof start - 1) && fnmatch(pattern, start, 0) != 0;
}

/* The real path of as much of it as exists, and the rest as it is written. */
static char *resolve(const char *path) {
    char *real = realpath(*path ? path : ".", NULL);
    if (real || !*path)
        return real ? real : memory_copy_string(".");
    const char *name = path_base_name(path);
    char *above = string_format("%.*s", name > path + 1 ? (int)(name - path - 1) : (int)(name - path), path);
    char *parent = resolve(above);
    real = !*name || !strcmp(name, ".") ? memory_copy_string(parent) : string_format("%s/%s", parent, name);
    free(parent);
    free(above);
    return real;
}

static bool is_same_folder(const char *a, const char *b) {
    char *real_a = resolve(a), *real_b = resolve(b);
    bool same = !strcmp(real_a, real_b);
    free(real_b);
    free(real_a);
    return same;
}

bool output_claim(const char *folder, error *err) {
    static int claimed = -1;
    if (claimed >= 0)
        return true;
    if (!file_make_folders(folder, err))
        return false;
    claimed = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return !flock(claimed, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK ||
           error_in(err, folder,
                    "another run of norma is writing here, and one report would replace the other; give each run its "
                    "own --out, and join them with 'norma merge'");
}

bool output_begin(const options *opts, error *err) {
    if (opts->reference && is_same_folder(opts->reference, opts->out))
        return error_set(err, ERR_INPUT,
                         "--reference and --out are both '%s', so each picture would be compared with itself; give "
                         "them different folders",
                         opts->out);
    arena strings = {0};
    bool ok = !file_is_folder(opts->out) || output_claim(opts->out, err);
    for (size_t i = 0; ok && i < COUNT_OF(signatures); i++) {
        const char *path = arena_format(&strings, "%s/%s", opts->out, signatures[i].name);
        if ((opts->vary || strcmp(signatures[i].name, "sweep.csv") != 0) && is_foreign(path, signatures[i].pattern))
            ok = error_in(err, path,
                          "norma did not write this file, and the report would replace it; choose another "
                          "folder with --out, or move the file");
    }
    if (ok && file_exists(arena_format(&strings, "%s/report.json", opts->out)))
        ok = file_write(arena_format(&strings, "%s/" UNFINISHED_FILE, opts->out), "", 0, err);
    arena_free(&strings);
    return ok;
}

/* Two steps of a CI job that share a folder would otherwise publish only the second one's report, and nobody know. */
static void tell_of_replaced_report(const json_t *report, const char *folder) {
    json_t *earlier = report_read(folder, &(error){0}), *inputs = json_object();
    EACH (result, report, "results")
        json_object_set_new(inputs, json_get_text(result, "input"), json_true());
    const char *lost = NULL;
    EACH (result, earlier, "results")
        if (!lost && !json_object_get(inputs, json_get_text(result, "input")))
            lost = json_get_text(result, "input");
    if (lost) {
        char *note = string_format("%s: note: this run's report replaces one on '%s'; to keep both, give each its own "
                                   "--out",
                                   folder, lost);
        console_message(note);
        free(note);
    }
    json_decref(inputs);
    json_decref(earlier);
}

bool output_finish(const json_t *report, const options *opts, error *err) {
    const char *folder = opts->out;
    if (!output_claim(folder, err))
        return false;
    tell_of_replaced_report(report, folder);
    json_t *owned_files = owned_files_read(folder);
    output_guard(opts, "", owned_files);
    bool ok = report_write_files(report, folder, err);
    output_release();
    ok = ok && owned_files_settle(owned_files, folder, err);
    char *mark = string_format("%s/" UNFINISHED_FILE, folder);
    if (ok)
        unlink(mark);
    free(mark);
    json_decref(owned_files);
    return ok;
}

bool output_is_out_of_date(const char *folder) {
    char *mark = string_format("%s/" UNFINISHED_FILE, folder);
    bool found = file_exists(mark);
    free(mark);
    return found;
}

static bool is_untouched_demo_source(const char *folder, const char *file) {
    const char *source = string_starts_with(file, "scenes/") ? embedded_text(file) : NULL;
    char *path = string_format("%s/%s", folder, file);
    bool untouched = source && file_holds(path, source, strlen(source));
    free(path);
    return untouched;
}

bool output_is_normas(const char *folder, const json_t *owned_files, const char *file) {
    /* A release that kept no list of its files left pictures that no report names. */
    static const char picture[] = "*/@(figure*|*.@(shaded|error|normals|lines|reference)?(.*)).@(png|exr)";
    return json_object_get(owned_files, file) || report_is_own_file(file) || !fnmatch(picture, file, FNM_EXTMATCH) ||
           is_untouched_demo_source(folder, file);
}
