#include "repair/delivery.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include "base/file.h"
#include "base/text.h"
#include "model/model_reader.h"
#include "report/report.h"

/* How a later run knows its own files, without adding any to a folder of assets. */
static const char own_mark[] = "user.norma.repaired";

static bool have_same_bytes(const char *a, const char *b) {
    error unused;
    size_t size_a, size_b;
    char *first = file_read(a, MODEL_MOST_BYTES, (location){0}, &size_a, &unused);
    char *second = first ? file_read(b, MODEL_MOST_BYTES, (location){0}, &size_b, &unused) : NULL;
    bool same = second && size_a == size_b && !memcmp(first, second, size_a);
    free(first);
    free(second);
    return same;
}

bool delivery_clashes(const json_t *result, const char *copy, const json_t *other, const char *other_copy) {
    bool clashes = false;
    EACH (file, result, "files") {
        const char *name = json_get_text(file, "name");
        EACH (theirs, json_is_true(json_object_get(file, "changed")) && file_index ? other : NULL, "files") {
            if (clashes || strcmp(name, json_get_text(theirs, "name")) != 0)
                continue;
            char *mine = string_format("%s/%s", copy, name), *path = string_format("%s/%s", other_copy, name);
            clashes = !have_same_bytes(mine, path);
            free(mine);
            free(path);
        }
    }
    return clashes;
}

typedef struct {
    char text[48];
} file_identity;

/* "" when there is no such file. */
static file_identity identity_of(const char *path) {
    struct stat status;
    file_identity identity = {""};
    if (!stat(path, &status))
        snprintf(identity.text, sizeof identity.text, "%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return identity;
}

void delivery_add_source(json_t *sources, const char *path) {
    json_object_set_new(sources, identity_of(path).text, json_true());
}

static bool check_place(const char *from, const char *to, const json_t *sources, bool delivered, error *err) {
    if (!file_exists(to))
        return true;
    if (json_object_get(sources, identity_of(to).text))
        return error_in(err, to, "the repaired copy would replace this input; give -o another folder");
    if (have_same_bytes(from, to))
        return true;
    if (delivered)
        return error_in(err, to, "two inputs need different files of this name; repair them into different folders");
    return getxattr(to, own_mark, NULL, 0) >= 0 ||
           error_in(err, to, "the repaired copy would replace this file; remove it, or give -o another folder");
}

static bool move(const char *from, const char *to, error *err) {
    char *folder = path_beside(to, ".");
    bool ok = file_make_folders(folder, err);
    free(folder);
    setxattr(from, own_mark, "", 0, 0);
    return ok && (!rename(from, to) || error_set(err, ERR_MACHINE, "cannot write '%s': %s", to, strerror(errno)));
}

bool delivery_move(json_t *result, const char *copy, const char *out, const json_t *sources, json_t *delivered,
                   error *err) {
    json_t *paths = json_array();
    bool ok = true;
    for (int moving = 0; moving <= 1; moving++) {
        EACH (file, result, "files") {
            const char *name = json_get_text(file, "name");
            char *from = string_format("%s/%s", copy, name), *to = string_format("%s/%s", out, name);
            ok = ok &&
                 (moving ? move(from, to, err) : check_place(from, to, sources, json_object_get(delivered, name), err));
            if (ok && moving) {
                json_object_set_new(delivered, name, json_true());
                json_array_append_new(paths, json_text(to));
            }
            free(from);
            free(to);
        }
    }
    json_object_set(result, "output", json_array_get(paths, 0));
    json_object_set_new(result, "files", paths);
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

void delivery_clear(const char *folder) { nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }
