#include "assets/repair/obj_materials.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "assets/repair/copied_files.h"
#include "base/file.h"
#include "geometry/model/model_reader.h"

static const char *unquoted(repair_pass *job, obj_span name) {
    bool quoted = name.end - name.start > 2 && name.start[0] == '"' && name.end[-1] == '"';
    return arena_copy(&job->found.findings.pool, name.start + quoted, (size_t)(name.end - name.start) - 2u * quoted);
}

/* Beside the model, or else beside the library. */
static const char *find_map(repair_pass *job, const char *library, const char *written) {
    const char *found = model_find_file(job->found.asset, written);
    return found ? found : model_find_file_from(job->found.asset, library, written);
}

static bool names_a_map(const obj_statement *statement) {
    static const char *const others[] = {"bump", "norm", "disp", "decal", "refl"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (obj_is(statement, others[i]))
            return true;
    return !strncasecmp(statement->keyword.start, "map_", 4);
}

/* Options come before the name and may follow it, and a name may have spaces: it is the longest run of words that is
 * a file's. */
static const char *find_name(repair_pass *job, const char *library, obj_span words, obj_span *name) {
    for (obj_span first, from = words; obj_next_word(&from, &first);) {
        const char *found = NULL;
        for (obj_span last, to = {first.start, words.end}; obj_next_word(&to, &last);) {
            const char *path = find_map(job, library, unquoted(job, (obj_span){first.start, last.end}));
            if (path)
                *name = (obj_span){first.start, last.end};
            if (path)
                found = path;
        }
        /* A bare name is found under any folder, which must not swallow the options. */
        if (found && first.start[0] != '-' && strspn(first.start, "0123456789.") < (size_t)(first.end - first.start))
            return found;
    }
    return NULL;
}

static bool write_maps(repair_pass *job, const char *library, obj_span unread, text *out, error *err) {
    for (obj_statement statement; obj_next_statement(&unread, &statement);) {
        obj_span name = statement.rest;
        const char *path = names_a_map(&statement) ? find_name(job, library, statement.rest, &name) : NULL,
                   *renamed = NULL;
        const needed_file map = {.kind = NEEDED_IMAGE, .path = path, .written = unquoted(job, name)};
        if (path && !copied_files_write_needed(job, &map, &renamed, err))
            return false;
        text_add_range(out, statement.whole.start, renamed ? name.start : name.end);
        text_add(out, renamed ? renamed : "");
        text_add_range(out, name.end, statement.whole.end);
    }
    return true;
}

static bool write_library(repair_pass *job, const char *path, obj_span name, text *out, error *err) {
    const char *written = unquoted(job, name), *renamed = NULL;
    size_t size = 0;
    char *stored = path ? file_read(path, MODEL_MOST_BYTES, (location){0}, &size, err) : NULL;
    text library = {0};
    bool ok = !path || (stored && write_maps(job, path, (obj_span){stored, stored + size}, &library, err));
    bool changed = ok && stored && strcmp(text_string(&library), stored) != 0;
    const needed_file file = {NEEDED_MATERIALS, path, written, changed ? library.chars : NULL, library.length};
    ok = ok && (!path || copied_files_write_needed(job, &file, &renamed, err));
    if (renamed)
        text_add(out, renamed);
    else
        text_add_range(out, name.start, name.end);
    free(library.chars);
    free(stored);
    return ok;
}

/* The one library that the whole statement stands for: by a name with spaces or, if it names none that is there, by
 * the model's own. NULL when it is a list. */
static const char *find_only_library(repair_pass *job, obj_span names) {
    model *asset = job->found.asset;
    const char *whole = model_find_file(asset, unquoted(job, names)), *own = path_base_name(asset->path);
    for (obj_span name; !whole && obj_next_word(&names, &name);)
        if (model_find_file(asset, unquoted(job, name)))
            return NULL;
    int stem = (int)(path_extension(own) - own);
    return whole ? whole : model_find_file(asset, arena_format(&asset->pool, "%.*smtl", stem, own));
}

bool obj_materials_write(repair_pass *job, const obj_statement *statement, text *out, error *err) {
    obj_span unread = statement->rest, name = unread;
    const char *copied_to = statement->whole.start, *only = find_only_library(job, name);
    bool ok = true;
    while (ok && (only ? copied_to < name.end : obj_next_word(&unread, &name))) {
        text_add_range(out, copied_to, name.start);
        ok = write_library(job, only ? only : model_find_file(job->found.asset, unquoted(job, name)), name, out, err);
        copied_to = name.end;
    }
    text_add_range(out, copied_to, statement->whole.end);
    return ok;
}
