#include "output/stored/stored.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "output/stored/metrics_file.h"
#include "output/stored/thumbnail.h"

#define TOLERANCE_NAME(id, name, usual, greatest) name,
#define TOLERANCE_USUAL(id, name, usual, greatest) usual,
#define TOLERANCE_GREATEST(id, name, usual, greatest) greatest,
const char *const stored_tolerance_names[STORED_TOLERANCE_COUNT] = {STORED_TOLERANCES(TOLERANCE_NAME)};
const stored_tolerances stored_default_tolerances = {{STORED_TOLERANCES(TOLERANCE_USUAL)}};
const stored_tolerances stored_greatest_tolerances = {{STORED_TOLERANCES(TOLERANCE_GREATEST)}};

static const char metrics_file[] = "figures.json";

/* The path of one of the result's files under `folder`. It lies in the result's pool. */
static const char *path_under(const char *folder, check_result *result, const char *file) {
    return arena_format(&result->pool, "%s/%s/%s", folder, result->name, file);
}

static image *read_thumbnail(const char *path, error *err) {
    image *picture = image_read(path, (location){0}, err), *small = picture ? thumbnail_create(picture) : NULL;
    image_destroy(picture);
    return small;
}

/* Writes FILE.before.png and the others beside the result's FILE.png, and lists them in the change. */
static bool write_change_pictures(check_result *result, const char *out, const char *file,
                                  image *const pictures[CHANGE_PICTURE_COUNT], stored_change *change, error *err) {
    int stem_length = (int)(path_extension(file) - file);
    for (int i = 0; i < CHANGE_PICTURE_COUNT; i++) {
        const char *own = arena_format(&result->pool, "%.*s%s.png", stem_length, file, change_picture_names[i]);
        change->pictures[i] = arena_format(&result->pool, "%s/%s", result->name, own);
        if (!image_write_png(pictures[i], path_under(out, result, own), err))
            return false;
    }
    return true;
}

static bool compare_picture(check_result *result, const stored_request *request, const variant_metrics *variant,
                            int view, error *err) {
    const char *file = variant->pictures[view], *path = path_under(request->folder, result, file);
    stored_change change = {.variant = variant->name, .what = view_names[view]};
    if (!file_exists(path)) {
        change.message = arena_format(&result->pool, "the stored picture '%s' is missing", path);
        LIST_ADD(result->stored.changes, change);
        return true;
    }
    image *before = read_thumbnail(path, err), *difference = NULL;
    image *after = before ? read_thumbnail(path_under(request->out, result, file), err) : NULL;
    bool ok = after != NULL;
    const double *tolerances = request->tolerances.of;
    double share = ok ? thumbnail_compare(before, after, tolerances[STORED_LEVELS], &difference) : 0;
    if (share > tolerances[STORED_PIXELS]) {
        change.message = arena_format(&result->pool, "%.3g%% of the %s picture has changed; %.3g%% may", 100 * share,
                                      view_names[view], 100 * tolerances[STORED_PIXELS]);
        ok = write_change_pictures(result, request->out, file, (image *[]){before, after, difference}, &change, err);
        LIST_ADD(result->stored.changes, change);
    }
    image_destroy(before);
    image_destroy(after);
    image_destroy(difference);
    return ok;
}

static bool compare(check_result *result, const stored_request *request, const result_metrics *after, error *err) {
    const char *path = path_under(request->folder, result, metrics_file);
    if (!file_exists(path) && result->call.numbered_name) {
        const char *numbered =
            arena_format(&result->pool, "%s/%s/%s", request->folder, result->call.numbered_name, metrics_file);
        path = file_exists(numbered) ? numbered : path;
    }
    if (!file_exists(path)) {
        const char *message = arena_format(&result->pool, "no reference is stored: there is no '%s'", path);
        LIST_ADD(result->stored.changes, (stored_change){.what = "reference", .message = message});
        return true;
    }
    result_metrics before;
    if (!metrics_file_read(path, &before, err))
        return false;
    metrics_compare(&before, after, &request->tolerances, result);
    bool ok = true;
    for (size_t i = 0; i < after->variants.count; i++) {
        const variant_metrics *variant = &after->variants.items[i];
        for (int view = 0; ok && view < VIEW_COUNT; view++)
            if (variant->pictures[view] && metrics_variant(&before, variant->name))
                ok = compare_picture(result, request, variant, view, err);
    }
    metrics_free(&before);
    return ok;
}

static bool store_picture(check_result *result, const stored_request *request, const char *file, error *err) {
    image *small = read_thumbnail(path_under(request->out, result, file), err);
    bool ok = small && image_write_png(small, path_under(request->folder, result, file), err);
    image_destroy(small);
    return ok;
}

static bool has_picture(const result_metrics *metrics, int view, const char *file) {
    for (size_t i = 0; i < metrics->variants.count; i++) {
        const char *own = metrics->variants.items[i].pictures[view];
        if (own && !strcmp(own, file))
            return true;
    }
    return false;
}

/* Only what the old figures.json lists is removed, so whatever else people keep in the folder is safe. */
static void remove_unused(check_result *result, const char *folder, const result_metrics *before,
                          const result_metrics *after) {
    for (size_t i = 0; i < before->variants.count; i++) {
        for (int view = 0; view < VIEW_COUNT; view++) {
            const char *file = before->variants.items[i].pictures[view];
            if (file && !has_picture(after, view, file) && !strcmp(path_extension(file), "png"))
                unlink(path_under(folder, result, file));
        }
    }
}

static bool update(check_result *result, const stored_request *request, const result_metrics *after, error *err) {
    const char *path = path_under(request->folder, result, metrics_file);
    result_metrics before; /* empty if the old file is missing or damaged, which an update mends */
    metrics_file_read(path, &before, &(error){0});
    bool ok = true;
    for (size_t i = 0; i < after->variants.count; i++) {
        const variant_metrics *variant = &after->variants.items[i];
        for (int view = 0; ok && view < VIEW_COUNT; view++)
            if (variant->pictures[view])
                ok = store_picture(result, request, variant->pictures[view], err);
    }
    ok = ok && metrics_file_write(path, after, err);
    if (ok)
        remove_unused(result, request->folder, &before, after);
    metrics_free(&before);
    return ok;
}

bool stored_compare_or_update(check_result *result, const stored_request *request, error *err) {
    result_metrics after = metrics_extract(result, request->views);
    result->stored.use = request->update ? STORED_UPDATED : STORED_COMPARED;
    bool ok = request->update ? update(result, request, &after, err) : compare(result, request, &after, err);
    metrics_free(&after);
    return ok;
}

static bool is_among(const result_file *file, unsigned views) {
    for (int view = 0; view < VIEW_COUNT; view++)
        if (views & 1u << view && !strcmp(file->key, view_names[view]))
            return true;
    return false;
}

void stored_drop_pictures(check_result *result, const char *out, unsigned views) {
    for (size_t i = 0; i < result->variants.count; i++) {
        variant_result *variant = &result->variants.items[i];
        size_t kept = 0;
        for (size_t k = 0; k < variant->files.count; k++) {
            result_file file = variant->files.items[k];
            if (is_among(&file, views))
                unlink(arena_format(&result->pool, "%s/%s", out, file.path));
            else
                variant->files.items[kept++] = file;
        }
        variant->files.count = kept;
    }
    /* This only succeeds if no picture is left. */
    rmdir(arena_format(&result->pool, "%s/%s", out, result->name));
}
