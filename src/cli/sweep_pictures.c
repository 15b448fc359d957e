#include "cli/sweep_pictures.h"

#include <stdlib.h>

#include "cli/interrupt.h"
#include "cli/output_guard.h"
#include "cli/owned_files.h"
#include "input/scene/scene.h"
#include "output/figure/animation.h"
#include "output/figure/canvas.h"
#include "output/figure/error_scale.h"
#include "output/figure/readout.h"
#include "output/figure/sweep_plot.h"

#define STEM "sweep"
#define ANIMATION_FILE STEM ".webp"

/* Without --fps a loop takes this long, unless that would be too slow or too fast to follow. */
#define LOOP_SECONDS 3.0
#define SLOWEST_FPS 1.0
#define FASTEST_FPS 25.0

figure_spec sweep_read_look(const options *opts, arena *pool) {
    const scene *read = scene_load(opts->operands.items[0], &opts->overrides, pool, &(error){0});
    return read ? read->figure : (figure_spec){.scale = ERROR_SCALE_STANDARD, .formats = FIGURE_PNG};
}

bool sweep_needs_shared_scale(const options *opts, const figure_spec *look) {
    bool shows_errors = !look->row_count;
    for (size_t row = 0; row < look->row_count; row++)
        shows_errors |= look->rows[row] == VIEW_ERROR;
    return opts->pictures & VIEW_FIGURE_BIT && shows_errors && look->scale.is_fitted;
}

const char *sweep_shared_scale(const json_t *report, const figure_spec *look, arena *pool) {
    double greatest = 0;
    EACH (result, report, "results") {
        for (size_t i = 0; i < look->column_count; i++) {
            const json_t *variant = json_array_get(json_object_get(result, "variants"), look->columns[i]);
            greatest = fmax(greatest, json_get_number(readout_worst(variant), "max"));
        }
    }
    return arena_format(pool, "figure.scale.max=%.9g", error_scale_fit(look->scale, greatest).most);
}

static bool write_plot(json_t *report, const figure_spec *look, const options *opts, arena *pool, error *err) {
    if (!sweep_plot_write(report, look, arena_format(pool, "%s/" STEM, opts->out), err))
        return false;
    json_t *sweep = json_object_get(report, "sweep"), *files = json_array();
    for (int i = 0; i < CANVAS_FORMAT_COUNT; i++)
        if (look->formats & 1u << i)
            json_array_append_new(files, json_format(STEM ".%s", canvas_extensions[i]));
    json_object_set(sweep, "plot", json_array_get(files, 0));
    json_object_set_new(sweep, "plots", files);
    return true;
}

/* A value that ended in an error has no figure, and so no frame. */
static bool write_animation(json_t *report, const options *opts, arena *pool, error *err) {
    string_list frames = {0};
    EACH (result, report, "results")
        if (*json_get_text(result, "figure"))
            LIST_ADD(frames, arena_format(pool, "%s/%s", opts->out, json_get_text(result, "figure")));
    if (!frames.count)
        return true;
    const double usual = fmin(fmax((double)frames.count / LOOP_SECONDS, SLOWEST_FPS), FASTEST_FPS);
    const char *path = arena_format(pool, "%s/" ANIMATION_FILE, opts->out);
    const bool ok = animation_write(&frames, opts->fps > 0 ? opts->fps : usual, path, err);
    if (ok)
        json_object_set_new(json_object_get(report, "sweep"), "animation", json_string(ANIMATION_FILE));
    free((void *)frames.items);
    return ok;
}

bool sweep_pictures_write(json_t *report, const figure_spec *look, const options *opts, error *err) {
    arena pool = {0};
    sigset_t held = interrupt_hold();
    json_t *owned_files = owned_files_read(opts->out);
    output_guard(opts, "", owned_files);
    const bool ok =
        write_plot(report, look, opts, &pool, err) && (!opts->animate || write_animation(report, opts, &pool, err));
    output_release();
    json_decref(owned_files);
    interrupt_release(&held);
    arena_free(&pool);
    return ok;
}
