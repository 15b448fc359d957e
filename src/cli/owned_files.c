#include "cli/owned_files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/console.h"
#include "output/report/report.h"

#define LEDGER_FILE ".written-by-norma"

enum { MOST_LEDGER_BYTES = 256 << 20 };

/* `hex` is NULL where the content is not known. */
static void add(json_t *owned_files, const char *file, const char *hex) {
    if (!json_object_get(owned_files, file))
        json_object_set_new(owned_files, file, json_object());
    if (hex)
        json_object_set_new(json_object_get(owned_files, file), hex, json_true());
}

static void add_listed(json_t *owned_files, const char *folder) {
    char *path = string_format("%s/" LEDGER_FILE, folder);
    char *lines = file_read(path, MOST_LEDGER_BYTES, (location){0}, NULL, &(error){0}), *rest = lines;
    for (char *line; (line = strsep(&rest, "\n"));) {
        char *tab = strrchr(line, '\t');
        if (tab)
            *tab = '\0';
        if (*line)
            add(owned_files, line, tab ? tab + 1 : NULL);
    }
    free(lines);
    free(path);
}

json_t *owned_files_read(const char *folder) {
    json_t *owned_files = json_object(), *report = report_read(folder, &(error){0});
    add_listed(owned_files, folder);
    EACH (result, report, "results") {
        const char *diff = json_get_text(result, "diff");
        if (*diff)
            add(owned_files, json_get_text(result, "patch"), digest_of(diff, strlen(diff)).hex);
    }
    string_list pictures = report_pictures(report);
    for (size_t i = 0; i < pictures.count; i++)
        add(owned_files, pictures.items[i], NULL);
    free(pictures.items);
    json_decref(report);
    return owned_files;
}

/* "" if it cannot be read. */
static digest digest_below(const char *folder, const char *file) {
    char *path = string_format("%s/%s", folder, file);
    const digest found = file_digest(path);
    free(path);
    return found;
}

/* A report's own files that have no line have shown by their first bytes that norma wrote them; see output_begin. */
static bool has_digest(const json_t *owned_files, const char *file, const digest *content) {
    const json_t *written = json_object_get(owned_files, file);
    if (!json_object_size(written))
        return written || report_is_own_file(file);
    return json_object_get(written, content->hex);
}

bool owned_files_include(json_t *owned_files, const char *folder, const char *file) {
    const digest content = digest_below(folder, file);
    if (*content.hex && !has_digest(owned_files, file, &content))
        add_listed(owned_files, folder);
    return *content.hex && has_digest(owned_files, file, &content);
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
        console_message(
            arena_format(&strings, "%s: note: norma did not write this as it is, so it is kept as '%s'", path, spare));
    arena_free(&strings);
    return ok;
}

bool owned_files_make_way(json_t *owned_files, const char *folder, const char *file, const void *bytes, size_t size,
                          error *err) {
    char *path = string_format("%s/%s", folder, file), *list = string_format("%s/" LEDGER_FILE, folder);
    const bool ok = owned_files_include(owned_files, folder, file) || owned_files_set_aside(path, bytes, size, err);
    /* Appended at once, since this run may never get to write its report. A folder that takes no line takes no
     * picture either, and that failure is reported. */
    FILE *stream = ok ? fopen(list, "ae") : NULL;
    if (stream) {
        const digest content = digest_of(bytes, size);
        fprintf(stream, "%s\t%s\n", file, content.hex);
        fclose(stream);
        add(owned_files, file, content.hex);
    }
    free(list);
    free(path);
    return ok;
}

/* A file that has been changed keeps a digest that is not its own. */
static const char *line_for(arena *strings, const char *folder, const char *file, json_t *written) {
    if (!json_object_size(written))
        return file;
    const digest content = json_object_size(written) > 1 ? digest_below(folder, file) : (digest){""};
    const char *first = json_object_iter_key(json_object_iter(written));
    return arena_format(strings, "%s\t%s", file, json_object_get(written, content.hex) ? content.hex : first);
}

bool owned_files_settle(json_t *owned_files, const char *folder, error *err) {
    arena strings = {0};
    string_list lines = {0};
    const char *file;
    json_t *written;
    json_object_foreach(owned_files, file, written) {
        if (file_exists(arena_format(&strings, "%s/%s", folder, file)))
            LIST_ADD(lines, line_for(&strings, folder, file, written));
    }
    if (lines.count)
        qsort(lines.items, lines.count, sizeof *lines.items, string_order);
    text list = {0};
    for (size_t i = 0; i < lines.count; i++)
        text_format(&list, "%s\n", lines.items[i]);
    const bool ok = file_write(arena_format(&strings, "%s/" LEDGER_FILE, folder), list.chars, list.length, err);
    free(list.chars);
    free(lines.items);
    arena_free(&strings);
    return ok;
}
