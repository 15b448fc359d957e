#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "output/figure/axis.h"
#include "output/figure/color_ramp.h"
#include "output/figure/error_scale.h"
#include "output/figure/figure.h"
#include "output/figure/readout.h"
#include "output/figure/sweep_plot.h"
#include "output/figure/tile.h"
#include "output/figure/viewer_data.h"

static char folder[] = "/tmp/norma-figure-XXXXXX";

static int enter_folder(void **state) {
    (void)state;
    return !mkdtemp(folder) || chdir(folder);
}

static int remove_folder(void **state) {
    (void)state;
    static const char *const files[] = {"figure.png", "figure.svg", "figure.pdf", "sweep.png"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        unlink(files[i]);
    return rmdir(folder);
}

static uint8_t *pixel_at(const image *picture, int x, int y) {
    return (uint8_t *)picture->data + (ptrdiff_t)(y * picture->width + x) * picture->channels;
}

static image *filled(int width, int height, const uint8_t rgba[4]) {
    image *picture = image_create(width, height, 4, IMAGE_U8);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            memcpy(pixel_at(picture, x, y), rgba, 4);
    return picture;
}

static size_t count_color(const image *picture, const uint8_t *rgb) {
    size_t count = 0;
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            count += memcmp(pixel_at(picture, x, y), rgb, 3) == 0;
    return count;
}

static image *read_back(const char *path) {
    error err;
    image *picture = image_read(path, (location){0}, &err);
    if (!picture)
        fail_msg("%s", error_describe(&err).text);
    return picture;
}

static const uint8_t green[4] = {10, 200, 30, 255};
static const figure_opts two_rows = {
    .title = "Title", .rows = {VIEW_SHADED, VIEW_ERROR}, .row_count = 2, .formats = FIGURE_PNG};
static const char judged[] = "{\"name\": \"a\", \"status\": \"pass\", \"tolerance\": 1, \"vertex\": {\"mean\": 2, "
                             "\"p99\": 3, \"max\": 4}, \"causes\": [{\"id\": \"stale\"}]}";

/* Every column shows the same plain green picture in every row. */
static image *draw_figure(figure_opts opts, size_t columns, int width, int height, const char *variant_json) {
    json_t *variant = json_loads(variant_json, 0, NULL);
    assert_non_null(variant);
    image *picture = filled(width, height, green);
    figure *drawing = figure_create(&opts, columns);
    for (size_t i = columns; i-- > 0;) {
        figure_set_column(drawing, i, &(figure_column){{picture, picture, picture}, .worst_x = width - 1});
        figure_set_caption(drawing, i, json_incref(variant));
    }
    image_destroy(picture);
    json_decref(variant);
    error err;
    if (!figure_write(drawing, "figure", &err))
        fail_msg("%s", error_describe(&err).text);
    figure_destroy(drawing);
    return read_back("figure.png");
}

static void ramp_brightens_with_the_angle_and_is_never_grey(void **state) {
    (void)state;
    double last = 0;
    for (int i = 0; i <= 60; i++) {
        uint8_t color[4];
        ramp_color((float)(RAMP_LEAST_DEGREES * pow(RAMP_MOST_DEGREES / RAMP_LEAST_DEGREES, i / 60.0)), color);
        double luminance = 0.2126 * pow(color[0], 2.2) + 0.7152 * pow(color[1], 2.2) + 0.0722 * pow(color[2], 2.2);
        assert_true(luminance > last);
        assert_false(color[0] == color[1] && color[1] == color[2]);
        last = luminance;
    }
}

static void ramp_clamps_and_greys_out_nan(void **state) {
    (void)state;
    const float pairs[][2] = {{0, 0.001f}, {-1, 0.001f}, {1e-30f, 0.001f}, {INFINITY, 180}, {1e9f, 180}};
    uint8_t got[4], want[4];
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        ramp_color(pairs[i][0], got);
        ramp_color(pairs[i][1], want);
        assert_memory_equal(got, want, 4);
    }
    ramp_color(NAN, got);
    assert_true(got[0] == got[1] && got[1] == got[2] && got[3] == 255);
}

static void shrinking_keeps_one_bad_pixel(void **state) {
    (void)state;
    for (int power = -2; power < 2; power++) {
        uint8_t low[4], high[4];
        ramp_color(powf(10, (float)power), low);
        ramp_color(powf(10, (float)power + 0.3f), high);
        image *picture = filled(9, 9, low);
        memcpy(pixel_at(picture, 8, 5), high, 4);
        image *small = tile_shrink(picture, 4, true);
        assert_int_equal(small->width, 3);
        assert_memory_equal(pixel_at(small, 2, 1), high, 4);
        assert_int_equal(count_color(small, low), 8);
        image_destroy(small);
        image_destroy(picture);
    }
}

static void a_fitted_scale_holds_the_greatest_angle_and_wastes_little(void **state) {
    (void)state;
    const error_scale linear = {.is_linear = true, .is_fitted = true, .most = 180};
    for (int step = 0; step <= 120; step++) {
        const double greatest = 180 * pow(0.93, step);
        const error_scale fitted = error_scale_fit(linear, greatest);
        assert_true(fitted.most >= greatest && fitted.most <= 180);
        assert_true(error_scale_position(fitted, greatest) > 0.8);
    }
    /* Rounding in exact normals is not stretched over the colours. */
    assert_true(error_scale_position(error_scale_fit(linear, 5e-5), 5e-5) < 0.01);
    assert_near(error_scale_fit(ERROR_SCALE_STANDARD, 3).most, 180, 0);
    assert_near(error_scale_position((error_scale){.least = 0.1, .most = 10}, 1), 0.5, 1e-12);
}

static void shrunk_angles_keep_the_worst_and_take_the_colours_of_their_scale(void **state) {
    (void)state;
    image *angles = angle_image_create(6, 1);
    memcpy(angles->data, (int32_t[]){viewer_angle_code(1), viewer_angle_code(32), VIEWER_EXCLUDED}, sizeof(int32_t[3]));
    image *small = tile_shrink(angles, 2, true);
    assert_near(angle_image_greatest(small), 32, 0);
    image *painted = angle_image_paint(small, (error_scale){.is_linear = true, .most = 32});
    uint8_t want[3][4] = {0};
    ramp_color(180, want[0]);
    ramp_color(NAN, want[1]);
    assert_memory_equal(painted->data, want, sizeof want);
    image_destroy(painted);
    image_destroy(small);
    image_destroy(angles);
}

static void shrinking_does_not_darken_edges(void **state) {
    (void)state;
    image *picture = image_create(2, 2, 4, IMAGE_U8);
    memcpy(pixel_at(picture, 1, 1), green, 4);
    image *small = tile_shrink(picture, 2, false);
    assert_memory_equal(small->data, ((uint8_t[]){10, 200, 30, 64}), 4);
    tile_box bounds = tile_bounds(picture);
    assert_memory_equal(&bounds, (&(tile_box){1, 1, 1, 1}), sizeof bounds);
    image_destroy(small);
    image_destroy(picture);
}

static void numbers_read_well(void **state) {
    (void)state;
    assert_string_equal(readout_degrees(14.935).chars, "14.9°");
    assert_string_equal(readout_degrees(0.08243).chars, "0.0824°");
    assert_string_equal(readout_degrees(9.9996).chars, "10.0°");
    assert_string_equal(readout_degrees(180).chars, "180°");
    assert_string_equal(readout_degrees(3e-6).chars, "<0.0001°");
    assert_string_equal(readout_degrees(NAN).chars, "–");
    assert_string_equal(axis_label(1e-7, 3).chars, "10⁻⁷");
    assert_string_equal(axis_label(3.1623e-4, 2).chars, "3.2×10⁻⁴");
    assert_string_equal(axis_label(-0.25, 8).chars, "−0.25");
    assert_string_equal(axis_label(1e10, 8).chars, "10¹⁰");
    assert_string_equal(axis_label(0.1 + 0.2, 8).chars, "0.3");
}

static void figures_are_those_of_the_level_judged(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{\"vertex\": {}, \"objects\": [{\"judged_at\": \"vertex\"}]}", "vertex"},
        {"{\"vertex\": {}, \"objects\": [{\"judged_at\": \"vertex\"}, {\"judged_at\": \"pixel\"}]}", "pixel"},
        {"{\"pixel\": {}}", "pixel"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *variant = json_loads(cases[i][0], 0, NULL);
        assert_string_equal(readout_level(variant), cases[i][1]);
        json_decref(variant);
    }
}

static void axes_hold_their_range(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (int i = 0; i < 2000; i++) {
        bool log = i % 2;
        double low = pow(10, random_between(&seed, -12, 12)) * (log || i % 4 ? 1 : -1);
        double high = i % 5 ? low + fabs(low) * pow(10, random_between(&seed, -5, 9)) : low;
        axis along = axis_fit(low, high, log, 100, 200);
        assert_in_range(along.tick_count, 2, 12);
        assert_near(axis_place(&along, low), 150, 50.001);
        assert_near(axis_place(&along, high), 150, 50.001);
    }
}

static void text_wraps_within_its_lines(void **state) {
    (void)state;
    error err;
    assert_true(canvas_load_font(&err));
    canvas_style style = {.size = 10, .lines = 3};
    style.width = canvas_text_width("été été", style) + 1;
    assert_int_equal(canvas_text(NULL, "", 0, 0, style), 0);
    assert_int_equal(canvas_text(NULL, "été été", 0, 0, style), 1);
    assert_int_equal(canvas_text(NULL, "été été été", 0, 0, style), 2);
    assert_int_equal(canvas_text(NULL, "éééééééééééééééééééééééééééééééééééééé", 0, 0, style), 3);
    assert_near(canvas_text_width("é", style), canvas_text_width("e", style), 1e-9);
    assert_true(canvas_text_width("AV", style) < canvas_text_width("A", style) + canvas_text_width("V", style));
    style.width = canvas_text_width("wrong-space", style) + 1;
    assert_int_equal(canvas_text(NULL, "a wrong-space b", 0, 0, style), 3);
    style.width = 0.001;
    assert_int_equal(canvas_text(NULL, "\x80\x80\xff \xf0\x9f\xa6\x81\n", 0, 0, style), 3);
}

static void pictures_are_copied_pixel_for_pixel(void **state) {
    (void)state;
    for (size_t columns = 1; columns <= 7; columns += 2) {
        image *drawn = draw_figure(two_rows, columns, 401, 333, judged);
        assert_int_equal(count_color(drawn, green), columns * 2 * 401 * 333);
        image_destroy(drawn);
    }
}

static void any_shape_of_picture_gives_a_page(void **state) {
    (void)state;
    static const int cases[][3] = {{1, 1, 1}, {2, 4000, 3}, {3, 2, 4000}, {1, 2300, 2300}, {12, 64, 48}};
    figure_opts opts = two_rows;
    opts.crop = true;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        image *drawn = draw_figure(opts, (size_t)cases[i][0], cases[i][1], cases[i][2], judged);
        assert_in_range(drawn->width, 500, 4000);
        assert_in_range(drawn->height, 300, 4000);
        assert_true(count_color(drawn, green) > 10000);
        image_destroy(drawn);
    }
}

static void a_cause_is_red_and_only_a_judged_pass_is_green(void **state) {
    (void)state;
    const uint8_t bad[] = {0xc4, 0x30, 0x2b}, good[] = {0x1a, 0x7f, 0x4b};
    static const struct {
        const char *variant;
        bool bad, good;
    } cases[] = {{judged, true, false},
                 {"{\"name\": \"a\", \"status\": \"pass\", \"pixel\": {\"mean\": 0}}", false, true},
                 {"{\"status\": \"pass\", \"vertex\": {\"mean\": 0}, \"shadow\": {\"differs\": 0.1}}", true, false},
                 {"{\"status\": \"pass\", \"vertex\": {\"mean\": 0}, \"shadow\": {\"differs\": 0}}", false, true},
                 {"{\"name\": \"a\", \"status\": \"fail\", \"pixel\": {\"mean\": null}}", true, false},
                 {"{\"name\": \"a\", \"status\": \"inconclusive\", \"pixel\": {\"count\": 0}}", false, false},
                 {"{\"name\": \"a\", \"status\": \"pass\"}", false, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        image *drawn = draw_figure(two_rows, 1, 500, 100, cases[i].variant);
        assert_int_equal(count_color(drawn, bad) > 0, cases[i].bad);
        assert_int_equal(count_color(drawn, good) > 0, cases[i].good);
        image_destroy(drawn);
    }
}

static void backgrounds_and_formats_are_as_asked(void **state) {
    (void)state;
    figure_opts opts = two_rows;
    opts.formats = FIGURE_PNG | FIGURE_SVG | FIGURE_PDF;
    for (opts.background = FIGURE_LIGHT; opts.background <= FIGURE_TRANSPARENT; opts.background++) {
        image *drawn = draw_figure(opts, 2, 40, 30, judged);
        assert_int_equal(image_value(drawn, 0, 0, 0) > 0.5, opts.background == FIGURE_LIGHT);
        assert_near(image_value(drawn, 0, 0, 3), opts.background != FIGURE_TRANSPARENT, 0);
        image_destroy(drawn);
    }
    error err;
    size_t size;
    char *svg = file_read("figure.svg", 1 << 24, (location){0}, NULL, &err);
    char *pdf = file_read("figure.pdf", 1 << 24, (location){0}, &size, &err);
    assert_contains(svg, "</svg>");
    assert_true(string_starts_with(pdf, "%PDF-"));
    assert_null(memmem(pdf, size, "CreationDate", strlen("CreationDate")));
    free(svg);
    free(pdf);
}

/* The pixels in the first variant's colour, left of the legend. */
static size_t plotted_pixels(const char *values[], size_t count, bool log_axis) {
    json_t *results = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *at = json_loads(values[i], JSON_DECODE_ANY, NULL);
        json_array_append_new(results, i == 3 ? json_pack("{so}", "at", at) /* an error, with no variants */
                                              : json_pack("{so s[{ss s{sf sf}}]}", "at", at, "variants", "name", "a",
                                                          "pixel", "mean", 45.0 * (double)i, "max", 45.0 * (double)i));
    }
    error err;
    json_t *report = json_pack("{so s{ss sb}}", "results", results, "sweep", "label", "step", "log", log_axis);
    assert_true(sweep_plot_write(report, &(figure_spec){.formats = FIGURE_PNG}, "sweep", &err));
    json_decref(report);
    image *drawn = read_back("sweep.png");
    size_t found = 0;
    for (int y = 0; y < drawn->height; y++)
        for (int x = 0; x < drawn->width * 3 / 4; x++)
            found += memcmp(pixel_at(drawn, x, y), (uint8_t[]){0x00, 0x72, 0xb2}, 3) == 0;
    image_destroy(drawn);
    return found;
}

static void sweeps_plot_any_values(void **state) {
    (void)state;
    assert_true(plotted_pixels((const char *[]){"1e-7", "1", "1e-3", "2", "3"}, 5, true) > 1000);
    assert_true(plotted_pixels((const char *[]){"-1", "0", "1"}, 3, true) > 1000);
    assert_true(plotted_pixels((const char *[]){"\"area\"", "[1, 2]", "true"}, 3, false) > 1000);
    assert_in_range(plotted_pixels((const char *[]){"5"}, 1, false), 20, 1000);
    assert_int_equal(plotted_pixels(NULL, 0, true), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ramp_brightens_with_the_angle_and_is_never_grey),
        cmocka_unit_test(ramp_clamps_and_greys_out_nan),
        cmocka_unit_test(shrinking_keeps_one_bad_pixel),
        cmocka_unit_test(a_fitted_scale_holds_the_greatest_angle_and_wastes_little),
        cmocka_unit_test(shrunk_angles_keep_the_worst_and_take_the_colours_of_their_scale),
        cmocka_unit_test(shrinking_does_not_darken_edges),
        cmocka_unit_test(numbers_read_well),
        cmocka_unit_test(figures_are_those_of_the_level_judged),
        cmocka_unit_test(axes_hold_their_range),
        cmocka_unit_test(text_wraps_within_its_lines),
        cmocka_unit_test(pictures_are_copied_pixel_for_pixel),
        cmocka_unit_test(any_shape_of_picture_gives_a_page),
        cmocka_unit_test(a_cause_is_red_and_only_a_judged_pass_is_green),
        cmocka_unit_test(backgrounds_and_formats_are_as_asked),
        cmocka_unit_test(sweeps_plot_any_values),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
