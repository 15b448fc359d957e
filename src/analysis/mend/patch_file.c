#include "analysis/mend/patch_file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

static char *patch_path(const char *out, const char *name) { return string_format("%s/%s/fix.patch", out, name); }

bool patch_file_write(const source_patch *changes, const char *out, bool apply, check_result *result, error *err) {
    char *diff = patch_to_diff(changes), *path = patch_path(out, result->name);
    bool ok = file_write(path, diff, strlen(diff), err) && (!apply || patch_apply(changes, err));
    result->patch = arena_format(&result->pool, "%s/fix.patch", result->name);
    result->diff = check_result_keep(result, diff);
    result->fixed = apply;
    free(diff);
    free(path);
    return ok;
}

void patch_file_remove(const char *out, const char *name) {
    char *path = patch_path(out, name);
    unlink(path);
    free(path);
}
