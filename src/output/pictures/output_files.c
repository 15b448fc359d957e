#include "output/pictures/output_files.h"

#include <stdlib.h>

#include "base/text.h"
#include "output/report/result_json.h"

static bool write_file(const outgoing_file *file, error *err) {
    if (file->angles)
        return viewer_angles_write(file->angles, file->path, err);
    if (file->shape)
        return viewer_surface_write(file->shape, file->path, err);
    return (file->picture->type == IMAGE_F32 ? image_write_exr : image_write_png)(file->picture, file->path, err);
}

static void write_files(void *context, size_t begin, size_t end) {
    for (outgoing_file *file = (outgoing_file *)context + begin; file < (outgoing_file *)context + end; file++) {
        error problem;
        if (!write_file(file, &problem))
            file->problem = memcpy(NEW(error, 1), &problem, sizeof problem);
        image_destroy(file->picture);
        viewer_angles_destroy(file->angles);
        viewer_surface_destroy(file->shape);
        free(file->path);
    }
}

static void write_all(void *context) {
    output_files *files = context;
    parallel_for(files->writing.count, 1, write_files, files->writing.items);
    for (size_t i = 0; i < files->writing.count; i++) {
        error *problem = files->writing.items[i].problem;
        if (problem && !files->first_problem.kind)
            files->first_problem = *problem;
        free(problem);
    }
    files->writing.count = 0;
}

char *output_files_enter(const output_files *files, variant_result *variant, const char *key, const char *ending) {
    const char *inside = arena_format(&variant->pool, "%s/%s.%s", files->result_name, variant->name, ending);
    LIST_ADD(variant->files, (result_file){key, inside});
    return string_format("%s/%s", files->out, inside);
}

void output_files_add_picture(output_files *files, variant_result *variant, view_kind view, image *picture) {
    bool is_exr = picture->type == IMAGE_F32;
    const char *key = is_exr ? arena_format(&variant->pool, "%s_exr", view_names[view]) : view_names[view];
    const char *ending = arena_format(&variant->pool, "%s.%s", view_names[view], is_exr ? "exr" : "png");
    LIST_ADD(files->waiting, (outgoing_file){output_files_enter(files, variant, key, ending), .picture = picture});
}

void output_files_add_angles(output_files *files, variant_result *variant, viewer_angles *angles) {
    LIST_ADD(files->waiting,
             (outgoing_file){output_files_enter(files, variant, "angles", "angles.js"), .angles = angles});
}

void output_files_add_surface(output_files *files, variant_result *variant, viewer_surface *shape) {
    LIST_ADD(files->waiting,
             (outgoing_file){output_files_enter(files, variant, "surface", "surface.js"), .shape = shape});
}

bool output_files_write_figure(const output_files *files, figure *drawing, unsigned formats, const size_t *columns,
                               size_t column_count, check_result *result, error *err) {
    for (size_t i = 0; i < column_count; i++)
        figure_set_caption(drawing, i, variant_result_to_json(&result->variants.items[columns[i]]));
    for (int i = 0; i < CANVAS_FORMAT_COUNT; i++)
        if (formats & 1u << i)
            LIST_ADD(result->figures,
                     arena_format(&result->pool, "%s/figure.%s", files->result_name, canvas_extensions[i]));
    char *stem = string_format("%s/%s/figure", files->out, files->result_name);
    bool ok = figure_write(drawing, stem, err);
    free(stem);
    return ok;
}

void output_files_mark(variant_result *variant, const figure_column *column, int width, int height) {
    if (column->worst_x >= 0 && variant_result_worst(variant))
        variant->mark = (worst_mark){.is_known = true,
                                     .x = (column->worst_x + 0.5) / width,
                                     .y = (column->worst_y + 0.5) / height,
                                     .hidden = column->worst_hidden};
}

bool output_files_send(output_files *files, error *err) {
    task_wait(&files->writer);
    bool ok = !files->first_problem.kind;
    if (!ok)
        *err = files->first_problem;
    for (size_t i = 0; i < files->waiting.count; i++)
        LIST_ADD(files->writing, files->waiting.items[i]);
    files->waiting.count = 0;
    if (files->writing.count)
        task_start(&files->writer, write_all, files);
    return ok;
}

bool output_files_close(output_files *files, error *err) {
    /* The second sends nothing, but waits for the first. */
    output_files_send(files, err);
    bool ok = output_files_send(files, err);
    free(files->waiting.items);
    free(files->writing.items);
    return ok;
}
