#include "input/capture/recording_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "input/capture/capture.h"
#include "input/capture/recorder_request.h"

static bool can_be_replaced(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT;
    bool is_capture = capture_is_folder(path), ours = true;
    for (const struct dirent *entry; ours && (entry = readdir(folder));)
        ours = !fnmatch(is_capture ? "@(.|..|capture.json|data|frame-+([0-9]).json)" : "@(.|..)", entry->d_name,
                        FNM_EXTMATCH);
    closedir(folder);
    return ours;
}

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
    if (save && !can_be_replaced(save))
        return error_in(err, "--save", "'%s' holds something other than a capture; name a new folder", save);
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
    json_object_set_new(manifest, "format", json_integer(CAPTURE_FORMAT));
    char *path = string_format("%s/capture.json", work->recording);
    char *written = json_dumps(manifest, JSON_INDENT(2) | JSON_SORT_KEYS);
    bool ok = file_write(path, written, strlen(written), err) && (!work->save || keep(work, err));
    free(written);
    free(path);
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
