#include "input/capture/recording_folder.h"

#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "input/capture/saved_capture.h"

/* A new folder in `parent`, by its absolute path, to free(). */
static char *make_temporary(const char *parent, const char *prefix, error *err) {
    char *pattern = string_format("%s/%sXXXXXX", parent, prefix);
    char *made = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    if (!made)
        error_write(err, ERR_MACHINE, "cannot make a folder in '%s': %s", parent, strerror(errno));
    free(pattern);
    return made;
}

bool workspace_create(workspace *work, const char *save, error *err) {
    *work = (workspace){.save = save};
    if (save && !saved_capture_may_replace(save, err))
        return false;
    const char *temporary = getenv("TMPDIR");
    work->scratch = make_temporary(temporary && *temporary ? temporary : "/tmp", "norma-", err);
    if (!work->scratch)
        return false;
    char *parent = memory_copy_string(save ? save : work->scratch);
    const char *holder = save ? dirname(parent) : parent;
    work->recording = file_make_folders(holder, err) ? make_temporary(holder, ".norma-", err) : NULL;
    char *data = work->recording ? string_format("%s/data", work->recording) : NULL;
    bool ok = data && file_make_folders(data, err);
    free(data);
    free(parent);
    return ok;
}

static bool keep(const workspace *work, error *err) {
    mode_t mask = umask(0);
    umask(mask);
    chmod(work->recording, 0777 & ~mask);
    /* The old capture moves into the new one's place, and so is removed with the workspace. */
    char *aside = string_format("%s.old", work->recording);
    bool had_one = !rename(work->save, aside), ok = !rename(work->recording, work->save);
    if (!ok)
        error_write(err, ERR_MACHINE, "cannot save the capture as '%s': %s", work->save, strerror(errno));
    if (had_one)
        rename(aside, ok ? work->recording : work->save);
    free(aside);
    return ok;
}

const char *workspace_finish(workspace *work, json_t *manifest, error *err) {
    const bool ok = saved_capture_write_manifest(work->recording, manifest, err) &&
                    (!work->save || (saved_capture_may_replace(work->save, err) && keep(work, err)));
    return !ok ? NULL : work->save ? work->save : work->recording;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void workspace_remove(workspace *work) {
    char *folders[] = {work->recording, work->scratch};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (folders[i])
            nftw(folders[i], remove_entry, 16, FTW_DEPTH | FTW_PHYS);
        free(folders[i]);
    }
    *work = (workspace){0};
}
