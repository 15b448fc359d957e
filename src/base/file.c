#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/memory.h"
#include "base/text.h"

const char *(*file_before_reading)(const char *path);

char *file_read(const char *path, size_t limit, location named_at, size_t *size, error *err) {
    const char *stand_in = file_before_reading ? file_before_reading(path) : NULL;
    if (stand_in && size)
        *size = strlen(stand_in);
    if (stand_in)
        return memory_copy_string(stand_in);
    FILE *stream = fopen(path, "rbe");
    struct stat status;
    bool too_large = stream && !fstat(fileno(stream), &status) && (size_t)status.st_size > limit;
    text bytes = {0};
    text_add(&bytes, "");
    char chunk[1 << 16];
    for (size_t got; stream && !too_large && (got = fread(chunk, 1, sizeof chunk, stream));) {
        text_add_bytes(&bytes, chunk, got);
        too_large = bytes.length > limit;
    }
    bool failed = !stream || ferror(stream);
    location at = named_at.file ? named_at : (location){.file = path};
    if (failed)
        error_write_at(err, at, "cannot read '%s': %s; check the path", path, strerror(errno));
    else if (too_large)
        error_write_at(err, at, "'%s' is larger than the limit of %zu KiB for such a file", path, limit / 1024);
    if (stream)
        fclose(stream);
    if (failed || too_large) {
        free(bytes.chars);
        return NULL;
    }
    if (size)
        *size = bytes.length;
    return bytes.chars;
}

bool file_make_folders(const char *path, error *err) {
    char *partial = string_format("%s/", path);
    bool ok = true;
    for (char *slash = strchr(partial + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        int reason = mkdir(partial, 0777) ? errno : 0;
        if (reason && !file_is_folder(partial))
            ok = error_set(err, ERR_MACHINE, "cannot make the folder '%s': %s; choose a writable place with --out",
                           partial, strerror(reason == EEXIST ? ENOTDIR : reason));
        *slash = '/';
    }
    free(partial);
    return ok;
}

static bool write_all(int descriptor, const char *bytes, size_t size) {
    while (size) {
        ssize_t written = write(descriptor, bytes, size);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        }
    }
    return true;
}

bool (*file_before_writing)(const char *path, const void *bytes, size_t size, error *err);

bool file_write(const char *path, const void *bytes, size_t size, error *err) {
    char *folder = path_beside(path, ".");
    char *temporary = string_format("%s/.norma-%d-%d.part", folder, getpid(), gettid());
    bool ok = file_make_folders(folder, err) && (!file_before_writing || file_before_writing(path, bytes, size, err));
    if (ok) {
        int descriptor = open(temporary, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        ok = descriptor >= 0 && write_all(descriptor, bytes, size);
        ok = descriptor >= 0 && !close(descriptor) && ok && !rename(temporary, path);
        if (!ok) {
            error_write(err, ERR_MACHINE, "cannot write '%s': %s", path, strerror(errno));
            unlink(temporary);
        }
    }
    free(temporary);
    free(folder);
    return ok;
}

bool (*file_may_remove)(const char *path);

void file_remove(const char *path) {
    if (!file_may_remove || file_may_remove(path))
        unlink(path);
}

/* The old bytes are not cut off first, so putting them back needs no new room on the disk. */
static bool write_over(int descriptor, const char *bytes) {
    const size_t size = strlen(bytes);
    return !lseek(descriptor, 0, SEEK_SET) && write_all(descriptor, bytes, size) &&
           !ftruncate(descriptor, (off_t)size) && !fsync(descriptor);
}

bool file_overwrite(const char *path, const char *was, const char *now, const char *spare_folder, error *err) {
    char *spare = string_format("%s/before-fix-XXXXXX", spare_folder);
    const int copy = mkostemp(spare, O_CLOEXEC);
    const int own = copy >= 0 && write_over(copy, was) ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    const bool ok = own >= 0 && write_over(own, now);
    const int reason = errno;
    const bool is_whole = ok || own < 0 || write_over(own, was);
    if (!ok)
        error_write(err, ERR_MACHINE, "cannot write '%s': %s; %s%s", path, strerror(reason),
                    is_whole ? "it is as it was" : "its old text is in ", is_whole ? "" : spare);
    if (own >= 0)
        close(own);
    if (copy >= 0)
        close(copy);
    if (copy >= 0 && is_whole)
        unlink(spare);
    free(spare);
    return ok;
}

digest file_digest(const char *path) {
    size_t size = 0;
    char *bytes = file_read(path, LIMIT_CAPTURE_BYTES, (location){0}, &size, &(error){0});
    const digest found = bytes ? digest_of(bytes, size) : (digest){""};
    free(bytes);
    return found;
}

bool file_holds(const char *path, const void *bytes, size_t size) {
    error ignored;
    size_t found_size;
    char *found = file_read(path, size, (location){0}, &found_size, &ignored);
    bool same = found && found_size == size && !memcmp(found, bytes, size);
    free(found);
    return same;
}

size_t file_read_start(const char *path, void *start, size_t most) {
    FILE *stream = fopen(path, "rbe");
    const size_t size = stream ? fread(start, 1, most, stream) : 0;
    if (stream)
        fclose(stream);
    return size;
}

bool file_exists(const char *path) { return !access(path, F_OK); }

bool file_is_same(const char *path, const char *other) {
    struct stat a, b;
    return !stat(path, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool file_is_folder(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISDIR(status.st_mode);
}

const char *path_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_beside(const char *file, const char *path) {
    int folder_length = path[0] == '/' ? 0 : (int)(path_base_name(file) - file);
    char *joined = string_format("%.*s%s", folder_length, file, path);
    for (char *backslash = joined + folder_length; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    return joined;
}

const char *path_extension(const char *path) {
    const char *name = path_base_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot + 1 : "";
}
