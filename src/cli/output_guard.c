#include "cli/output_guard.h"

#include <fts.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/owned_files.h"

typedef struct {
    const char *path, *spare; /* `spare` is a second link to what `path` held */
} replaced_file;

/* A worker has one job, whose pictures are written from several threads. */
static struct {
    pthread_mutex_t lock;
    const options *opts;
    const char *prefix;
    json_t *owned_files;
    bool keeps_spares;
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
    if (ok && guard.keeps_spares)
        keep_spare(path);
    pthread_mutex_unlock(&guard.lock);
    return ok;
}

static bool may_remove(const char *path) {
    if (!string_starts_with(path, guard.prefix))
        return true;
    pthread_mutex_lock(&guard.lock);
    const bool is_owned = owned_files_include(guard.owned_files, guard.opts->out, path + strlen(guard.opts->out) + 1);
    pthread_mutex_unlock(&guard.lock);
    return is_owned;
}

void output_guard(const options *opts, const char *name, json_t *owned_files) {
    guard.opts = opts;
    guard.prefix = arena_format(&guard.strings, "%s/%s%s", opts->out, name, *name ? "/" : "");
    guard.keeps_spares = *name && opts->reference;
    file_may_remove = may_remove;
    guard.owned_files = owned_files;
    file_before_writing = before_writing;
}

void output_release(void) {
    file_before_writing = NULL;
    file_may_remove = NULL;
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
    memset(&guard.replaced, 0, sizeof guard.replaced);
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
