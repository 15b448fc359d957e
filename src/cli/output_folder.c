#include "cli/output_folder.h"

#include <fnmatch.h>
#include <fts.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/file.h"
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
    FILE *stream = fopen(path, "rbe");
    bool has_content = stream && fread(start, 1, sizeof start - 1, stream);
    if (stream)
        fclose(stream);
    return has_content && fnmatch(pattern, start, 0) != 0;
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

bool output_begin(const options *opts, error *err) {
    if (opts->reference && is_same_folder(opts->reference, opts->out))
        return error_set(err, ERR_INPUT,
                         "--reference and --out are both '%s', so each picture would be compared with itself; give "
                         "them different folders",
                         opts->out);
    arena strings = {0};
    bool ok = true;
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

bool output_finish(const json_t *report, const char *folder, error *err) {
    json_t *owned_files = owned_files_read(folder);
    bool ok = report_write_files(report, folder, err) && owned_files_settle(owned_files, folder, report, err);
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

typedef struct {
    const char *path, *spare; /* `spare` is a second link to what `path` held */
} replaced_file;

/* A worker has one job, whose pictures are written from several threads. */
static struct {
    pthread_mutex_t lock;
    const options *opts;
    const char *prefix;
    json_t *owned_files;
    LIST(replaced_file) replaced;
    arena strings;
} guard = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void keep_spare(const char *path) {
    const char *spare =
        arena_format(&guard.strings, "%s.norma-%d-%zu.spare", guard.prefix, getpid(), guard.replaced.count);
    if (!link(path, spare))
        LIST_ADD(guard.replaced, (replaced_file){arena_format(&guard.strings, "%s", path), spare});
}

static bool before_writing(const char *path, const void *bytes, size_t size, error *err) {
    if (!string_starts_with(path, guard.prefix))
        return true;
    pthread_mutex_lock(&guard.lock);
    const char *out = guard.opts->out;
    bool ok = owned_files_make_way(guard.owned_files, out, path + strlen(out) + 1, bytes, size, err);
    if (ok && guard.opts->reference)
        keep_spare(path);
    pthread_mutex_unlock(&guard.lock);
    return ok;
}

void output_guard(const options *opts, const char *name, json_t *owned_files) {
    guard.opts = opts;
    guard.prefix = arena_format(&guard.strings, "%s/%s/", opts->out, name);
    guard.owned_files = owned_files;
    file_before_writing = before_writing;
}

void output_release(void) {
    file_before_writing = NULL;
    error ignored;
    for (const replaced_file *each = guard.replaced.items; each < guard.replaced.items + guard.replaced.count; each++) {
        char *folder = path_beside(each->path, ".");
        if (file_exists(each->path))
            unlink(each->spare);
        else if (file_make_folders(folder, &ignored))
            rename(each->spare, each->path);
        free(folder);
    }
    free(guard.replaced.items);
    arena_free(&guard.strings);
}

/* file_write fills a file named for its process, and renames that once it is whole. */
void output_tidy(const char *root, const char *name, pid_t worker) {
    char *roots[] = {string_format("%s/%s", root, name), NULL}, *prefix = string_format(".norma-%d-", worker);
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));)
        if (string_starts_with(entry->fts_name, prefix))
            unlink(entry->fts_path);
    if (walk)
        fts_close(walk);
    free(prefix);
    free(roots[0]);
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
