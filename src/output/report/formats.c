#include "output/report/formats.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "output/report/report.h"

/* report.json comes last, so that a folder whose report is new has everything else new too. */
static const struct {
    const char *name;
    void (*write)(text *out, const json_t *report);
    bool always;
} files[] = {
    {"sweep.csv", report_as_csv, false},      {"junit.xml", report_as_junit, true},
    {"summary.md", report_as_markdown, true}, {"index.html", report_as_html, true},
    {"report.json", report_as_json, true},
};

static int add_chunk(const char *bytes, size_t count, void *out) {
    text_add_bytes(out, bytes, count);
    return 0;
}

void report_as_json(text *out, const json_t *report) {
    json_dump_callback(report, add_chunk, out, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    text_add(out, "\n");
}

bool report_write_files(const json_t *report, const char *folder, error *err) {
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(files); i++) {
        text content = {0};
        files[i].write(&content, report);
        char *path = string_format("%s/%s", folder, files[i].name);
        ok = !content.length || file_write(path, content.chars, content.length, err);
        free(path);
        free(content.chars);
    }
    return ok;
}

bool report_is_own_file(const char *name) {
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (!strcmp(name, files[i].name))
            return true;
    return false;
}

bool report_is_in_folder(const char *folder) {
    bool found = true;
    for (size_t i = 0; found && i < COUNT_OF(files); i++) {
        char *path = string_format("%s/%s", folder, files[i].name);
        found = !files[i].always || file_exists(path);
        free(path);
    }
    return found;
}
