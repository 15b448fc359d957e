#include "capture/portrait.h"

#include <stdlib.h>
#include <string.h>

#include "figure/figure.h"
#include "figure/judged.h"
#include "figure/overlay.h"
#include "figure/readout.h"

/* How near to a vertex's depth a pixel must be to show it, as a share of all the mesh's depths. */
#define NEARBY 0.05

static layer_mesh on_frame(const portrait_request *request, const image *frame) {
    const hearing *heard = request->heard;
    const mesh *geometry = heard->rest.base->mesh;
    layer_mesh errors = {
        (const float(*)[4])heard->clip,     geometry->indices, geometry->triangle_count, heard->angles, heard->faceted,
        {0, 0, frame->width, frame->height}};
    /* What is drawn offscreen mostly comes to fill the screen. */
    if (!request->call->offscreen)
        memcpy(errors.viewport, request->call->viewport, sizeof errors.viewport);
    return errors;
}

/* To free(). Where triangles were judged, a vertex has the worst of those round it. */
static float *vertex_angles(const hearing *heard) {
    const mesh *geometry = heard->rest.base->mesh;
    float *angles = NEW(float, geometry->vertex_count);
    for (size_t i = 0; i < geometry->vertex_count; i++)
        angles[i] = heard->faceted ? NAN : heard->angles[i];
    for (size_t i = 0; heard->faceted && i < 3 * geometry->triangle_count; i++)
        angles[geometry->indices[i]] = fmaxf(angles[geometry->indices[i]], heard->angles[i / 3]);
    return angles;
}

static judged_scene scene_of(judged_mesh *only) {
    dvec3 low = {INFINITY, INFINITY, INFINITY}, high = dvec3_scale(low, -1);
    for (size_t i = 0; i < only->vertex_count; i++) {
        dvec3 point = dvec3_load(only->positions[i]);
        low = dvec3_is_finite(point) ? dvec3_min(low, point) : low;
        high = dvec3_is_finite(point) ? dvec3_max(high, point) : high;
    }
    double radius = dvec3_distance(low, high) / 2;
    return (judged_scene){only, 1, dvec3_scale(dvec3_add(low, high), 0.5), radius > 0 ? radius : 1, hearing_camera};
}

static void locate_worst(figure_column *column, const judged_mesh *judged, const layer_mesh *errors,
                         const layer *painted) {
    const json_t *figures = readout_worst(column->variant);
    float greatest = -1, nearest = INFINITY, farthest = -INFINITY;
    const float *clip = NULL;
    for (size_t i = 0; figures && i < judged->vertex_count; i++) {
        nearest = fminf(nearest, layer_depth(errors->clip[i]));
        farthest = fmaxf(farthest, layer_depth(errors->clip[i]));
        clip = judged->angles[i] > greatest ? errors->clip[i] : clip;
        greatest = fmaxf(greatest, judged->angles[i]);
    }
    if (!clip)
        return;
    const double *view = errors->viewport;
    double across = view[0] + view[2] * (1 + clip[0] / fabsf(clip[3])) / 2;
    double down = painted->height - view[1] - view[3] * (1 + clip[1] / fabsf(clip[3])) / 2;
    column->worst_x = (int)fmin(fmax(across, 0), painted->width - 1);
    column->worst_y = (int)fmin(fmax(down, 0), painted->height - 1);
    double least = json_get_number(figures, "over") > 0 ? FIGURE_SHOWING_SHARE * greatest : 0;
    double slack = NEARBY * (farthest - nearest) + 1e-5 * fabsf(farthest); /* a flat mesh may face the camera */
    column->worst_hidden = true;
    for (int y = (int)fmin(fmax(down - 1, 0), painted->height); y < painted->height && y <= down + 1; y++) {
        for (int x = (int)fmin(fmax(across - 1, 0), painted->width); x < painted->width && x <= across + 1; x++) {
            size_t pixel = (size_t)y * (size_t)painted->width + (size_t)x;
            if (painted->angles[pixel] >= least && fabsf(painted->depths[pixel] - layer_depth(clip)) <= slack)
                column->worst_hidden = false;
        }
    }
}

/* Enters the file in the report, and returns its path, which lives in `pool`. */
static const char *name_file(arena *pool, const portrait_request *request, const json_t *result, const char *key,
                             const char *extension) {
    json_t *variant = request->heard->variant;
    char *inside = arena_format(pool, "%s/" CAPTURED_VARIANT ".%s.%s", json_get_text(result, "name"), key, extension);
    if (!json_object_get(variant, "pictures"))
        json_object_set_new(variant, "pictures", json_object());
    json_object_set_new(json_object_get(variant, "pictures"), key, json_text(inside));
    return arena_format(pool, "%s/%s", request->out, inside);
}

static bool write_views(const portrait_request *request, const json_t *result, const figure_column *column,
                        error *err) {
    arena pool = {0};
    bool ok = true;
    for (int view = 0; ok && view < VIEW_COUNT; view++)
        if (column->pictures[view] && request->pictures & 1u << view)
            ok = image_write_png(column->pictures[view], name_file(&pool, request, result, view_names[view], "png"),
                                 err);
    arena_free(&pool);
    return ok;
}

static bool write_page_data(const portrait_request *request, const json_t *result, const judged_scene *all,
                            const layer *painted, error *err) {
    if (!(request->pictures & 1u << VIEW_ERROR))
        return true;
    judged_vertices vertices;
    measured_surface *copy = judged_copy_surface(all, &vertices);
    measured_angles *angles = judged_copy_angles(all, &vertices, painted->width, painted->height);
    for (size_t i = 0; i < (size_t)painted->width * (size_t)painted->height; i++)
        angles->pixels[i] = isinf(painted->depths[i]) ? MEASURED_NOTHING : measured_code(painted->angles[i]);
    arena pool = {0};
    bool ok = measured_angles_write(angles, name_file(&pool, request, result, "angles", "js"), err) &&
              measured_surface_write(copy, name_file(&pool, request, result, "surface", "js"), err);
    arena_free(&pool);
    measured_angles_destroy(angles);
    measured_surface_destroy(copy);
    free(vertices.merged);
    return ok;
}

static bool write_figure(const portrait_request *request, json_t *result, const figure_column *column, error *err) {
    if (!(request->pictures & VIEW_FIGURE_BIT))
        return true;
    const char *name = json_get_text(result, "name");
    figure *drawing = figure_create(
        &(figure_opts){.title = name, .rows = {VIEW_SHADED, VIEW_ERROR}, .row_count = 2, .formats = FIGURE_PNG}, 1);
    figure_set_column(drawing, 0, column);
    char *stem = string_format("%s/%s/figure", request->out, name);
    bool ok = figure_write(drawing, stem, err);
    json_object_set_new(result, "figure", json_format("%s/figure.png", name));
    free(stem);
    figure_destroy(drawing);
    return ok;
}

bool portrait_write(const portrait_request *request, json_t *result, error *err) {
    image *frame = request->pictures ? call_picture(request->source) : NULL;
    if (!frame)
        return true;
    /* A window's alpha means nothing, and a canvas's is already multiplied in. */
    for (size_t i = 0; i < (size_t)frame->width * (size_t)frame->height; i++)
        ((uint8_t *)frame->data)[4 * i + 3] = 255;
    const hearing *heard = request->heard;
    const layer_mesh errors = on_frame(request, frame);
    layer painted = layer_create(frame->width, frame->height);
    layer_paint(&painted, &errors, -INFINITY);
    float *angles = vertex_angles(heard);
    judged_mesh judged = {(const vec4_array *)heard->positions, AFFINE_IDENTITY,       errors.indices,
                          heard->rest.base->mesh->vertex_count, errors.triangle_count, angles};
    const judged_scene all = scene_of(&judged);
    image *overlaid = overlay_paint(frame, &painted), *turned = NULL;
    figure_column column = {
        heard->variant, {[VIEW_SHADED] = frame, [VIEW_ERROR] = overlaid}, .worst_x = -1, .worst_y = -1};
    locate_worst(&column, &judged, &errors, &painted);
    if (column.worst_hidden && request->pictures & VIEW_FIGURE_BIT)
        column.worst_view = turned = judged_turn_to_worst(&all, heard->variant);
    if (column.worst_x >= 0)
        json_object_set_new(heard->variant, "mark", figure_describe_mark(&column, frame->width, frame->height));
    bool ok = write_views(request, result, &column, err) && write_page_data(request, result, &all, &painted, err) &&
              write_figure(request, result, &column, err);
    image_destroy(turned);
    image_destroy(overlaid);
    image_destroy(frame);
    free(angles);
    layer_free(&painted);
    return ok;
}
