#include "assets/repair/staging.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"
#include "geometry/model/model_reader.h"

/* How a later run knows its own files, without adding any to a folder of assets. Its value is the file's digest. */
static const char own_mark[] = "user.norma.repaired";

static bool is_as_repair_left_it(const char *path) {
    digest mark = {""};
    return getxattr(path, own_mark, mark.hex, sizeof mark.hex - 1) > 0 && !strcmp(mark.hex, file_digest(path).hex);
}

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

bool staging_clashes(const staged_copy *copy, const staged_copy *other) {
    bool clashes = false;
    for (size_t i = 1; i < copy->files.count; i++) {
        const repair_file *file = &copy->files.items[i];
        for (size_t j = 0; file->changed && !clashes && j < other->files.count; j++) {
            if (strcmp(file->name, other->files.items[j].name) != 0)
                continue;
            char *mine = string_format("%s/%s", copy->folder, file->name);
            char *theirs = string_format("%s/%s", other->folder, file->name);
            clashes = !have_same_bytes(mine, theirs);
            free(mine);
            free(theirs);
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

staging_target staging_target_create(const char *folder) {
    return (staging_target){folder, json_object(), json_object()};
}

void staging_target_free(staging_target *target) {
    json_decref(target->sources);
    json_decref(target->moved);
}

void staging_protect(staging_target *target, const char *source) {
    json_object_set_new(target->sources, identity_of(source).text, json_true());
}

static bool check_place(const char *from, const char *to, const char *name, const staging_target *target, error *err) {
    if (!file_exists(to))
        return true;
    if (json_object_get(target->sources, identity_of(to).text))
        return error_in(err, to, "the repaired copy would replace this input; give -o another folder");
    if (have_same_bytes(from, to))
        return true;
    if (json_object_get(target->moved, name))
        return error_in(err, to, "two inputs need different files of this name; repair them into different folders");
    return is_as_repair_left_it(to) || error_in(err, to,
                                                "the repaired copy would replace this file, which is someone's own or "
                                                "has been edited; remove it, or give -o another folder");
}

static bool move(const char *from, const char *to, error *err) {
    char *folder = path_beside(to, ".");
    bool ok = file_make_folders(folder, err);
    free(folder);
    const digest content = file_digest(from);
    setxattr(from, own_mark, content.hex, strlen(content.hex), 0);
    return ok && (!rename(from, to) || error_set(err, ERR_MACHINE, "cannot write '%s': %s", to, strerror(errno)));
}

bool staging_move(const staged_copy *copy, staging_target *target, error *err) {
    arena pool = {0};
    size_t count = copy->files.count;
    const char **from = ARENA_NEW(&pool, const char *, count), **to = ARENA_NEW(&pool, const char *, count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const char *name = copy->files.items[i].name;
        from[i] = arena_format(&pool, "%s/%s", copy->folder, name);
        to[i] = arena_format(&pool, "%s/%s", target->folder, name);
        ok = check_place(from[i], to[i], name, target, err);
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok = move(from[i], to[i], err);
        if (ok)
            json_object_set_new(target->moved, copy->files.items[i].name, json_true());
    }
    arena_free(&pool);
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

void staging_clear(const char *folder) { nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }
