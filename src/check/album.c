#include "check/album.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/parallel.h"
#include "base/timing.h"
#include "figure/figure.h"
#include "render/lines.h"
#include "render/views.h"

typedef struct {
    image *picture;
    char *path;
    error *problem; /* NULL unless writing it failed */
} pending_file;

struct album {
    const check_request *request;
    const scene *scene;
    unsigned views;
    figure *figure;
    task writer;
    LIST(pending_file) pending; /* the writer's, while it runs */
    error write_error;
};

album *album_open(const check_request *request, const scene *read) {
    album *pictures = NEW(album, 1);
    *pictures = (album){.request = request, .scene = read, .views = request->pictures};
    if (!(request->pictures & VIEW_FIGURE_BIT))
        return pictures;
    const figure_spec *spec = &read->figure;
    figure_opts opts = {read->title, {VIEW_SHADED, VIEW_ERROR},           request->judge ? 2 : 1,
                        spec->crop,  (figure_background)spec->background, spec->formats};
    if (spec->row_count) {
        memcpy(opts.rows, spec->rows, sizeof opts.rows);
        opts.row_count = spec->row_count;
    }
    for (size_t row = 0; row < opts.row_count; row++)
        pictures->views |= 1u << opts.rows[row];
    pictures->figure = figure_create(&opts, spec->column_count);
    return pictures;
}

bool album_needs(const album *pictures, unsigned views) { return pictures->views & views; }

static void write_files(void *context, size_t begin, size_t end) {
    for (pending_file *file = (pending_file *)context + begin; file < (pending_file *)context + end; file++) {
        error problem;
        if (!(file->picture->type == IMAGE_F32 ? image_write_exr : image_write_png)(file->picture, file->path,
                                                                                    &problem))
            file->problem = memcpy(NEW(error, 1), &problem, sizeof problem);
        image_destroy(file->picture);
        free(file->path);
    }
}

static void write_pending(void *context) {
    album *pictures = context;
    parallel_for(pictures->pending.count, 1, write_files, pictures->pending.items);
    for (size_t i = 0; i < pictures->pending.count; i++) {
        error *problem = pictures->pending.items[i].problem;
        if (problem && !pictures->write_error.kind)
            pictures->write_error = *problem;
        free(problem);
    }
    pictures->pending.count = 0;
}

static bool wait_for_files(album *pictures, error *err) {
    task_wait(&pictures->writer);
    if (pictures->write_error.kind)
        *err = pictures->write_error;
    return !pictures->write_error.kind;
}

/* Enters the file in the report, and returns its path to free(). */
static char *name_file(const album *pictures, json_t *variant, const char *key, const char *view,
                       const char *extension) {
    char *inside =
        string_format("%s/%s.%s.%s", pictures->request->name, json_get_text(variant, "name"), view, extension);
    if (!json_object_get(variant, "pictures"))
        json_object_set_new(variant, "pictures", json_object());
    json_object_set_new(json_object_get(variant, "pictures"), key, json_text(inside));
    char *path = string_format("%s/%s", pictures->request->out, inside);
    free(inside);
    return path;
}

static bool draw_lit_views(const album *pictures, const trial *t, image *drawn[VIEW_COUNT], error *err) {
    const stage *s = t->stage;
    raster *finest = s->fine ? s->fine : s->pixels;
    rgba8 *fine_colors = s->fine ? NEW(rgba8, finest->count) : NULL;
    bool ok = !s->fine || resolve_samples(&t->how, finest, &(resolved){.colors = fine_colors}, err);
    const view_kind views[] = {VIEW_SHADED, VIEW_LINES};
    for (size_t i = 0; ok && i < COUNT_OF(views); i++) {
        if (!album_needs(pictures, 1u << views[i]))
            continue;
        image *picture = view_of_colors(finest, (const rgba8 *)(s->fine ? fine_colors : t->colors));
        ok = views[i] != VIEW_LINES || lines_draw(&t->how, (const vec4_array *)t->got, finest, picture, err);
        drawn[views[i]] = view_shrink(picture, s->pixels->width);
    }
    free(fine_colors);
    return ok;
}

static bool draw_views(const album *pictures, const trial *t, image *drawn[VIEW_COUNT], error *err) {
    if (album_needs(pictures, 1u << VIEW_ERROR))
        drawn[VIEW_ERROR] = view_of_angles(t->stage->pixels, t->angles);
    if (album_needs(pictures, 1u << VIEW_NORMALS))
        drawn[VIEW_NORMALS] = view_of_normals(t->stage->pixels, (const vec4_array *)t->got);
    if (album_needs(pictures, 1u << VIEW_REFERENCE))
        drawn[VIEW_REFERENCE] = view_of_reference(t->stage, IMAGE_U8);
    return !album_needs(pictures, LIT_VIEWS) || draw_lit_views(pictures, t, drawn, err);
}

static void fill_columns(album *pictures, const trial *t, const json_t *variant, const mesh_sample *worst,
                         image *const drawn[VIEW_COUNT]) {
    int width = t->stage->pixels->width;
    figure_column column = {variant, .worst_x = worst ? (int)worst->pixel % width : -1,
                            .worst_y = worst ? (int)worst->pixel / width : -1};
    for (int view = 0; view < VIEW_COUNT; view++)
        column.pictures[view] = drawn[view];
    const figure_spec *spec = &pictures->scene->figure;
    for (size_t i = 0; pictures->figure && i < spec->column_count; i++)
        if (&pictures->scene->variants[spec->columns[i]] == t->spec)
            figure_set_column(pictures->figure, i, &column);
}

static bool add_reference_files(album *pictures, const stage *s, json_t *variant, error *err) {
    LIST_ADD(pictures->pending, (pending_file){view_of_reference(s, IMAGE_U16),
                                               name_file(pictures, variant, "reference", "reference", "png"), NULL});
    LIST_ADD(pictures->pending,
             (pending_file){view_of_reference(s, IMAGE_F32),
                            name_file(pictures, variant, "reference_exr", "reference", "exr"), NULL});
    json_t *lens = view_describe_camera(s);
    char *bytes = json_dumps(lens, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    char *path = name_file(pictures, variant, "reference_camera", "reference", "json");
    bool ok =
        bytes ? file_write(path, bytes, strlen(bytes), err)
              : error_in(err, pictures->request->input, "the camera is not finite; bring the scene nearer the origin");
    free(path);
    free(bytes);
    json_decref(lens);
    return ok;
}

bool album_add(album *pictures, const trial *t, json_t *variant, const mesh_sample *worst, error *err) {
    image *drawn[VIEW_COUNT] = {0};
    bool ok = draw_views(pictures, t, drawn, err);
    if (ok)
        fill_columns(pictures, t, variant, worst, drawn);
    timing_mark("pictures");
    ok = ok && wait_for_files(pictures, err);
    unsigned wanted = ok ? pictures->request->pictures : 0;
    for (int view = 0; view < VIEW_COUNT; view++) {
        const char *name = view_names[view];
        if (wanted & 1u << view && view != VIEW_REFERENCE)
            LIST_ADD(pictures->pending,
                     (pending_file){drawn[view], name_file(pictures, variant, name, name, "png"), NULL});
        else
            image_destroy(drawn[view]);
    }
    if (wanted & 1u << VIEW_REFERENCE)
        ok = add_reference_files(pictures, t->stage, variant, err);
    if (wanted & ~(unsigned)VIEW_FIGURE_BIT)
        task_start(&pictures->writer, write_pending, pictures);
    return ok;
}

static bool write_figure(const album *pictures, json_t *result, error *err) {
    const char *name = pictures->request->name;
    json_t *others = json_array();
    if (pictures->scene->figure.formats & FIGURE_SVG)
        json_array_append_new(others, json_format("%s/figure.svg", name));
    if (pictures->scene->figure.formats & FIGURE_PDF)
        json_array_append_new(others, json_format("%s/figure.pdf", name));
    json_object_set_new(result, "figure", json_format("%s/figure.png", name));
    if (json_array_size(others))
        json_object_set(result, "figures", others);
    json_decref(others);
    char *stem = string_format("%s/%s/figure", pictures->request->out, name);
    bool ok = figure_write(pictures->figure, stem, err);
    free(stem);
    timing_mark("figure");
    return ok;
}

bool album_close(album *pictures, json_t *result, error *err) {
    bool ok = result && (!pictures->figure || write_figure(pictures, result, err));
    ok = wait_for_files(pictures, ok ? err : &(error){0}) && ok;
    timing_mark("files");
    figure_destroy(pictures->figure);
    free(pictures->pending.items);
    free(pictures);
    return ok;
}
