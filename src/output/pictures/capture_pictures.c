#include "output/pictures/capture_pictures.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/maps/map_pixels.h"
#include "output/figure/overlay.h"
#include "output/pictures/output_files.h"
#include "output/pictures/worst_point.h"

static layer paint_errors(const capture_pictures_request *request, const analysis *done) {
    const measured_draw *own = done->measured.draws;
    const mesh *geometry = own->opts.draw->base->mesh;
    layer_mesh errors = {.clip = (const vec4_array *)done->run.frame->draws->clip,
                         .indices = geometry->indices,
                         .triangle_count = geometry->triangle_count,
                         .angles = own->misread_map ? NULL : measured_draw_judgement(own)->set.angles,
                         .faceted = own->judged_at_pixels};
    memcpy(errors.viewport, request->viewport, sizeof errors.viewport);
    layer painted = layer_create(request->screen->width, request->screen->height);
    if (own->misread_map)
        painted.seen = NEW(mesh_sample, (size_t)painted.width * (size_t)painted.height);
    layer_paint(&painted, &errors, -INFINITY);
    return painted;
}

/* Gives the layer its angles. Returns the screen with each of those pixels changed as mending the map would change
 * the shader's colour there. */
static image *paint_misread_map(const measured_draw *own, layer *painted, const image *screen) {
    const size_t pixels = (size_t)painted->width * (size_t)painted->height;
    seen_points points = {.geometry = own->opts.draw->base->mesh, .seen = painted->seen};
    for (size_t i = 0; i < pixels; i++)
        if (!isinf(painted->depths[i]))
            painted->seen[points.count++] = painted->seen[i];
    const map_pixels found = {.angles = NEW(float, points.count),
                              .brightening = memory_new(points.count, sizeof *found.brightening)};
    map_pixels_evaluate(own->misread_map, &points, found);
    image *mended = image_create(screen->width, screen->height, 4, IMAGE_U8);
    memcpy(mended->data, screen->data, 4 * pixels);
    for (size_t i = 0; i < points.count; i++) {
        uint8_t *colour = (uint8_t *)mended->data + 4 * (size_t)points.seen[i].pixel;
        painted->angles[points.seen[i].pixel] = found.angles[i];
        for (size_t k = 0; k < 3; k++)
            if (isfinite(found.brightening[i][k]))
                colour[k] = (uint8_t)fminf((float)colour[k] * found.brightening[i][k] + 0.5f, 255);
    }
    free(found.angles);
    free(found.brightening);
    return mended;
}

static void add_page_data(output_files *files, variant_result *variant, const judged_scene *meshes,
                          const layer *painted) {
    judged_vertices vertices;
    viewer_surface *copy = judged_copy_surface(meshes, &vertices);
    viewer_angles *angles = judged_copy_angles(meshes, &vertices, painted->width, painted->height);
    for (size_t i = 0; i < (size_t)painted->width * (size_t)painted->height; i++)
        angles->pixels[i] = isinf(painted->depths[i]) ? VIEWER_NOTHING : viewer_angle_code(painted->angles[i]);
    output_files_add_angles(files, variant, angles);
    output_files_add_surface(files, variant, copy);
    free(vertices.merged);
}

static double greatest_angle(const layer *painted) {
    float greatest = 0;
    for (size_t i = 0; i < (size_t)painted->width * (size_t)painted->height; i++)
        greatest = fmaxf(greatest, painted->angles[i]);
    return greatest;
}

static bool write_figure(const output_files *files, figure_column column, const judged_scene *meshes,
                         const layer *painted, check_result *result, error *err) {
    const figure_opts opts = {.title = result->name,
                              .rows = {VIEW_SHADED, VIEW_ERROR, VIEW_MENDED},
                              .row_count = column.pictures[VIEW_MENDED] ? 3 : 2,
                              .formats = FIGURE_PNG};
    figure *drawing = figure_create(&opts, 1);
    image *turned = NULL;
    if (figure_needs_worst_view(drawing, &column, greatest_angle(painted)))
        turned = judged_turn_to_worst(meshes, result->variants.items);
    column.worst_view = turned;
    figure_set_column(drawing, 0, &column);
    bool ok = output_files_write_figure(files, drawing, opts.formats, (const size_t[]){0}, 1, result, err);
    figure_destroy(drawing);
    image_destroy(turned);
    return ok;
}

bool capture_pictures_write(const capture_pictures_request *request, const analysis *done, check_result *result,
                            error *err) {
    variant_result *variant = result->variants.items;
    image *screen = request->screen;
    /* A window's alpha means nothing, and a canvas's is already multiplied in. */
    for (size_t i = 0; i < (size_t)screen->width * (size_t)screen->height; i++)
        ((uint8_t *)screen->data)[4 * i + 3] = 255;
    arena pool = {0};
    layer painted = paint_errors(request, done);
    const judged_scene meshes = judged_meshes_of(done, &pool);
    image *mended = painted.seen ? paint_misread_map(done->measured.draws, &painted, screen) : NULL;
    image *drawn[VIEW_COUNT] = {
        [VIEW_SHADED] = screen, [VIEW_ERROR] = overlay_paint(screen, &painted), [VIEW_MENDED] = mended};
    figure_column column = worst_point_in_layer(done, variant, &meshes, request->viewport, &painted);
    for (view_kind view = 0; view < VIEW_COUNT; view++)
        column.pictures[view] = drawn[view];
    output_files_mark(variant, &column, screen->width, screen->height);

    output_files files = {.out = request->out, .result_name = result->name};
    bool ok = !(request->pictures & VIEW_FIGURE_BIT) || write_figure(&files, column, &meshes, &painted, result, err);
    for (view_kind view = 0; view < VIEW_COUNT; view++) {
        if (drawn[view] && request->pictures & 1u << view)
            output_files_add_picture(&files, variant, view, drawn[view]);
        else
            image_destroy(drawn[view]);
    }
    if (request->pictures & 1u << VIEW_ERROR)
        add_page_data(&files, variant, &meshes, &painted);
    ok = output_files_close(&files, ok ? err : &(error){0}) && ok;
    layer_free(&painted);
    arena_free(&pool);
    return ok;
}
