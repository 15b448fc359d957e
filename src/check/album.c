#include "check/album.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/timing.h"
#include "check/outbox.h"
#include "check/pose.h"
#include "check/worst.h"
#include "figure/figure.h"
#include "render/lines.h"
#include "render/views.h"

typedef struct {
    uint64_t digest;
    json_t *surface; /* its path in the report, once it has been written */
    judged_vertices vertices;
} known_pose;

struct album {
    const check_request *request;
    const scene *scene;
    unsigned views;
    figure *figure;
    outbox files;
    LIST(known_pose) poses;
};

album *album_open(const check_request *request, const scene *read) {
    album *pictures = NEW(album, 1);
    *pictures = (album){.request = request, .scene = read, .views = request->pictures};
    if (!(request->pictures & VIEW_FIGURE_BIT))
        return pictures;
    const figure_spec *spec = &read->figure;
    const char *name = read->title ? read->title : "", *label = request->label ? request->label : "";
    char *title = string_format("%s%s%s", name, *name && *label ? ", at " : "", label);
    figure_opts opts = {title,      {VIEW_SHADED, VIEW_ERROR},           request->judge ? 2 : 1,
                        spec->crop, (figure_background)spec->background, spec->formats};
    if (spec->row_count) {
        memcpy(opts.rows, spec->rows, sizeof opts.rows);
        opts.row_count = spec->row_count;
    }
    for (size_t row = 0; row < opts.row_count; row++)
        pictures->views |= 1u << opts.rows[row];
    pictures->figure = figure_create(&opts, spec->column_count);
    free(title);
    return pictures;
}

bool album_needs(const album *pictures, unsigned views) { return pictures->views & views; }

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

static void fill_columns(album *pictures, const trial *t, const judged_scene *meshes, figure_column column,
                         image *const drawn[VIEW_COUNT]) {
    image *turned = column.worst_hidden ? judged_turn_to_worst(meshes, column.variant) : NULL;
    column.worst_view = turned;
    for (int view = 0; view < VIEW_COUNT; view++)
        column.pictures[view] = drawn[view];
    const figure_spec *spec = &pictures->scene->figure;
    for (size_t i = 0; i < spec->column_count; i++)
        if (&pictures->scene->variants[spec->columns[i]] == t->spec)
            figure_set_column(pictures->figure, i, &column);
    image_destroy(turned);
}

static known_pose *find_pose(album *pictures, const stage *s) {
    uint64_t digest = pose_digest(s);
    for (size_t i = 0; i < pictures->poses.count; i++)
        if (pictures->poses.items[i].digest == digest)
            return &pictures->poses.items[i];
    LIST_ADD(pictures->poses, (known_pose){.digest = digest});
    return &pictures->poses.items[pictures->poses.count - 1];
}

/* What the page needs beside the pictures. It is gathered on another thread while they are drawn. */
typedef struct {
    album *pictures;
    const trial *trial;
    const judged_scene *meshes;
    known_pose *pose;
    measured_surface *surface; /* only for the first variant of a pose; the others share it */
    measured_angles *angles;
} page_data;

static void gather_page_data(void *context) {
    page_data *data = context;
    data->pose = find_pose(data->pictures, data->trial->stage);
    if (!(data->pictures->request->pictures & 1u << VIEW_ERROR))
        return;
    if (!data->pose->surface)
        data->surface = judged_copy_surface(data->meshes, &data->pose->vertices);
    const raster *drawn = data->trial->stage->pixels;
    data->angles = judged_copy_angles(data->meshes, &data->pose->vertices, drawn->width, drawn->height);
    for (size_t i = 0; i < drawn->count; i++)
        data->angles->pixels[drawn->samples[i].pixel] = measured_code(data->trial->angles[i]);
}

static void add_page_data(album *pictures, const page_data *data, json_t *variant, const figure_column *worst) {
    const raster *drawn = data->trial->stage->pixels;
    json_object_set_new(variant, "pose", json_integer(data->pose - pictures->poses.items));
    json_t *mark = figure_describe_mark(worst, drawn->width, drawn->height);
    if (mark)
        json_object_set_new(variant, "mark", mark);
    if (!data->angles)
        return;
    outbox_add(&pictures->files,
               (outgoing_file){name_file(pictures, variant, "angles", "angles", "js"), .angles = data->angles});
    json_t *paths = json_object_get(variant, "pictures");
    if (data->surface) {
        outbox_add(&pictures->files,
                   (outgoing_file){name_file(pictures, variant, "surface", "surface", "js"), .shape = data->surface});
        data->pose->surface = json_incref(json_object_get(paths, "surface"));
    }
    json_object_set(paths, "surface", data->pose->surface);
}

static bool add_reference_files(album *pictures, const stage *s, json_t *variant, error *err) {
    outbox_add(&pictures->files, (outgoing_file){name_file(pictures, variant, "reference", "reference", "png"),
                                                 .picture = view_of_reference(s, IMAGE_U16)});
    outbox_add(&pictures->files, (outgoing_file){name_file(pictures, variant, "reference_exr", "reference", "exr"),
                                                 .picture = view_of_reference(s, IMAGE_F32)});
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

bool album_add(album *pictures, const trial *t, json_t *variant, const mesh_sample *worst_seen, error *err) {
    if (!pictures->views)
        return true;
    image *drawn[VIEW_COUNT] = {0};
    unsigned wanted = pictures->request->pictures & ~(unsigned)VIEW_FIGURE_BIT;
    const judged_scene meshes = pose_meshes(t);
    page_data data = {pictures, t, .meshes = &meshes};
    task gatherer = {0};
    if (wanted)
        task_start(&gatherer, gather_page_data, &data);
    figure_column worst = worst_locate(t, variant, worst_seen);
    bool ok = draw_views(pictures, t, drawn, err);
    if (ok && pictures->figure)
        fill_columns(pictures, t, &meshes, worst, drawn);
    for (int view = 0; view < VIEW_COUNT; view++) {
        const char *name = view_names[view];
        if (ok && wanted & 1u << view && view != VIEW_REFERENCE)
            outbox_add(&pictures->files,
                       (outgoing_file){name_file(pictures, variant, name, name, "png"), .picture = drawn[view]});
        else
            image_destroy(drawn[view]);
    }
    if (ok && wanted & 1u << VIEW_REFERENCE)
        ok = add_reference_files(pictures, t->stage, variant, err);
    timing_mark("pictures");
    task_wait(&gatherer);
    if (wanted)
        add_page_data(pictures, &data, variant, &worst);
    free(meshes.meshes);
    timing_mark("page-data");
    return ok && outbox_send(&pictures->files, err);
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
    ok = outbox_close(&pictures->files, ok ? err : &(error){0}) && ok;
    timing_mark("files");
    figure_destroy(pictures->figure);
    for (size_t i = 0; i < pictures->poses.count; i++) {
        json_decref(pictures->poses.items[i].surface);
        free(pictures->poses.items[i].vertices.merged);
    }
    free(pictures->poses.items);
    free(pictures);
    return ok;
}
