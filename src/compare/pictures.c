#include "compare/pictures.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "figure/figure.h"
#include "figure/measured.h"
#include "figure/ramp.h"
#include "image/normal_texel.h"

static void paint_normal(dvec3 normal, view_kind view, uint8_t rgba[4]) {
    if (!dvec3_is_finite(normal))
        return;
    double light = 0.15 + 0.8 * fmax(dvec3_dot(normal, (dvec3){-0.36, 0.48, 0.8}), 0);
    dvec3 color = view == VIEW_SHADED ? (dvec3){light, light, light} : normal_texel_pack(normal);
    rgba[0] = (uint8_t)(255 * color.x + 0.5);
    rgba[1] = (uint8_t)(255 * color.y + 0.5);
    rgba[2] = (uint8_t)(255 * color.z + 0.5);
    rgba[3] = 255;
}

static image *paint(const pairing *pairs, view_kind view) {
    image *picture = image_create(pairs->want.picture->width, pairs->want.picture->height, 4, IMAGE_U8);
    uint8_t(*out)[4] = picture->data;
    const samples *set = &pairs->set;
    for (size_t i = 0; i < set->count; i++) {
        if (view == VIEW_ERROR)
            ramp_color(set->angles[i], out[pairs->pixels[i]]);
        else
            paint_normal(dvec3_normalize(dvec3_load(view == VIEW_REFERENCE ? set->want[i] : set->got[i])), view,
                         out[pairs->pixels[i]]);
    }
    return picture;
}

static bool write_views(const compare_request *request, const pairing *pairs, json_t *variant, error *err) {
    static const view_kind views[] = {VIEW_SHADED, VIEW_ERROR, VIEW_NORMALS, VIEW_REFERENCE};
    json_t *paths = json_object();
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(views); i++) {
        if (!(request->pictures >> views[i] & 1))
            continue;
        char *inside = string_format("%s/default.%s.png", request->name, view_names[views[i]]);
        char *path = string_format("%s/%s", request->out, inside);
        image *picture = paint(pairs, views[i]);
        ok = image_write_png(picture, path, err);
        json_object_set_new(paths, view_names[views[i]], json_text(inside));
        image_destroy(picture);
        free(path);
        free(inside);
    }
    json_object_set_new(variant, "pictures", paths);
    return ok;
}

/* What the page needs for its ring, and for the angle under the pointer. */
static bool add_page_data(const compare_request *request, const pairing *pairs, const stats *figures, json_t *variant,
                          error *err) {
    int width = pairs->want.picture->width, height = pairs->want.picture->height;
    if (figures->count && request->pictures)
        json_object_set_new(variant, "mark",
                            json_pack("{so so sb}", "x", json_figure((figures->worst_position.x + 0.5) / width), "y",
                                      json_figure((figures->worst_position.y + 0.5) / height), "hidden", false));
    if (!(request->pictures >> VIEW_ERROR & 1))
        return true;
    measured_angles *angles = measured_angles_create(width, height, 0);
    for (size_t i = 0; i < pairs->set.count; i++)
        angles->pixels[pairs->pixels[i]] = measured_code(pairs->set.angles[i]);
    char *path = string_format("%s/%s/default.angles.js", request->out, request->name);
    bool ok = measured_angles_write(angles, path, err);
    json_object_set_new(json_object_get(variant, "pictures"), "angles",
                        json_format("%s/default.angles.js", request->name));
    free(path);
    measured_angles_destroy(angles);
    return ok;
}

static bool write_figure(const compare_request *request, const pairing *pairs, const stats *figures,
                         const json_t *variant, error *err) {
    figure_opts opts = {.rows = {VIEW_NORMALS, VIEW_REFERENCE, VIEW_ERROR}, .row_count = 3, .formats = FIGURE_PNG};
    figure_column column = {variant, .worst_x = figures->count ? (int)figures->worst_position.x : -1,
                            .worst_y = (int)figures->worst_position.y};
    opts.title = request->name;
    opts.crop = figures->over > 0;
    image *painted[VIEW_COUNT] = {0};
    for (size_t row = 0; row < opts.row_count; row++)
        column.pictures[opts.rows[row]] = painted[row] = paint(pairs, opts.rows[row]);
    figure *drawing = figure_create(&opts, 1);
    figure_set_column(drawing, 0, &column);
    for (size_t row = 0; row < opts.row_count; row++)
        image_destroy(painted[row]);
    char *stem = string_format("%s/%s/figure", request->out, request->name);
    bool ok = figure_write(drawing, stem, err);
    free(stem);
    figure_destroy(drawing);
    return ok;
}

bool pictures_write(const compare_request *request, const pairing *pairs, const stats *figures, json_t *variant,
                    json_t *result, error *err) {
    if (!write_views(request, pairs, variant, err) || !add_page_data(request, pairs, figures, variant, err))
        return false;
    if (!(request->pictures & VIEW_FIGURE_BIT))
        return true;
    json_object_set_new(result, "figure", json_format("%s/figure.png", request->name));
    return write_figure(request, pairs, figures, variant, err);
}
