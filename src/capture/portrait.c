#include "capture/portrait.h"

#include <stdlib.h>
#include <string.h>

#include "figure/figure.h"
#include "figure/overlay.h"

static overlay paint(const portrait_request *request, const image *frame) {
    const hearing *heard = request->heard;
    const mesh *geometry = heard->rest.base->mesh;
    overlay_mesh errors = {
        (const float(*)[4])heard->clip,     geometry->indices, geometry->triangle_count, heard->angles, heard->faceted,
        {0, 0, frame->width, frame->height}};
    /* What is drawn offscreen mostly comes to fill the screen. */
    if (!request->call->offscreen)
        memcpy(errors.viewport, request->call->viewport, sizeof errors.viewport);
    return overlay_paint(frame, &errors);
}

static bool write_view(const portrait_request *request, const char *name, const figure_column *column, int view,
                       error *err) {
    if (!(request->pictures & 1u << view))
        return true;
    json_t *variant = request->heard->variant;
    char *inside = string_format("%s/" CAPTURED_VARIANT ".%s.png", name, view_names[view]);
    char *path = string_format("%s/%s", request->out, inside);
    if (!json_object_get(variant, "pictures"))
        json_object_set_new(variant, "pictures", json_object());
    json_object_set_new(json_object_get(variant, "pictures"), view_names[view], json_text(inside));
    bool ok = image_write_png(column->pictures[view], path, err);
    free(path);
    free(inside);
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
    overlay marked = paint(request, frame);
    figure_column column = {.variant = request->heard->variant,
                            .pictures = {[VIEW_SHADED] = frame, [VIEW_ERROR] = marked.picture},
                            .worst_x = marked.worst_x,
                            .worst_y = marked.worst_y};
    const char *name = json_get_text(result, "name");
    bool ok = write_view(request, name, &column, VIEW_SHADED, err) &&
              write_view(request, name, &column, VIEW_ERROR, err) && write_figure(request, result, &column, err);
    image_destroy(marked.picture);
    image_destroy(frame);
    return ok;
}
