#include "output/pictures/scene_pictures.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/timing.h"
#include "output/figure/error_scale.h"
#include "output/pictures/judged_angles.h"
#include "output/pictures/normal_lines.h"
#include "output/pictures/output_files.h"
#include "output/pictures/section_plane.h"
#include "output/pictures/section_samples.h"
#include "output/pictures/views.h"
#include "output/pictures/wireframe.h"
#include "output/pictures/worst_point.h"
#include "output/report/camera_json.h"

/* Variants that put the same triangles on the same pixels share one file of their surface. */
typedef struct {
    uint64_t digest;
    char *surface; /* its path in the report, once it has been written */
    judged_vertices vertices;
} known_pose;

struct scene_pictures {
    scene_pictures_request request;
    unsigned views; /* those that are asked for, and those of the figure */
    figure *figure;
    output_files files;
    LIST(known_pose) poses;
    dvec3 section_axis; /* zero until the first variant is cut */
};

scene_pictures *scene_pictures_open(const scene_pictures_request *request) {
    const scene *read = request->scene;
    scene_pictures *pictures = NEW(scene_pictures, 1);
    *pictures = (scene_pictures){
        .request = *request, .views = request->pictures, .files = {.out = request->out, .result_name = request->name}};
    if (!(request->pictures & VIEW_FIGURE_BIT))
        return pictures;
    const figure_spec *spec = &read->figure;
    figure_opts opts = {.title = read->title,
                        .rows = {VIEW_SHADED, VIEW_ERROR},
                        .row_count = request->is_judged ? 2 : 1,
                        .crop = spec->crops_worst,
                        .background = spec->background,
                        .formats = spec->formats,
                        .style = spec->style,
                        .scale = spec->scale,
                        .place = spec->crop,
                        .swept = request->label};
    if (spec->row_count) {
        memcpy(opts.rows, spec->rows, sizeof opts.rows);
        opts.row_count = spec->row_count;
    }
    for (size_t row = 0; row < opts.row_count; row++)
        pictures->views |= 1u << opts.rows[row];
    pictures->figure = figure_create(&opts, spec->column_count);
    return pictures;
}

bool scene_pictures_need(const scene_pictures *pictures, unsigned views) { return pictures->views & views; }

static bool draw_lit_views(const scene_pictures *pictures, const variant_run *run, image *drawn[VIEW_COUNT],
                           error *err) {
    const evaluated_frame *frame = run->frame;
    raster *finest = frame->fine ? frame->fine : frame->pixels;
    rgba8 *fine_colors = frame->fine ? NEW(rgba8, finest->count) : NULL;
    bool ok = !frame->fine || resolve_samples(&run->how, finest, &(resolved){.colors = fine_colors}, err);
    const view_kind views[] = {VIEW_SHADED, VIEW_LINES, VIEW_WIRE};
    for (size_t i = 0; ok && i < COUNT_OF(views); i++) {
        if (!scene_pictures_need(pictures, 1u << views[i]))
            continue;
        image *picture = view_of_colors(finest, (const rgba8 *)(frame->fine ? fine_colors : run->colors));
        ok = views[i] != VIEW_LINES || lines_draw(&run->how, (const vec4_array *)run->got, finest, picture, err);
        if (views[i] == VIEW_WIRE)
            wireframe_draw(frame, finest, picture);
        drawn[views[i]] = view_shrink(picture, frame->pixels->width);
    }
    free(fine_colors);
    return ok;
}

/* One variant's views. The error is not among `pictures`, since its file and the figure colour it differently. */
typedef struct {
    image *pictures[VIEW_COUNT];
    const float *angles; /* for each sample of the frame's pixels; NULL if nothing was measured */
    section *cut;
} drawn_views;

static bool draw_views(scene_pictures *pictures, const analysis *done, drawn_views *drawn, error *err) {
    const variant_run *run = &done->run;
    if (scene_pictures_need(pictures, 1u << VIEW_NORMALS))
        drawn->pictures[VIEW_NORMALS] = view_of_normals(run->frame->pixels, (const vec4_array *)run->got);
    if (scene_pictures_need(pictures, 1u << VIEW_REFERENCE))
        drawn->pictures[VIEW_REFERENCE] = view_of_reference(run->frame, IMAGE_U8);
    if (scene_pictures_need(pictures, 1u << VIEW_SECTION)) {
        if (dvec3_length(pictures->section_axis) == 0)
            pictures->section_axis = section_choose_axis(run->frame);
        drawn->cut = section_of_variant(done, &pictures->request.scene->figure.section, pictures->section_axis, err);
        if (!drawn->cut)
            return false;
    }
    return !scene_pictures_need(pictures, LIT_VIEWS) || draw_lit_views(pictures, run, drawn->pictures, err);
}

static void fill_columns(scene_pictures *pictures, const variant_run *run, const variant_result *variant,
                         const judged_scene *meshes, figure_column column, const drawn_views *drawn) {
    image *angles = drawn->angles ? view_of_angle_codes(run->frame->pixels, drawn->angles) : NULL, *turned = NULL;
    if (angles && column.worst_hidden &&
        figure_needs_worst_view(pictures->figure, &column, angle_image_greatest(angles)))
        turned = judged_turn_to_worst(meshes, variant);
    for (int view = 0; view < VIEW_COUNT; view++)
        column.pictures[view] = drawn->pictures[view];
    column.pictures[VIEW_ERROR] = angles;
    column.worst_view = turned;
    column.cut = drawn->cut;
    const figure_spec *spec = &pictures->request.scene->figure;
    for (size_t i = 0; i < spec->column_count; i++)
        if (&pictures->request.scene->variants[spec->columns[i]] == run->spec)
            figure_set_column(pictures->figure, i, &column);
    image_destroy(turned);
    image_destroy(angles);
}

static known_pose *find_pose(scene_pictures *pictures, const evaluated_frame *frame) {
    uint64_t meshes = judged_meshes_digest(frame);
    for (size_t i = 0; i < pictures->poses.count; i++)
        if (pictures->poses.items[i].digest == meshes)
            return &pictures->poses.items[i];
    LIST_ADD(pictures->poses, (known_pose){.digest = meshes});
    return &pictures->poses.items[pictures->poses.count - 1];
}

/* What the page needs beside the pictures. It is gathered on another thread while they are drawn. */
typedef struct {
    scene_pictures *pictures;
    const analysis *done;
    const judged_scene *meshes;
    const float *pixel_angles;
    known_pose *pose;
    viewer_surface *surface; /* only for the first variant of a pose; the others share it */
    viewer_angles *angles;
} page_data;

static void gather_page_data(void *context) {
    page_data *data = context;
    data->pose = find_pose(data->pictures, data->done->run.frame);
    if (!(data->pictures->request.pictures & 1u << VIEW_ERROR))
        return;
    if (!data->pose->surface)
        data->surface = judged_copy_surface(data->meshes, &data->pose->vertices);
    const raster *drawn = data->done->run.frame->pixels;
    data->angles = judged_copy_angles(data->meshes, &data->pose->vertices, drawn->width, drawn->height);
    for (size_t i = 0; i < drawn->count; i++)
        data->angles->pixels[drawn->samples[i].pixel] = viewer_angle_code(data->pixel_angles[i]);
}

static void add_page_data(scene_pictures *pictures, const page_data *data, variant_result *variant) {
    variant->pose = 1 + (size_t)(data->pose - pictures->poses.items);
    if (!data->angles)
        return;
    output_files_add_angles(&pictures->files, variant, data->angles);
    if (data->surface) {
        output_files_add_surface(&pictures->files, variant, data->surface);
        data->pose->surface = memory_copy_string(variant->files.items[variant->files.count - 1].path);
    } else {
        LIST_ADD(variant->files, (result_file){"surface", arena_format(&variant->pool, "%s", data->pose->surface)});
    }
}

static bool add_reference_files(scene_pictures *pictures, const evaluated_frame *frame, variant_result *variant,
                                error *err) {
    output_files_add_picture(&pictures->files, variant, VIEW_REFERENCE, view_of_reference(frame, IMAGE_U16));
    output_files_add_picture(&pictures->files, variant, VIEW_REFERENCE, view_of_reference(frame, IMAGE_F32));
    char *bytes = camera_to_json_text(&frame->camera, frame->pixels->width, frame->pixels->height);
    if (!bytes)
        return error_in(err, pictures->request.input, "the camera is not finite; bring the scene nearer the origin");
    char *path = output_files_enter(&pictures->files, variant, "reference_camera", "reference.json");
    bool ok = file_write(path, bytes, strlen(bytes), err);
    free(path);
    free(bytes);
    return ok;
}

static bool add_section_file(scene_pictures *pictures, const section *cut, variant_result *variant, error *err) {
    char *path = output_files_enter(&pictures->files, variant, view_names[VIEW_SECTION], "section.svg");
    bool ok = section_write(cut, path, err);
    free(path);
    return ok;
}

bool scene_pictures_add(scene_pictures *pictures, const analysis *done, variant_result *variant, error *err) {
    if (!pictures->views)
        return true;
    const evaluated_frame *frame = done->run.frame;
    unsigned wanted = pictures->request.pictures & ~(unsigned)VIEW_FIGURE_BIT;
    arena pool = {0};
    const judged_scene meshes = judged_meshes_of(done, &pool);
    drawn_views drawn = {.angles = judged_angles_at_pixels(done, &pool)};
    page_data data = {.pictures = pictures, .done = done, .meshes = &meshes, .pixel_angles = drawn.angles};
    task gatherer = {0};
    if (wanted)
        task_start(&gatherer, gather_page_data, &data);
    figure_column worst = worst_point_in_raster(done, variant, &meshes);
    bool ok = draw_views(pictures, done, &drawn, err);
    if (ok && pictures->figure)
        fill_columns(pictures, &done->run, variant, &meshes, worst, &drawn);
    if (wanted & 1u << VIEW_ERROR)
        drawn.pictures[VIEW_ERROR] = view_of_angles(frame->pixels, drawn.angles);
    for (view_kind view = 0; view < VIEW_COUNT; view++) {
        if (ok && wanted & 1u << view && drawn.pictures[view] && view != VIEW_REFERENCE)
            output_files_add_picture(&pictures->files, variant, view, drawn.pictures[view]);
        else
            image_destroy(drawn.pictures[view]);
    }
    if (ok && wanted & 1u << VIEW_SECTION)
        ok = add_section_file(pictures, drawn.cut, variant, err);
    section_destroy(drawn.cut);
    if (ok && wanted & 1u << VIEW_REFERENCE)
        ok = add_reference_files(pictures, frame, variant, err);
    timing_mark("pictures");
    task_wait(&gatherer);
    if (wanted) {
        output_files_mark(variant, &worst, frame->pixels->width, frame->pixels->height);
        add_page_data(pictures, &data, variant);
    }
    arena_free(&pool);
    timing_mark("page-data");
    return ok && output_files_send(&pictures->files, err);
}

bool scene_pictures_close(scene_pictures *pictures, check_result *result, error *err) {
    const figure_spec *spec = &pictures->request.scene->figure;
    bool ok = result;
    if (ok && pictures->figure) {
        ok = output_files_write_figure(&pictures->files, pictures->figure, spec->formats, spec->columns,
                                       spec->column_count, result, err);
        timing_mark("figure");
    }
    ok = output_files_close(&pictures->files, ok ? err : &(error){0}) && ok;
    timing_mark("files");
    figure_destroy(pictures->figure);
    for (size_t i = 0; i < pictures->poses.count; i++) {
        free(pictures->poses.items[i].surface);
        free(pictures->poses.items[i].vertices.merged);
    }
    free(pictures->poses.items);
    free(pictures);
    return ok;
}
