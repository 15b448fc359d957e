/* The data that the page reads. tests/e2e/test_page.py reads it back in a browser. */
#include "support.h"

#include <stdlib.h>

#include "base/memory.h"
#include "output/figure/number_packing.h"
#include "output/figure/simplify_surface.h"

static void numbers_pack_as_the_header_says(void **state) {
    (void)state;
    text out = {0};
    pack_numbers(&out, (const int32_t[]){1, 0, 16, 32, 48, 64, 64}, 7, 1);
    assert_string_equal(out.chars, "{count:7,stride:1,digits:\"DChBADB\"}");
    free(out.chars);
}

static void a_code_is_never_above_its_angle_nor_far_below(void **state) {
    (void)state;
    for (int step = 0; step < 1400; step++) {
        float degrees = 0.0001f * powf(1.01f, (float)step);
        int steps = viewer_angle_code(degrees) - VIEWER_LEAST;
        double decoded = ldexp(1 + steps % 256 / 256.0, steps / 256 - 14);
        assert_true(decoded <= degrees && decoded > 0.996 * degrees);
    }
    assert_int_equal(viewer_angle_code(0), VIEWER_LEAST);
    assert_int_equal(viewer_angle_code(NAN), VIEWER_EXCLUDED);
}

static void a_large_surface_is_simplified_and_stays_where_it_was(void **state) {
    (void)state;
    enum { SIDE = 512, COUNT = SIDE * SIDE, SPACING = 2 * VIEWER_REACH / SIDE };
    viewer_surface *grid = viewer_surface_create(COUNT, COUNT);
    for (int32_t i = 0; i < COUNT; i++) {
        grid->positions[i][0] = i % SIDE * SPACING - VIEWER_REACH;
        grid->positions[i][1] = i / SIDE * SPACING - VIEWER_REACH;
        if (i % SIDE && i >= SIDE)
            memcpy(grid->triangles[grid->triangle_count++], (int32_t[]){i, i - 1, i - SIDE}, sizeof *grid->triangles);
    }
    int32_t *merged = simplify_surface(grid);
    assert_in_range(grid->vertex_count, SIMPLIFY_MOST_VERTICES / 3, SIMPLIFY_MOST_VERTICES);
    assert_in_range(grid->triangle_count, grid->vertex_count * 9 / 10, grid->vertex_count);
    for (int32_t i = 0; i < COUNT; i++)
        assert_true(abs(grid->positions[merged[i]][1] - (i / SIDE * SPACING - VIEWER_REACH)) <= 2 * SPACING);
    free(merged);
    viewer_surface_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_pack_as_the_header_says),
        cmocka_unit_test(a_code_is_never_above_its_angle_nor_far_below),
        cmocka_unit_test(a_large_surface_is_simplified_and_stays_where_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
