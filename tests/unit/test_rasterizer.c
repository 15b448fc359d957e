#include "support.h"

#include "geometry/mesh/rasterizer.h"

enum { WIDTH = 40, HEIGHT = 24 };

/* The pixels from (left, top) on. */
typedef struct {
    int left, top, total;
    int visits[HEIGHT][WIDTH];
    dvec3 weights[HEIGHT][WIDTH];
} visited;

static void note(void *context, int x, int y, dvec3 weights) {
    visited *seen = context;
    assert_in_range(x - seen->left, 0, WIDTH - 1);
    assert_in_range(y - seen->top, 0, HEIGHT - 1);
    seen->visits[y - seen->top][x - seen->left]++;
    seen->weights[y - seen->top][x - seen->left] = weights;
    seen->total++;
}

static void draw(visited *seen, dvec2 a, dvec2 b, dvec2 c) {
    const pixel_box within = {{seen->left, seen->left + WIDTH - 1}, {seen->top, seen->top + HEIGHT - 1}};
    assert_true(rasterize_triangle((const dvec2[]){a, b, c}, within, note, seen));
}

/* Every other grid has its corners on pixels' centres, and the triangles wind both ways. */
static void a_jittered_grid_covers_each_pixel_once_wherever_it_lies(void **state) {
    (void)state;
    enum { CELL = 10, POINTS = 7 };
    uint64_t seed = 1;
    for (int round = 0; round < 60; round++) {
        visited seen = {.left = (round % 3 - 1) * 100000000, .top = (round % 5 - 2) * 1000};
        dvec2 grid[POINTS][POINTS];
        for (int i = 0; i < POINTS * POINTS; i++) {
            int column = i % POINTS, row = i / POINTS;
            double x = seen.left + CELL * (column - 1) + random_between(&seed, -2, 2);
            double y = seen.top + CELL * (row - 1) + random_between(&seed, -2, 2);
            grid[row][column] = round % 2 ? (dvec2){x, y} : (dvec2){floor(x) + 0.5, floor(y) + 0.5};
        }
        for (int row = 1; row < POINTS; row++) {
            for (int column = 1; column < POINTS; column++) {
                draw(&seen, grid[row - 1][column - 1], grid[row - 1][column], grid[row][column]);
                draw(&seen, grid[row - 1][column - 1], grid[row][column - 1], grid[row][column]);
            }
        }
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            assert_int_equal(seen.visits[i / WIDTH][i % WIDTH], 1);
    }
}

static void a_centre_on_an_edge_goes_to_the_side_of_greater_x_or_y(void **state) {
    (void)state;
    visited seen = {0};
    draw(&seen, (dvec2){1.5, 1.5}, (dvec2){5.5, 1.5}, (dvec2){1.5, 5.5});
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            assert_int_equal(seen.visits[y][x], x >= 1 && y >= 1 && x + y < 6);
}

/* Snapping moves an edge by under 2^-14 of a pixel, so only a centre that close may go either way. */
static void a_triangle_has_the_centres_inside_it_and_their_weights(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 200; round++) {
        dvec2 p[3];
        for (int k = 0; k < 3; k++) {
            p[k].x = random_between(&seed, -20, WIDTH + 20);
            p[k].y = random_between(&seed, -20, HEIGHT + 20);
        }
        visited seen = {0};
        draw(&seen, p[0], p[1], p[2]);
        assert_true(seen.total <= rasterize_cost(p, pixel_box_of_size(WIDTH, HEIGHT)));
        double side = copysign(1, (p[1].x - p[0].x) * (p[2].y - p[0].y) - (p[1].y - p[0].y) * (p[2].x - p[0].x));
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            int x = i % WIDTH, y = i / WIDTH;
            double inside = INFINITY;
            for (int k = 0; k < 3; k++) {
                dvec2 from = p[k], way = {p[(k + 1) % 3].x - from.x, p[(k + 1) % 3].y - from.y};
                inside = fmin(inside,
                              side * (way.x * (y + 0.5 - from.y) - way.y * (x + 0.5 - from.x)) / hypot(way.x, way.y));
            }
            if (fabs(inside) > 0x1p-14)
                assert_int_equal(seen.visits[y][x], inside > 0);
            if (seen.visits[y][x]) {
                assert_near(dvec3_dot(seen.weights[y][x], (dvec3){p[0].x, p[1].x, p[2].x}), x + 0.5, 1e-9);
                assert_near(dvec3_dot(seen.weights[y][x], (dvec3){p[0].y, p[1].y, p[2].y}), y + 0.5, 1e-9);
            }
        }
    }
}

static void broken_and_distant_triangles_have_no_pixels(void **state) {
    (void)state;
    visited seen = {0};
    draw(&seen, (dvec2){0.5, 0.5}, (dvec2){4.5, 4.5}, (dvec2){9.5, 9.5});
    draw(&seen, (dvec2){0, 0}, (dvec2){NAN, 0}, (dvec2){0, 9});
    draw(&seen, (dvec2){0, 0}, (dvec2){INFINITY, 0}, (dvec2){0, 9});
    draw(&seen, (dvec2){1e12, 0}, (dvec2){1e12 + 9, 0}, (dvec2){1e12, 9});
    assert_int_equal(seen.total, 0);
}

static void the_longest_triangle_is_drawn_and_a_longer_one_refused(void **state) {
    (void)state;
    const double far = RASTERIZER_LONGEST_SIDE;
    visited seen = {.left = (int)far - WIDTH, .top = (int)far - HEIGHT};
    draw(&seen, (dvec2){0.75, far + 0.75}, (dvec2){far + 0.75, 0.75}, (dvec2){far + 0.75, far + 0.75});
    assert_int_equal(seen.total, WIDTH * HEIGHT);
    assert_false(rasterize_triangle((const dvec2[]){{0, 0}, {far + 1, 0}, {0, 9}}, PIXEL_BOX_UNBOUNDED, note, &seen));
    assert_int_equal(seen.total, WIDTH * HEIGHT);
}

static void bounds_reach_the_margin_with_weights_that_say_outside(void **state) {
    (void)state;
    visited seen = {0};
    rasterize_bounds((const dvec2[]){{0.25, 5.25}, {3.25, 5.25}, {0.25, 8.25}}, 1, pixel_box_of_size(WIDTH, HEIGHT),
                     note, &seen);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            assert_int_equal(seen.visits[y][x], x <= 4 && y >= 4 && y <= 9);
    assert_near(dvec3_distance(seen.weights[4][0], (dvec3){14.0 / 12, 1.0 / 12, -3.0 / 12}), 0, 1e-12);
}

/* A floor that starts behind the eye. Its z is beyond both planes of depth, which must not clip it. */
static void projected_weights_lead_back_to_the_pixel(void **state) {
    (void)state;
    const float a[4] = {0, -1, -30, -2}, b[4] = {-90, -1, 70, 8}, c[4] = {90, -1, 70, 8};
    visited seen = {0};
    rasterize_projected((const float *const[]){a, b, c}, WIDTH, HEIGHT, note, &seen);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            if (y == 10) /* its centres lie on the far edge */
                continue;
            assert_int_equal(seen.visits[y][x], y < 10);
            if (!seen.visits[y][x])
                continue;
            dvec3 at =
                dmat3_apply((dmat3){{a[0], a[1], a[3]}, {b[0], b[1], b[3]}, {c[0], c[1], c[3]}}, seen.weights[y][x]);
            assert_near((at.x / at.z + 1) * WIDTH / 2, x + 0.5, 1e-3); /* clipping rounds 90 in fp32 */
            assert_near((at.y / at.z + 1) * HEIGHT / 2, y + 0.5, 1e-3);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jittered_grid_covers_each_pixel_once_wherever_it_lies),
        cmocka_unit_test(a_centre_on_an_edge_goes_to_the_side_of_greater_x_or_y),
        cmocka_unit_test(a_triangle_has_the_centres_inside_it_and_their_weights),
        cmocka_unit_test(broken_and_distant_triangles_have_no_pixels),
        cmocka_unit_test(the_longest_triangle_is_drawn_and_a_longer_one_refused),
        cmocka_unit_test(bounds_reach_the_margin_with_weights_that_say_outside),
        cmocka_unit_test(projected_weights_lead_back_to_the_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
