#include "cli/edited_files.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/digest.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"

char *file_identity(const char *path) {
    struct stat facts;
    return stat(path, &facts) ? memory_copy_string("")
                              : string_format("%ju %ju", (uintmax_t)facts.st_dev, (uintmax_t)facts.st_ino);
}

static size_t start_of(const json_t *edit) { return (size_t)json_get_number(edit, "offset"); }
static size_t end_of(const json_t *edit) { return start_of(edit) + (size_t)json_get_number(edit, "length"); }

static bool are_in_one_file(const json_t *first, const json_t *second) {
    char *a = file_identity(json_get_text(first, "file")), *b = file_identity(json_get_text(second, "file"));
    const bool is_same = !strcmp(a, b);
    free(a);
    free(b);
    return is_same;
}

bool edits_include(const json_t *edits, const json_t *edit) {
    for (size_t i = 0; i < json_array_size(edits); i++) {
        const json_t *other = json_array_get(edits, i);
        if (start_of(other) == start_of(edit) && end_of(other) == end_of(edit) &&
            !strcmp(json_get_text(other, "with"), json_get_text(edit, "with")) && are_in_one_file(other, edit))
            return true;
    }
    return false;
}

bool edits_collide(const json_t *first, const json_t *second) {
    return start_of(first) <= end_of(second) && start_of(second) <= end_of(first) && are_in_one_file(first, second);
}

static const edited_file *find_file(const edited_files *files, const char *path) {
    char *identity = file_identity(path);
    const edited_file *found = NULL;
    for (size_t i = 0; i < files->count; i++)
        if (!strcmp(files->items[i].identity, identity))
            found = &files->items[i];
    free(identity);
    return found;
}

/* Of two at one offset, the one that came first stays first. */
static json_t *sorted_in_file_of(const json_t *edits, const json_t *like) {
    json_t *sorted = json_array();
    for (size_t i = 0; i < json_array_size(edits); i++) {
        json_t *edit = json_array_get(edits, i);
        size_t place = json_array_size(sorted);
        while (place && start_of(json_array_get(sorted, place - 1)) > start_of(edit))
            place--;
        if (are_in_one_file(edit, like))
            json_array_insert(sorted, place, edit);
    }
    return sorted;
}

static bool add_file(edited_files *out, const json_t *sorted, error *err) {
    const char *path = json_get_text(json_array_get(sorted, 0), "file");
    size_t size = 0, done = 0;
    char *was = file_read(path, LIMIT_SCRIPT_BYTES, (location){0}, &size, &(error){0});
    const digest found = digest_of(was, size);
    text now = {0};
    bool ok = was;
    for (size_t i = 0; ok && i < json_array_size(sorted); i++) {
        const json_t *edit = json_array_get(sorted, i);
        ok = !strcmp(found.hex, json_get_text(edit, "digest")) && done <= start_of(edit);
        if (ok)
            text_format(&now, "%.*s%s", (int)(start_of(edit) - done), was + done, json_get_text(edit, "with"));
        done = end_of(edit);
    }
    if (ok)
        text_add(&now, was + done);
    LIST_ADD(*out, (edited_file){path, file_identity(path), was, now.chars});
    return ok || error_in(err, path, "this file changed while norma ran, so it is not fixed; run norma again");
}

bool edited_files_create(edited_files *out, const json_t *edits, error *err) {
    *out = (edited_files){0};
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(edits); i++) {
        if (find_file(out, json_get_text(json_array_get(edits, i), "file")))
            continue;
        json_t *sorted = sorted_in_file_of(edits, json_array_get(edits, i));
        ok = add_file(out, sorted, err);
        json_decref(sorted);
    }
    return ok;
}

void edited_files_free(edited_files *files) {
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].identity);
        free(files->items[i].was);
        free(files->items[i].now);
    }
    free(files->items);
}

bool edited_files_write(const edited_files *files, const char *spare_folder, error *err) {
    size_t written = 0;
    for (; written < files->count; written++) {
        const edited_file *file = &files->items[written];
        if (!file_overwrite(file->path, file->was, file->now, spare_folder, err))
            break;
    }
    for (size_t i = 0; written < files->count && i < written; i++)
        file_overwrite(files->items[i].path, files->items[i].now, files->items[i].was, spare_folder, err);
    return written == files->count;
}

/* A worker has one job, whose files are read from several threads. */
static struct {
    pthread_mutex_t lock;
    const edited_files *stand_ins;
    json_t *identities;
} reading = {.lock = PTHREAD_MUTEX_INITIALIZER};

static const char *read_stand_in(const char *path) {
    const edited_file *file = find_file(reading.stand_ins, path);
    return file ? file->now : NULL;
}

void edited_files_stand_in(const edited_files *files) {
    reading.stand_ins = files;
    file_before_reading = files ? read_stand_in : NULL;
}

static const char *note_file(const char *path) {
    char *identity = file_identity(path);
    pthread_mutex_lock(&reading.lock);
    json_object_set_new(reading.identities, identity, json_true());
    pthread_mutex_unlock(&reading.lock);
    free(identity);
    return NULL;
}

void files_read_start(void) {
    reading.identities = json_object();
    file_before_reading = note_file;
}

json_t *files_read_end(void) {
    file_before_reading = NULL;
    return reading.identities;
}
