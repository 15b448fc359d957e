#include "analysis/mend/patch_file.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/diff.h"
#include "base/file.h"

static char *patch_path(const char *out, const char *name) { return string_format("%s/%s/fix.patch", out, name); }

bool patch_file_write(const source_patch *changes, const char *out, check_result *result, error *err) {
    file_edit *edits = ARENA_NEW(&result->pool, file_edit, changes->changes.count);
    for (size_t i = 0; i < changes->changes.count; i++) {
        const file_edit *own = &changes->changes.items[i].edit;
        const bool is_same_file = i && own->bytes == changes->changes.items[i - 1].edit.bytes;
        edits[i] = (file_edit){check_result_keep(result, own->file),
                               is_same_file ? edits[i - 1].bytes : check_result_keep(result, own->bytes), own->offset,
                               own->length, check_result_keep(result, own->with)};
    }
    result->edits = edits;
    result->edit_count = changes->changes.count;
    char *diff = diff_of_edits(edits, result->edit_count), *path = patch_path(out, result->name);
    bool ok = file_write(path, diff, strlen(diff), err);
    result->patch = arena_format(&result->pool, "%s/fix.patch", result->name);
    result->diff = check_result_keep(result, diff);
    free(diff);
    free(path);
    return ok;
}

void patch_file_remove(const char *out, const char *name) {
    char *path = patch_path(out, name);
    file_remove(path);
    free(path);
}
