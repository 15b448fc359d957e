#include "support.h"

#include <stdlib.h>
#include <string.h>

#include "draw/gl/cpu_visibility.h"

enum { WIDTH = 40, HEIGHT = 24, PIXELS = WIDTH * HEIGHT };
static float depths[PIXELS];
static mesh_sample seen[PIXELS];

static size_t scan(const float (*clip)[4], size_t triangles) {
    mesh *soup = mesh_create(3 * triangles, triangles);
    for (uint32_t i = 0; i < 3 * triangles; i++)
        soup->indices[i] = i;
    memset(seen, 0, sizeof seen);
    scan_meshes(&(raster_mesh){.mesh = soup, .clip = clip}, 1, &(scan_target){WIDTH, HEIGHT, depths, seen});
    mesh_destroy(soup);
    size_t covered = 0;
    for (size_t i = 0; i < PIXELS; i++)
        covered += seen[i].pixel != 0;
    return covered;
}

/* The hub is on a pixel's centre, and so are many points of the spokes. The rim is outside the picture. */
static void a_fan_covers_each_pixel_once(void **state) {
    (void)state;
    const float rim[8][2] = {{64, 0}, {64, 64}, {0, 64}, {-64, 32}, {-64, 0}, {-64, -64}, {0, -64}, {32, -64}};
    int times[PIXELS] = {0};
    for (int i = 0; i < 8; i++) {
        const float hub[2] = {0, 0}, *corners[3] = {hub, rim[(i + i % 2) % 8], rim[(i + 1 - i % 2) % 8]};
        float clip[3][4];
        for (int k = 0; k < 3; k++)
            memcpy(clip[k], (float[]){(2 * corners[k][0] + 1) / WIDTH, (2 * corners[k][1] + 1) / HEIGHT, 0, 1},
                   sizeof *clip);
        scan((const float(*)[4])clip, 1);
        for (size_t pixel = 0; pixel < PIXELS; pixel++)
            times[pixel] += seen[pixel].pixel != 0;
    }
    for (size_t pixel = 0; pixel < PIXELS; pixel++)
        assert_int_equal(times[pixel], 1);
}

static void weights_lead_back_to_the_pixel_when_a_corner_is_behind_the_eye(void **state) {
    (void)state;
    const float clip[3][4] = {{0, -1, -3, -2}, {-9, -1, 7, 8}, {9, -1, 7, 8}};
    assert_true(scan(clip, 1) > PIXELS / 4);
    for (size_t i = 0; i < PIXELS; i++) {
        if (!seen[i].pixel)
            continue;
        double at[4], first = 1.0 - seen[i].second - seen[i].third;
        for (int k = 0; k < 4; k++)
            at[k] = first * clip[0][k] + seen[i].second * clip[1][k] + seen[i].third * clip[2][k];
        size_t row = i / WIDTH;
        assert_true(fabs((at[0] / at[3] + 1) * WIDTH / 2 - (i % WIDTH + 0.5)) < 1e-3);
        assert_true(fabs((1 - at[1] / at[3]) * HEIGHT / 2 - ((double)row + 0.5)) < 1e-3);
    }
}

static void the_first_of_the_nearest_wins_and_broken_triangles_show_nothing(void **state) {
    (void)state;
    const float heights[] = {0.5f, NAN, -0.5f, -0.5f, -INFINITY, -2, 0};
    float clip[3 * COUNT_OF(heights)][4];
    for (size_t i = 0; i < COUNT_OF(clip); i++)
        memcpy(clip[i], (float[]){i % 3 == 1 ? 3 : -1, i % 3 == 2 ? 3 : -1, heights[i / 3], 1}, sizeof *clip);
    assert_int_equal(scan((const float(*)[4])clip, COUNT_OF(heights)), PIXELS);
    for (size_t i = 0; i < PIXELS; i++) {
        assert_int_equal(seen[i].triangle, 2);
        assert_true(depths[i] == 0.25f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fan_covers_each_pixel_once),
        cmocka_unit_test(weights_lead_back_to_the_pixel_when_a_corner_is_behind_the_eye),
        cmocka_unit_test(the_first_of_the_nearest_wins_and_broken_triangles_show_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
