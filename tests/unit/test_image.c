#include "support.h"

#include <png.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "geometry/image/image.h"

enum { WIDTH = 9, HEIGHT = 7 };

static unsigned pattern(int x, int y, int channel, int bits) {
    return (unsigned)(x * 7919 + y * 4513 + channel * 20011) % (1u << bits);
}

static void keep_png_bytes(png_structp png, png_bytep bytes, size_t count) {
    text_add_bytes(png_get_io_ptr(png), (const char *)bytes, count);
}

/* With a gamma that a careless reader would apply. Entry i of a palette is (i, 255 - i, 3). */
static text encode_png(int color_type, int bits, int interlace) {
    text file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, keep_png_bytes, NULL);
    png_set_IHDR(png, info, WIDTH, HEIGHT, bits, color_type, interlace, 0, 0);
    png_set_gAMA(png, info, 1.0);
    png_color palette[256];
    for (int i = 0; i < 256; i++)
        palette[i] = (png_color){(png_byte)i, (png_byte)(255 - i), 3};
    if (color_type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, palette, 1 << bits);
    png_write_info(png, info);
    png_set_packing(png);
    png_byte values[HEIGHT][WIDTH * 8], *rows[HEIGHT];
    for (int y = 0; y < HEIGHT; y++) {
        png_byte *out = rows[y] = values[y];
        for (int i = 0, channels = png_get_channels(png, info); i < WIDTH * channels; i++)
            for (int shift = bits == 16 ? 8 : 0; shift >= 0; shift -= 8)
                *out++ = (png_byte)(pattern(i / channels, y, i % channels, bits) >> shift);
    }
    png_write_image(png, rows);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return file;
}

static void check_png(int color_type, int bits, int interlace) {
    error err;
    text file = encode_png(color_type, bits, interlace);
    image *picture = image_decode(file.chars, file.length, "a.png", &err);
    assert_non_null(picture);
    double most = (1 << bits) - 1;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            bool color = color_type & PNG_COLOR_MASK_COLOR, alpha = color_type & PNG_COLOR_MASK_ALPHA;
            double green = color_type == PNG_COLOR_TYPE_PALETTE ? 1 - pattern(x, y, 0, bits) / 255.0
                                                                : pattern(x, y, color, bits) / most;
            assert_near(image_value(picture, x, y, 1), green, 1e-7);
            assert_near(image_value(picture, x, y, 3), alpha ? pattern(x, y, color ? 3 : 1, bits) / most : 1, 1e-7);
        }
    }
    image_destroy(picture);
    free(file.chars);
}

static void every_kind_of_png_keeps_its_stored_values(void **state) {
    (void)state;
    for (int interlace = 0; interlace < 2; interlace++) {
        for (int bits = 1; bits <= 16; bits *= 2) {
            check_png(PNG_COLOR_TYPE_GRAY, bits, interlace);
            if (bits <= 8)
                check_png(PNG_COLOR_TYPE_PALETTE, bits, interlace);
            if (bits < 8)
                continue;
            check_png(PNG_COLOR_TYPE_GRAY_ALPHA, bits, interlace);
            check_png(PNG_COLOR_TYPE_RGB, bits, interlace);
            check_png(PNG_COLOR_TYPE_RGB_ALPHA, bits, interlace);
        }
    }
}

static void keep_bytes(void *file, void *bytes, int count) { text_add_bytes(file, bytes, (size_t)count); }

static image *make_ramp(int channels, image_type type) {
    image *ramp = image_create(WIDTH, HEIGHT, channels, type);
    for (int i = 0; i < WIDTH * HEIGHT * channels; i++) {
        if (type == IMAGE_F32)
            ((float *)ramp->data)[i] = (float)i / 7 - 9;
        else if (type == IMAGE_U16)
            ((uint16_t *)ramp->data)[i] = (uint16_t)(i * 251);
        else
            ((uint8_t *)ramp->data)[i] = (uint8_t)i;
    }
    return ramp;
}

/* The whole file gives `want`; no prefix gives anything else. */
static void check_file(const char *bytes, size_t size, const image *want, double tolerance) {
    for (size_t length = 0; length <= size; length++) {
        error err;
        char *prefix = memcpy(malloc(length + !length), bytes, length);
        image *got = image_decode(prefix, length, "the name", &err);
        free(prefix);
        if (!got) {
            assert_true(length < size && err.kind == ERR_INPUT);
            assert_contains(error_describe(&err).text, "'the name'");
            continue;
        }
        assert_true(got->width == WIDTH && got->height == HEIGHT);
        for (int i = 0; i < WIDTH * HEIGHT * 4; i++)
            assert_near(image_value(got, i / 4 % WIDTH, i / 4 / WIDTH, i % 4),
                        image_value(want, i / 4 % WIDTH, i / 4 / WIDTH, i % 4), tolerance);
        image_destroy(got);
    }
}

static void jpeg_tga_and_bmp_load_whole_or_not_at_all(void **state) {
    (void)state;
    image *ramp = make_ramp(3, IMAGE_U8);
    text files[3] = {{0}};
    stbi_write_jpg_to_func(keep_bytes, &files[0], WIDTH, HEIGHT, 3, ramp->data, 100);
    stbi_write_tga_to_func(keep_bytes, &files[1], WIDTH, HEIGHT, 3, ramp->data);
    stbi_write_bmp_to_func(keep_bytes, &files[2], WIDTH, HEIGHT, 3, ramp->data);
    for (int i = 0; i < 3; i++) {
        check_file(files[i].chars, files[i].length, ramp, i ? 0 : 4 / 255.0);
        free(files[i].chars);
    }
    image_destroy(ramp);
}

static void a_tga_may_run_from_the_right(void **state) {
    (void)state;
    static const uint8_t grey[] = {0, 0, 3, [12] = 3, 0, 1, 0, 8, 0x30, 10, 20, 30};
    image *read = image_decode(grey, sizeof grey, "a.tga", &(error){0});
    assert_non_null(read);
    assert_memory_equal(read->data, ((uint8_t[]){30, 20, 10}), 3);
    image_destroy(read);
}

static void written_files_read_back_exactly(void **state) {
    (void)state;
    char path[] = "/tmp/norma-image-XXXXXX";
    close(mkstemp(path));
    for (image_type type = IMAGE_U8; type <= IMAGE_F32; type++) {
        error err;
        size_t size;
        image *ramp = make_ramp(4, type);
        assert_true((type == IMAGE_F32 ? image_write_exr : image_write_png)(ramp, path, &err));
        char *bytes = file_read(path, 1 << 20, (location){0}, &size, &err);
        check_file(bytes, size, ramp, 0);
        free(bytes);
        image_destroy(ramp);
    }
    unlink(path);
}

static void bad_files_are_named_with_the_reason(void **state) {
    (void)state;
    error err;
    assert_null(image_read("no/such/map.png", (location){"scene.yaml", 3, 5}, &err));
    assert_contains(error_describe(&err).text, "scene.yaml:3:5: error: ");
    assert_contains(error_describe(&err).text, "no/such/map.png");
    static const char pointer[] = "version https://git-lfs";
    assert_null(image_decode(pointer, sizeof pointer, "a.png", &err));
    assert_contains(error_describe(&err).text, "Git LFS");
    static const uint8_t huge_tga[64] = {0, 0, 2, [12] = 0xff, 0xff, 0xff, 0xff, 24};
    assert_null(image_decode(huge_tga, sizeof huge_tga, "a.tga", &err));
    assert_contains(error_describe(&err).text, "past the limit");
    text file = encode_png(PNG_COLOR_TYPE_RGB, 8, 0);
    file.chars[file.length - 30] ^= 1;
    assert_null(image_decode(file.chars, file.length, "a.png", &err));
    assert_contains(error_describe(&err).text, "'a.png' is damaged");
    free(file.chars);
}

static void sampling_is_bilinear_with_v_from_the_bottom(void **state) {
    (void)state;
    float values[] = {1, 2, 3, 4};
    const image square = {2, 2, 1, IMAGE_F32, .data = values};
    static const struct {
        image_wrap wrap;
        double u, v, want;
    } cases[] = {{WRAP_CLAMP, 0.25, 0.25, 3}, {WRAP_CLAMP, 0.5, 0.5, 2.5},   {WRAP_CLAMP, 9, 9, 2},
                 {WRAP_REPEAT, 0, 0.75, 1.5}, {WRAP_REPEAT, -0.75, 0.25, 3}, {WRAP_MIRROR, 1.25, 0.25, 4}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        double rgba[4];
        image_sample(&square, (image_wrap[]){cases[i].wrap, cases[i].wrap}, cases[i].u, cases[i].v, rgba);
        assert_near(rgba[0], cases[i].want, 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_png_keeps_its_stored_values),
        cmocka_unit_test(a_tga_may_run_from_the_right),
        cmocka_unit_test(jpeg_tga_and_bmp_load_whole_or_not_at_all),
        cmocka_unit_test(written_files_read_back_exactly),
        cmocka_unit_test(bad_files_are_named_with_the_reason),
        cmocka_unit_test(sampling_is_bilinear_with_v_from_the_bottom),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
