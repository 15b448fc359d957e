#include "assets/repair/copied_files.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/relative_path.h"
#include "base/text.h"
#include "geometry/model/model_reader.h"

static repair_file *find_file(const repair_files *files, const char *name) {
    for (size_t i = 0; i < files->count; i++)
        if (!strcmp(files->items[i].name, name))
            return &files->items[i];
    return NULL;
}

static bool is_utf8(const char *string) {
    char *valid = string_to_valid_utf8(string);
    bool same = !strcmp(valid, string);
    free(valid);
    return same;
}

static bool write_copy(repair_pass *job, const char *path, const char *name, const void *bytes, size_t size,
                       error *err) {
    if (!is_utf8(name) || !is_utf8(path))
        return error_in(err, path, "this file's name is not UTF-8; rename it");
    arena *pool = &job->result->pool;
    LIST_ADD(*job->files, (repair_file){arena_format(pool, "%s", name), arena_format(pool, "%s", path), bytes != NULL});
    char *stored = bytes ? NULL : file_read(path, MODEL_MOST_BYTES, (location){0}, &size, err);
    char *target = string_format("%s/%s", job->request->audit.out, name);
    bool ok = (bytes || stored) && file_write(target, bytes ? bytes : stored, size, err);
    free(target);
    free(stored);
    return ok;
}

bool copied_files_write_model(repair_pass *job, const void *bytes, size_t size, error *err) {
    if (!write_copy(job, job->request->audit.input, job->request->audit.name, bytes, size, err))
        return false;
    repair_file *files = job->files->items, written = files[job->files->count - 1];
    memmove(files + 1, files, (job->files->count - 1) * sizeof *files);
    files[0] = written;
    return true;
}

static const map_edit *edit_of(const repair_pass *job, const char *path) {
    const model *asset = job->found.asset;
    for (size_t i = 0; i < asset->image_count; i++) {
        char *other = job->maps[i].bytes && asset->images[i].path ? path_simplified(asset->images[i].path) : NULL;
        bool same = other && !strcmp(other, path);
        free(other);
        if (same)
            return &job->maps[i];
    }
    return NULL;
}

/* Below the output folder, for a way that starts at the model's. */
static const char *name_of(repair_pass *job, const char *way) {
    char *joined = path_beside(job->request->audit.name, way), *simple = path_simplified(joined);
    const char *name = arena_format(&job->found.findings.pool, "%s", simple);
    free(simple);
    free(joined);
    return name;
}

/* "maps/stone.png" becomes "maps/stone.MARK.png". */
static const char *marked(arena *pool, const char *way, const char *mark) {
    size_t extension = strlen(path_extension(way)), stem = strlen(way) - (extension ? extension + 1 : 0);
    return arena_format(pool, "%.*s.%s%s", (int)stem, way, mark, way + stem);
}

static const char *choose_way(repair_pass *job, const char *path, const char *usual, bool changed) {
    arena *pool = &job->found.findings.pool;
    const char *way = string_starts_with(name_of(job, usual), "../") ? path_base_name(usual) : usual;
    if (changed && job->request->apart) {
        char *mark = arena_format(pool, "%s", path_base_name(job->request->audit.name));
        *strrchr(mark, '.') = '-';
        way = marked(pool, way, mark);
    }
    const char *free_way = way;
    for (int number = 2;; number++) {
        const repair_file *holder = find_file(job->files, name_of(job, free_way));
        if (!holder || !strcmp(holder->from, path))
            return free_way;
        free_way = marked(pool, way, arena_format(pool, "%d", number));
    }
}

bool copied_files_write_needed(repair_pass *job, const char *path, const char *written, const void *bytes, size_t size,
                               const char **renamed, error *err) {
    char *simple = path_simplified(path), *usual = path_from_folder_of(job->request->audit.input, path);
    const map_edit *map = bytes ? NULL : edit_of(job, simple);
    const char *way = choose_way(job, simple, usual, bytes || map), *name = name_of(job, way);
    *renamed = strcmp(way, usual) != 0 || written[0] == '/' ? arena_format(&job->found.findings.pool, "%s", way) : NULL;
    bool ok = find_file(job->files, name) ||
              write_copy(job, simple, name, map ? map->bytes : bytes, map ? map->size : size, err);
    free(usual);
    free(simple);
    return ok;
}

void copied_files_note_changes(repair_files *files, const repair_files *later) {
    for (size_t i = 0; i < later->count; i++) {
        repair_file *same = find_file(files, later->items[i].name);
        if (same && later->items[i].changed)
            same->changed = true;
    }
}
