#include "output/baseline/baseline.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

enum { BASELINE_FORMAT = 1, MOST_BYTES = 256 << 20 };

static bool is_entry(const json_t *entry) {
    return *json_get_text(entry, "input") && *json_get_text(entry, "id") &&
           json_is_string(json_object_get(entry, "where"));
}

static bool group_entries(baseline *known, const json_t *root, error *err) {
    if (json_get_number(root, "format") > BASELINE_FORMAT)
        return error_in(err, known->path, "this baseline has format %g, and this norma reads %d; upgrade it",
                        json_get_number(root, "format"), BASELINE_FORMAT);
    if (json_get_number(root, "format") != BASELINE_FORMAT || !json_is_array(json_object_get(root, "findings")))
        return error_in(err, known->path, "this is not a baseline of norma's; give --baseline another file");
    EACH (entry, root, "findings") {
        const char *input = json_get_text(entry, "input");
        if (!is_entry(entry))
            return error_in(err, known->path, "finding %zu needs an input, an id and a where", entry_index + 1);
        if (!json_object_get(known->stored, input))
            json_object_set_new(known->stored, input, json_array());
        json_array_append(json_object_get(known->stored, input), entry);
    }
    return true;
}

static bool read_entries(baseline *known, error *err) {
    const char *path = known->path;
    size_t size;
    char *bytes = file_read(path, MOST_BYTES, (location){0}, &size, err);
    if (!bytes)
        return false;
    json_error_t problem;
    json_t *root = json_parse_saved(bytes, size, 0, &problem);
    bool ok = root
                  ? group_entries(known, root, err)
                  : (known->updating && !size) ||
                        error_at(err, ((location){path, problem.line > 0 ? problem.line : 0, problem.column}),
                                 "this is not a whole baseline (%s); mend it, or delete it and --update", problem.text);
    json_decref(root);
    free(bytes);
    return ok;
}

bool baseline_read(baseline *known, const char *path, bool updating, allowed_growth growth, error *err) {
    *known = (baseline){path, updating, growth, .stored = json_object(), .judged = json_object(), .gone = json_array()};
    if (!file_exists(path))
        return updating || error_in(err, path, "there is no such baseline; record one with --update");
    return read_entries(known, err);
}

void baseline_free(baseline *known) {
    json_decref(known->stored);
    json_decref(known->judged);
    json_decref(known->gone);
}

static void add_gone(baseline *known, const json_t *entry) {
    json_array_append_new(known->gone, json_pack("{ss ss ss}", "input", json_get_text(entry, "input"), "id",
                                                 json_get_text(entry, "id"), "where", json_get_text(entry, "where")));
}

void baseline_record(baseline *known, const json_t *outcome) {
    json_t *entries = json_object_get(outcome, "entries");
    const size_t new_count = (size_t)json_get_number(outcome, "new");
    known->known_count += json_array_size(entries) - new_count;
    known->new_count += new_count;
    json_object_set(known->judged, json_get_text(outcome, "input"), entries);
    EACH (entry, outcome, "gone")
        add_gone(known, entry);
}

static int by_place(const void *a, const void *b) {
    static const char *const keys[] = {"input", "id", "where", "severity"};
    int order = 0;
    for (size_t i = 0; !order && i < COUNT_OF(keys); i++)
        order = strcmp(json_get_text(*(json_t *const *)a, keys[i]), json_get_text(*(json_t *const *)b, keys[i]));
    const double first = json_get_number(json_object_get(*(json_t *const *)a, "degrees"), "vertex.max"),
                 second = json_get_number(json_object_get(*(json_t *const *)b, "degrees"), "vertex.max");
    return order ? order : (first > second) - (first < second);
}

/* One entry to a line, in an order that only the entries decide, so that a diff shows just what changed. */
static bool write_file(const baseline *known, error *err) {
    LIST(json_t *) all = {0};
    for (void *each = json_object_iter(known->stored); each; each = json_object_iter_next(known->stored, each))
        for (size_t i = 0; i < json_array_size(json_object_iter_value(each)); i++)
            LIST_ADD(all, json_array_get(json_object_iter_value(each), i));
    if (all.count)
        qsort(all.items, all.count, sizeof(json_t *), by_place);
    text out = {0};
    text_format(&out, "{\n  \"format\": %d,\n  \"findings\": [\n", BASELINE_FORMAT);
    for (size_t i = 0; i < all.count; i++) {
        char *line = json_dumps(all.items[i], JSON_REAL_PRECISION(7));
        text_format(&out, "    %s%s\n", line, i + 1 < all.count ? "," : "");
        free(line);
    }
    text_add(&out, "  ]\n}\n");
    bool ok = file_write(known->path, out.chars, out.length, err);
    free(out.chars);
    free(all.items);
    return ok;
}

/* A server's page, a program, and a page with a query are no files. */
static bool is_deleted(const baseline *known, const char *input) {
    char *path = path_beside(known->path, input);
    const bool deleted = !strpbrk(input, ":?") && !file_exists(path);
    free(path);
    return deleted;
}

static void drop_deleted_inputs(baseline *known) {
    const char *input;
    json_t *entries;
    json_object_foreach(known->stored, input, entries) {
        if (json_object_get(known->judged, input) || !is_deleted(known, input))
            continue;
        EACH (stored, known->stored, input)
            add_gone(known, stored);
        json_array_clear(entries);
    }
}

/* Returns a descriptor to close, or -1 if the file cannot be written, which writing it will report. The file is
 * replaced by renaming, so a lock that was waited for may be on an old one. */
static int lock_file(const char *path) {
    for (;;) {
        const int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        struct stat locked, present;
        if (descriptor < 0 || flock(descriptor, LOCK_EX) || fstat(descriptor, &locked) || stat(path, &present) ||
            locked.st_ino == present.st_ino)
            return descriptor;
        close(descriptor);
    }
}

/* Another shard may have updated the file since it was read. */
static bool update_file(baseline *known, error *err) {
    const int lock = lock_file(known->path);
    json_object_clear(known->stored);
    bool ok = !file_exists(known->path) || read_entries(known, err);
    drop_deleted_inputs(known);
    json_object_update(known->stored, known->judged);
    ok = ok && write_file(known, err);
    if (lock >= 0)
        close(lock);
    return ok;
}

json_t *baseline_conclude(baseline *known, error *err) {
    if (!known->updating)
        drop_deleted_inputs(known);
    else if (!update_file(known, err))
        return NULL;
    return json_pack("{so sb sI sI sO}", "file", json_text(known->path), "updated", known->updating, "known",
                     (json_int_t)known->known_count, "new", (json_int_t)known->new_count, "gone", known->gone);
}
