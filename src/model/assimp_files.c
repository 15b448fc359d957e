#include "model/assimp_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"

typedef struct {
    struct aiFile handle; /* first, so that a pointer to it is one to the whole */
    FILE *stream;
    long start, end;
} open_file;

static open_file *whole(struct aiFile *handle) { return (open_file *)handle; }

static size_t read_items(struct aiFile *handle, char *to, size_t size, size_t count) {
    return fread(to, size, count, whole(handle)->stream);
}

static size_t tell(struct aiFile *handle) { return (size_t)(ftell(whole(handle)->stream) - whole(handle)->start); }
static size_t size_of(struct aiFile *handle) { return (size_t)(whole(handle)->end - whole(handle)->start); }

static aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    const open_file *file = whole(handle);
    long from = origin == aiOrigin_SET ? file->start : origin == aiOrigin_END ? file->end : ftell(file->stream);
    return fseek(file->stream, from + (long)offset, SEEK_SET) ? aiReturn_FAILURE : aiReturn_SUCCESS;
}

static struct aiFile *open_path(struct aiFileIO *files, const char *path, const char *mode) {
    (void)mode;
    (void)files;
    struct stat status;
    FILE *stream = !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!stream)
        return NULL;
    char mark[3];
    open_file *file = NEW(open_file, 1);
    *file = (open_file){{.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek},
                        stream,
                        fread(mark, 1, 3, stream) == 3 && !memcmp(mark, "\xef\xbb\xbf", 3) ? 3 : 0,
                        status.st_size};
    seek(&file->handle, 0, aiOrigin_SET);
    return &file->handle;
}

static void close_file(struct aiFileIO *files, struct aiFile *handle) {
    (void)files;
    fclose(whole(handle)->stream);
    free(handle);
}

struct aiFileIO assimp_files(void) {
    return (struct aiFileIO){open_path, close_file, NULL};
}
