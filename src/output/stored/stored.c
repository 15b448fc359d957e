#include "output/stored/stored.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "output/report/formats.h"
#include "output/report/report.h"
#include "output/stored/metrics.h"
#include "output/stored/thumbnail.h"

#define TOLERANCE_NAME(id, name, usual, greatest) name,
#define TOLERANCE_USUAL(id, name, usual, greatest) usual,
#define TOLERANCE_GREATEST(id, name, usual, greatest) greatest,
const char *const stored_tolerance_names[STORED_TOLERANCE_COUNT] = {STORED_TOLERANCES(TOLERANCE_NAME)};
const stored_tolerances stored_default_tolerances = {{STORED_TOLERANCES(TOLERANCE_USUAL)}};
const stored_tolerances stored_greatest_tolerances = {{STORED_TOLERANCES(TOLERANCE_GREATEST)}};

enum { MOST_FIGURES_BYTES = 4 << 20 };

static const char figures_file[] = "figures.json";

/* One result and its reference. */
typedef struct {
    const stored_request *request;
    const char *name;
    arena strings;
} stored_pair;

static const char *stored_path(stored_pair *pair, const char *file) {
    return arena_format(&pair->strings, "%s/%s/%s", pair->request->folder, pair->name, file);
}

static const char *out_path(stored_pair *pair, const char *file) {
    return arena_format(&pair->strings, "%s/%s/%s", pair->request->out, pair->name, file);
}

static const char *picture_file(const json_t *variant, int view) {
    return json_get_text(json_object_get(variant, "pictures"), view_names[view]);
}

static image *read_thumbnail(const char *path, error *err) {
    image *picture = image_read(path, (location){0}, err), *small = picture ? thumbnail_create(picture) : NULL;
    image_destroy(picture);
    return small;
}

static json_t *read_figures(stored_pair *pair, error *err) {
    const char *path = stored_path(pair, figures_file);
    size_t size;
    char *bytes = file_read(path, MOST_FIGURES_BYTES, (location){0}, &size, err);
    json_t *stored = bytes ? metrics_parse(bytes, size, path, err) : NULL;
    free(bytes);
    return stored;
}

/* Writes FILE.STAGE.png beside the result's FILE.png for each stage, and lists them in the change. */
static bool write_stages(stored_pair *pair, const char *file, image *const stages[3], json_t *change, error *err) {
    static const char *const names[3] = {"before", "after", "difference"};
    json_t *paths = json_object();
    bool ok = true;
    for (int i = 0; ok && i < 3; i++) {
        const char *own =
            arena_format(&pair->strings, "%.*s%s.png", (int)(path_extension(file) - file), file, names[i]);
        ok = image_write_png(stages[i], out_path(pair, own), err);
        json_object_set_new(paths, names[i], json_format("%s/%s", pair->name, own));
    }
    json_object_set_new(change, "pictures", paths);
    return ok;
}

static json_t *add_change(json_t *changes, const json_t *variant, int view, json_t *message) {
    json_t *change = json_pack("{ss ss so}", "variant", json_get_text(variant, "name"), "what", view_names[view],
                               "message", message);
    json_array_append_new(changes, change);
    return change;
}

static bool compare_picture(stored_pair *pair, const json_t *variant, int view, json_t *changes, error *err) {
    const char *file = picture_file(variant, view), *path = stored_path(pair, file);
    if (!file_exists(path))
        return add_change(changes, variant, view, json_format("the stored picture '%s' is missing", path)) != NULL;
    const double *tolerances = pair->request->tolerances.of;
    image *stages[3] = {read_thumbnail(path, err)};
    bool ok = stages[0] && (stages[1] = read_thumbnail(out_path(pair, file), err));
    double share = ok ? thumbnail_compare(stages[0], stages[1], tolerances[STORED_LEVELS], &stages[2]) : 0;
    if (share > tolerances[STORED_PIXELS]) {
        json_t *message = json_format("%.3g%% of the %s picture has changed; %.3g%% may", 100 * share, view_names[view],
                                      100 * tolerances[STORED_PIXELS]);
        ok = write_stages(pair, file, stages, add_change(changes, variant, view, message), err);
    }
    for (int i = 0; i < 3; i++)
        image_destroy(stages[i]);
    return ok;
}

static bool compare_all(stored_pair *pair, const json_t *result, json_t *changes, json_t *notes, error *err) {
    json_t *before = read_figures(pair, err), *after = metrics_extract(result);
    bool ok = before != NULL;
    if (ok)
        metrics_compare(before, after, &pair->request->tolerances, changes, notes);
    EACH (variant, after, "variants")
        for (int view = 0; ok && view < VIEW_COUNT; view++)
            if (*picture_file(variant, view) && metrics_variant(before, json_get_text(variant, "name")))
                ok = compare_picture(pair, variant, view, changes, err);
    json_decref(after);
    json_decref(before);
    return ok;
}

/* Takes over `notes`. */
static void add_notes(json_t *result, json_t *notes) {
    json_t *earlier = json_object_get(result, "notes");
    if (earlier)
        json_array_extend(earlier, notes);
    else if (json_array_size(notes))
        json_object_set(result, "notes", notes);
    json_decref(notes);
}

bool stored_compare(json_t *result, const stored_request *request, error *err) {
    stored_pair pair = {.request = request, .name = json_get_text(result, "name")};
    const char *path = stored_path(&pair, figures_file);
    json_t *changes = json_array(), *notes = json_array();
    bool ok = true;
    if (file_exists(path))
        ok = compare_all(&pair, result, changes, notes, err);
    else
        json_array_append_new(changes, json_pack("{ss so}", "what", "reference", "message",
                                                 json_format("no reference is stored: there is no '%s'", path)));
    add_notes(result, notes);
    bool changed = json_array_size(changes) > 0;
    json_object_set_new(result, "stored",
                        json_pack("{ss so}", "status", changed ? "fail" : "pass", "changes", changes));
    if (changed)
        json_object_set_new(result, "status", json_string("fail"));
    arena_free(&pair.strings);
    return ok;
}

static bool store_picture(stored_pair *pair, const char *file, error *err) {
    image *small = read_thumbnail(out_path(pair, file), err);
    bool ok = small && image_write_png(small, stored_path(pair, file), err);
    image_destroy(small);
    return ok;
}

/* Only what the old figures.json lists is removed, so whatever else people keep in the folder is safe. */
static void remove_unused(stored_pair *pair, const json_t *before, const json_t *after) {
    EACH (then, before, "variants") {
        for (int view = 0; view < VIEW_COUNT; view++) {
            const char *file = picture_file(then, view);
            bool used = false;
            EACH (now, after, "variants")
                used |= !strcmp(picture_file(now, view), file);
            if (!used && !strcmp(path_extension(file), "png"))
                unlink(stored_path(pair, file));
        }
    }
}

bool stored_update(json_t *result, const stored_request *request, error *err) {
    stored_pair pair = {.request = request, .name = json_get_text(result, "name")};
    error ignored;
    json_t *before = read_figures(&pair, &ignored), *after = metrics_extract(result);
    bool ok = true;
    EACH (variant, after, "variants")
        for (int view = 0; ok && view < VIEW_COUNT; view++)
            ok = !*picture_file(variant, view) || store_picture(&pair, picture_file(variant, view), err);
    text content = {0};
    report_as_json(&content, after);
    ok = ok && file_write(stored_path(&pair, figures_file), content.chars, content.length, err);
    if (ok)
        remove_unused(&pair, before, after);
    json_object_set_new(result, "stored", json_pack("{ss}", "status", "updated"));
    free(content.chars);
    json_decref(after);
    json_decref(before);
    arena_free(&pair.strings);
    return ok;
}

void stored_drop_pictures(json_t *result, const char *out, unsigned views) {
    EACH (variant, result, "variants") {
        json_t *pictures = json_object_get(variant, "pictures");
        for (int view = 0; view < VIEW_COUNT; view++) {
            if (!(views & 1u << view) || !*picture_file(variant, view))
                continue;
            char *path = string_format("%s/%s", out, picture_file(variant, view));
            unlink(path);
            free(path);
            json_object_del(pictures, view_names[view]);
        }
        if (!json_object_size(pictures))
            json_object_del(variant, "pictures");
    }
    /* This only succeeds if no picture is left. */
    char *folder = string_format("%s/%s", out, json_get_text(result, "name"));
    rmdir(folder);
    free(folder);
}
