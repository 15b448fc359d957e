#include "cli/owned_files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/console.h"
#include "output/report/report.h"

#define LEDGER_FILE ".written-by-norma"

enum { MOST_LEDGER_BYTES = 256 << 20 };

json_t *owned_files_read(const char *folder) {
    error ignored;
    json_t *owned_files = json_object(), *report = report_read(folder, &ignored);
    string_list pictures = report_pictures(report);
    for (size_t i = 0; i < pictures.count; i++)
        json_object_set_new(owned_files, pictures.items[i], json_true());
    char *path = string_format("%s/" LEDGER_FILE, folder);
    char *lines = file_read(path, MOST_LEDGER_BYTES, (location){0}, NULL, &ignored), *rest = lines;
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (*line)
            json_object_set_new(owned_files, line, json_true());
    free(lines);
    free(path);
    free(pictures.items);
    json_decref(report);
    return owned_files;
}

bool owned_files_set_aside(const char *path, const void *bytes, size_t size, error *err) {
    if (!file_exists(path) || file_is_folder(path) || file_holds(path, bytes, size))
        return true;
    arena strings = {0};
    const char *spare = arena_format(&strings, "%s.bak", path);
    for (int number = 2; file_exists(spare); number++)
        spare = arena_format(&strings, "%s.%d.bak", path, number);
    bool ok = !rename(path, spare) || error_set(err, ERR_MACHINE, "cannot rename '%s': %s", path, strerror(errno));
    if (ok)
        console_message(arena_format(&strings, "%s: note: this was not norma's own, and is kept as '%s'", path, spare));
    arena_free(&strings);
    return ok;
}

bool owned_files_make_way(json_t *owned_files, const char *folder, const char *file, const void *bytes, size_t size,
                          error *err) {
    if (json_object_get(owned_files, file))
        return true;
    char *path = string_format("%s/%s", folder, file), *list = string_format("%s/" LEDGER_FILE, folder);
    bool ok = owned_files_set_aside(path, bytes, size, err);
    /* Appended at once, since this run may never get to write its report. A folder that takes no line takes no
     * picture either, and that failure is reported. */
    FILE *stream = ok ? fopen(list, "ae") : NULL;
    if (stream) {
        fprintf(stream, "%s\n", file);
        fclose(stream);
        json_object_set_new(owned_files, file, json_true());
    }
    free(list);
    free(path);
    return ok;
}

static int by_text(const void *a, const void *b) { return strcmp(*(const char *const *)a, *(const char *const *)b); }

bool owned_files_settle(json_t *owned_files, const char *folder, const json_t *report, error *err) {
    arena strings = {0};
    string_list pictures = report_pictures(report), others = {0};
    for (size_t i = 0; i < pictures.count; i++)
        json_object_del(owned_files, pictures.items[i]);
    for (void *entry = json_object_iter(owned_files); entry; entry = json_object_iter_next(owned_files, entry))
        if (file_exists(arena_format(&strings, "%s/%s", folder, json_object_iter_key(entry))))
            LIST_ADD(others, json_object_iter_key(entry));
    const char *path = arena_format(&strings, "%s/" LEDGER_FILE, folder);
    text lines = {0};
    if (others.count)
        qsort(others.items, others.count, sizeof *others.items, by_text);
    else
        unlink(path);
    for (size_t i = 0; i < others.count; i++)
        text_format(&lines, "%s\n", others.items[i]);
    bool ok = !others.count || file_write(path, lines.chars, lines.length, err);
    free(lines.chars);
    free(others.items);
    free(pictures.items);
    arena_free(&strings);
    return ok;
}
