#include "assets/compare/compare_pictures.h"

#include "geometry/image/normal_texel.h"
#include "output/figure/color_ramp.h"
#include "output/pictures/output_files.h"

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

static image *paint(const pixel_pairs *pairs, view_kind view) {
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

/* What the page needs for the angle under the pointer. */
static viewer_angles *copy_angles(const pixel_pairs *pairs) {
    viewer_angles *angles = viewer_angles_create(pairs->want.picture->width, pairs->want.picture->height, 0);
    for (size_t i = 0; i < pairs->set.count; i++)
        angles->pixels[pairs->pixels[i]] = viewer_angle_code(pairs->set.angles[i]);
    return angles;
}

static bool write_figure(const output_files *files, const pixel_pairs *pairs, figure_column column,
                         check_result *result, error *err) {
    const figure_opts opts = {.title = result->name,
                              .rows = {VIEW_NORMALS, VIEW_REFERENCE, VIEW_ERROR},
                              .row_count = 3,
                              .crop = result->variants.items->figures.pixel->over > 0,
                              .formats = FIGURE_PNG};
    image *painted[VIEW_COUNT] = {0};
    for (size_t row = 0; row < opts.row_count; row++)
        column.pictures[opts.rows[row]] = painted[row] = paint(pairs, opts.rows[row]);
    figure *drawing = figure_create(&opts, 1);
    figure_set_column(drawing, 0, &column);
    for (size_t row = 0; row < opts.row_count; row++)
        image_destroy(painted[row]);
    bool ok = output_files_write_figure(files, drawing, opts.formats, (const size_t[]){0}, 1, result, err);
    figure_destroy(drawing);
    return ok;
}

bool compare_pictures_write(const compare_request *request, const pixel_pairs *pairs, check_result *result,
                            error *err) {
    static const view_kind views[] = {VIEW_SHADED, VIEW_ERROR, VIEW_NORMALS, VIEW_REFERENCE};
    variant_result *variant = result->variants.items;
    const stats *figures = variant->figures.pixel;
    const figure_column column = {.worst_x = figures->count ? (int)figures->worst_position.x : -1,
                                  .worst_y = (int)figures->worst_position.y,
                                  .worst_degrees = figures->max};
    if (request->pictures)
        output_files_mark(variant, &column, pairs->want.picture->width, pairs->want.picture->height);
    output_files files = {.out = request->out, .result_name = result->name};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(views); i++) {
        if (!(request->pictures & 1u << views[i]))
            continue;
        output_files_add_picture(&files, variant, views[i], paint(pairs, views[i]));
        ok = output_files_send(&files, err);
    }
    if (ok && request->pictures & 1u << VIEW_ERROR)
        output_files_add_angles(&files, variant, copy_angles(pairs));
    if (ok && request->pictures & VIEW_FIGURE_BIT)
        ok = write_figure(&files, pairs, column, result, err);
    return output_files_close(&files, ok ? err : &(error){0}) && ok;
}
