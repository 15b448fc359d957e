#include "assets/repair/copied_files.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/relative_path.h"
#include "base/text.h"
#include "geometry/image/image.h"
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

static bool is_image(const char *path) {
    char start[IMAGE_SIGNATURE_BYTES];
    return image_has_signature(start, file_read_start(path, start, sizeof start));
}

static bool has_materials(const char *path) {
    char *content = file_read(path, MODEL_MOST_BYTES, (location){0}, NULL, &(error){0});
    const bool found = content && strcasestr(content, "newmtl");
    free(content);
    return found;
}

/* Buffers and sounds have no signature. They count if they are named as buffers are, or lie unhidden with the model. */
static bool is_models_data(const repair_pass *job, const char *path) {
    char *real = realpath(path, NULL), *model_path = realpath(job->request->audit.input, NULL);
    char *way = real && model_path ? path_from_folder_of(model_path, real) : NULL;
    const bool is_beside = way && way[0] != '.' && !strstr(way, "/.");
    const bool is_buffer = real && !strcasecmp(path_extension(real), "bin");
    free(way);
    free(model_path);
    free(real);
    return is_beside || is_buffer;
}

static bool is_of_its_kind(const repair_pass *job, const needed_file *file) {
    switch (file->kind) {
    case NEEDED_IMAGE: return is_image(file->path);
    case NEEDED_MATERIALS: return !strcasecmp(path_extension(file->path), "mtl") || has_materials(file->path);
    default: return is_models_data(job, file->path);
    }
}

bool copied_files_write_needed(repair_pass *job, const needed_file *file, const char **renamed, error *err) {
    static const char *const kinds[] = {[NEEDED_IMAGE] = "an image",
                                        [NEEDED_MATERIALS] = "a library of materials",
                                        [NEEDED_DATA] = "a .bin file, nor in the model's folder"};
    *renamed = NULL;
    if (!is_of_its_kind(job, file)) {
        messages_add(&job->result->notes, "`%s` is not copied, since it is not %s.", file->written, kinds[file->kind]);
        return true;
    }
    char *simple = path_simplified(file->path), *usual = path_from_folder_of(job->request->audit.input, file->path);
    const map_edit *map = file->bytes ? NULL : edit_of(job, simple);
    const char *way = choose_way(job, simple, usual, file->bytes || map), *name = name_of(job, way);
    if (strcmp(way, usual) != 0 || file->written[0] == '/')
        *renamed = arena_format(&job->found.findings.pool, "%s", way);
    bool ok = find_file(job->files, name) ||
              write_copy(job, simple, name, map ? map->bytes : file->bytes, map ? map->size : file->size, err);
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
