#include "geometry/model/assimp_files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/text.h"
#include "geometry/model/model_reader.h"

typedef struct {
    struct aiFile handle; /* first, so that a pointer to it is one to the whole */
    char *bytes;
    size_t size, position;
} open_file;

static open_file *whole(struct aiFile *handle) { return (open_file *)handle; }

static size_t read_items(struct aiFile *handle, char *to, size_t size, size_t count) {
    open_file *file = whole(handle);
    size_t left = size ? (file->size - file->position) / size : 0, taken = count < left ? count : left;
    memcpy(to, file->bytes + file->position, taken * size);
    file->position += taken * size;
    return taken;
}

static size_t tell(struct aiFile *handle) { return whole(handle)->position; }
static size_t size_of(struct aiFile *handle) { return whole(handle)->size; }

static aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    open_file *file = whole(handle);
    size_t position = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_END ? file->size : file->position);
    if (position > file->size)
        return aiReturn_FAILURE;
    file->position = position;
    return aiReturn_SUCCESS;
}

/* XML Schema allows space before a list of numbers, and Godot's exporter writes it. assimp 5.2 refuses it. */
static size_t drop_space_after_tags(char *bytes, size_t size) {
    size_t kept = 0;
    for (size_t i = 0; i < size; i++)
        if (!(kept && bytes[kept - 1] == '>' && isspace((unsigned char)bytes[i])))
            bytes[kept++] = bytes[i];
    return kept;
}

static struct aiFile *open_path(struct aiFileIO *files, const char *path, const char *mode) {
    (void)files;
    (void)mode;
    size_t size;
    error unused;
    char *bytes = model_is_regular_file(path) ? file_read(path, MODEL_MOST_BYTES, (location){0}, &size, &unused) : NULL;
    if (!bytes)
        return NULL;
    if (size >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3))
        memmove(bytes, bytes + 3, size -= 3);
    if (!strcasecmp(path_extension(path), "dae"))
        size = drop_space_after_tags(bytes, size);
    /* Some CAD programs write STL's keywords in capitals. */
    bool in_capitals =
        !strcasecmp(path_extension(path), "stl") && string_starts_with(bytes, "SOLID") && strlen(bytes) >= size;
    for (size_t i = 0; in_capitals && i < size; i++)
        bytes[i] = (char)tolower((unsigned char)bytes[i]);
    open_file *file = NEW(open_file, 1);
    *file = (open_file){
        {.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek}, bytes, size, 0};
    return &file->handle;
}

static void close_file(struct aiFileIO *files, struct aiFile *handle) {
    (void)files;
    free(whole(handle)->bytes);
    free(handle);
}

struct aiFileIO assimp_files(void) {
    return (struct aiFileIO){open_path, close_file, NULL};
}
