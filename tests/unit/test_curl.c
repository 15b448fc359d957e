#include "support.h"

#include <stdlib.h>

#include "geometry/image/normal_texel.h"
#include "geometry/image/slope_curl.h"

static map_convention convention_of(const image *map) {
    size_t count;
    curl_square *squares = curl_sample(&(map_texels){.picture = map}, &count);
    map_convention convention = curl_judge(squares, count).convention;
    free(squares);
    return convention;
}

static void set_slopes(image *map, int x, int y, double along_x, double along_y) {
    dvec3 color = normal_texel_pack(dvec3_normalize((dvec3){-along_x, -along_y, 1}));
    uint8_t *texel = (uint8_t *)map->data + 3 * (y * map->width + x);
    texel[0] = (uint8_t)lround(255 * color.x);
    texel[1] = (uint8_t)lround(255 * color.y);
    texel[2] = (uint8_t)lround(255 * color.z);
}

/* Domes on a flat ground, in maps of any shape: height = exp(-r^2), with y up the image. */
static void scattered_domes_tell_their_convention(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < 30; round++) {
        image *map =
            image_create((int)random_between(&seed, 40, 200), (int)random_between(&seed, 40, 200), 3, IMAGE_U8);
        double pitch = random_between(&seed, 16, 60), radius = random_between(&seed, 2, pitch / 5);
        double steepness = random_between(&seed, 0.3, 2), green = round % 2 ? -1 : 1;
        for (int y = 0; y < map->height; y++) {
            for (int x = 0; x < map->width; x++) {
                double right = (fmod(x, pitch) - pitch / 2) / radius, up = (pitch / 2 - fmod(y, pitch)) / radius;
                double fall = -2 * steepness * exp(-right * right - up * up);
                set_slopes(map, x, y, fall * right, green * fall * up);
            }
        }
        assert_int_equal(convention_of(map), round % 2 ? MAP_DIRECTX : MAP_OPENGL);
        image_destroy(map);
    }
}

static void noise_never_decides(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (int round = 0; round < 200; round++) {
        image *map = image_create(1 + round / 3, 1 + round / 2, 3, IMAGE_U8);
        for (int i = 0; i < map->width * map->height; i++) {
            double along_x = random_between(&seed, -0.5, 0.5);
            set_slopes(map, i % map->width, i / map->width, along_x, random_between(&seed, -0.5, 0.5));
        }
        assert_int_equal(convention_of(map), MAP_UNDECIDED);
        image_destroy(map);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scattered_domes_tell_their_convention),
        cmocka_unit_test(noise_never_decides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
