/* Images written back in their own format, and the choice of an EXR's layer. */
#include "support.h"

#include <stdlib.h>
#include <tiffio.h>
#include <unistd.h>
#include <webp/encode.h>

#include "base/file.h"
#include "base/memory.h"
#include "geometry/image/codec.h"
#include "geometry/image/exr_layer.h"

enum { WIDTH = 21, HEIGHT = 18 };

static image *make_ramp(int channels, image_type type, int start) {
    image *ramp = image_create(WIDTH, HEIGHT, channels, type);
    for (int i = 0; i < WIDTH * HEIGHT * channels; i++) {
        int level = start + i % channels * 20 + i / channels % WIDTH + 3 * (i / channels / WIDTH);
        if (type == IMAGE_F32)
            ((float *)ramp->data)[i] = (float)level / 64 - 1;
        else if (type == IMAGE_U16)
            ((uint16_t *)ramp->data)[i] = (uint16_t)(level * 251);
        else
            ((uint8_t *)ramp->data)[i] = (uint8_t)level;
    }
    return ramp;
}

static void assert_holds(const void *bytes, size_t size, const image *want, double tolerance) {
    error err;
    image *got = image_decode(bytes, size, "it", &err);
    assert_non_null(got);
    assert_true(got->width == WIDTH && got->height == HEIGHT && got->channels == want->channels &&
                got->type == want->type);
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++)
        assert_near(image_stored(got, i / 4 % WIDTH, i / 4 / WIDTH, i % 4),
                    image_stored(want, i / 4 % WIDTH, i / 4 / WIDTH, i % 4), tolerance);
    image_destroy(got);
}

/* `file` holds the ramp that starts at 0, and is freed. `kept` is metadata in it, or "". */
static void assert_rewritten(text file, int channels, image_type type, double tolerance, const char *kept) {
    image *before = make_ramp(channels, type, 0), *after = make_ramp(channels, type, 50);
    assert_holds(file.chars, file.length, before, tolerance);
    error err;
    size_t size;
    char *bytes = image_encode_like(after, file.chars, file.length, "it", &size, &err);
    assert_non_null(bytes);
    assert_memory_equal(bytes, file.chars, 2);
    assert_non_null(memmem(bytes, size, kept, strlen(kept)));
    assert_holds(bytes, size, after, tolerance);
    free(bytes);
    free(file.chars);
    image_destroy(before);
    image_destroy(after);
}

typedef bool encoder(const image *, encoded_image, text *, codec_fault *);

static text encode_ramp(encoder *encode, int channels, image_type type, const char *like, size_t like_size) {
    image *ramp = make_ramp(channels, type, 0);
    text file = {0};
    assert_true(encode(ramp, (encoded_image){(const uint8_t *)like, like_size}, &file, &(codec_fault){0}));
    image_destroy(ramp);
    return file;
}

static void files_keep_their_format_depth_and_metadata(void **state) {
    (void)state;
    static const char png[] = "12345678\0\0\0\x0ftEXtAuthor\0somebody1234", jpeg[] = "\xff\xd8\xff\xfe\0\x0asomebody";
    for (int channels = 1; channels <= 4; channels++) {
        for (image_type type = IMAGE_U8; type <= IMAGE_U16; type++)
            assert_rewritten(encode_ramp(codec_encode_png, channels, type, png, sizeof png), channels, type, 0,
                             "somebody");
        assert_rewritten(encode_ramp(codec_encode_exr, channels, IMAGE_F32, NULL, 0), channels, IMAGE_F32, 0, "");
    }
    assert_rewritten(encode_ramp(codec_encode_jpeg, 3, IMAGE_U8, jpeg, sizeof jpeg), 3, IMAGE_U8, 3, "somebody");
    for (int channels = 3; channels <= 4; channels++) {
        assert_rewritten(encode_ramp(codec_encode_tga, channels, IMAGE_U8, NULL, 0), channels, IMAGE_U8, 0, "");
        assert_rewritten(encode_ramp(codec_encode_bmp, channels, IMAGE_U8, NULL, 0), channels, IMAGE_U8, 0, "");
        image *ramp = make_ramp(channels, IMAGE_U8, 0);
        uint8_t *webp;
        size_t size = (channels == 3 ? WebPEncodeLosslessRGB : WebPEncodeLosslessRGBA)(ramp->data, WIDTH, HEIGHT,
                                                                                       WIDTH * channels, &webp);
        text file = {0};
        text_add_bytes(&file, (const char *)webp, size);
        assert_rewritten(file, channels, IMAGE_U8, 0, "");
        WebPFree(webp);
        image_destroy(ramp);
    }
}

/* Big-endian, from the bottom up, and in tiles of one plane each. */
static text awkward_tiff(const image *ramp) {
    enum { TILE = 16 };
    char path[] = "/tmp/norma-tiff-XXXXXX";
    close(mkstemp(path));
    uint32_t bytes = (uint32_t)image_value_bytes(ramp->type);
    TIFF *tiff = TIFFOpen(path, "wb");
    const uint32_t tags[][2] = {{TIFFTAG_IMAGEWIDTH, WIDTH},
                                {TIFFTAG_IMAGELENGTH, HEIGHT},
                                {TIFFTAG_SAMPLESPERPIXEL, 3},
                                {TIFFTAG_BITSPERSAMPLE, 8 * bytes},
                                {TIFFTAG_SAMPLEFORMAT, bytes == 4 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT},
                                {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
                                {TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE},
                                {TIFFTAG_TILEWIDTH, TILE},
                                {TIFFTAG_TILELENGTH, TILE},
                                {TIFFTAG_ORIENTATION, ORIENTATION_BOTLEFT},
                                {TIFFTAG_COMPRESSION, COMPRESSION_LZW}};
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        TIFFSetField(tiff, tags[i][0], tags[i][1]);
    TIFFSetField(tiff, TIFFTAG_ARTIST, "somebody");
    for (uint32_t block = 0; block < 3 * 4; block++) {
        uint32_t plane = block / 4, left = block % 2 * TILE, top = block / 2 % 2 * TILE;
        _Alignas(float) char tile[TILE * TILE * 4] = "";
        for (uint32_t y = top; y < top + TILE && y < HEIGHT; y++)
            for (uint32_t x = left; x < left + TILE && x < WIDTH; x++)
                memcpy(tile + (size_t)((y - top) * TILE + x - left) * bytes,
                       (char *)ramp->data + (size_t)(((HEIGHT - 1 - y) * WIDTH + x) * 3 + plane) * bytes, bytes);
        TIFFWriteTile(tiff, tile, left, top, 0, (uint16_t)plane);
    }
    TIFFClose(tiff);
    text file = {0};
    file.chars = file_read(path, 1 << 20, (location){0}, &file.length, &(error){0});
    unlink(path);
    return file;
}

static void tiffs_keep_their_values_at_every_depth(void **state) {
    (void)state;
    for (image_type type = IMAGE_U8; type <= IMAGE_F32; type++) {
        image *ramp = make_ramp(3, type, 0);
        text awkward = awkward_tiff(ramp);
        assert_holds(awkward.chars, awkward.length, ramp, 0);
        assert_rewritten(encode_ramp(codec_encode_tiff, 3, type, awkward.chars, awkward.length), 3, type, 0,
                         "somebody");
        free(awkward.chars);
        image_destroy(ramp);
    }
}

/* Each layer is "PART:PREFIX", and gets the channels X, Y and Z. Returns the place of the one chosen. */
static size_t choose(const char *first, const char *second) {
    char names[6][64], parts[2][64];
    exr_channel channels[6];
    for (int i = 0; i < 6; i++) {
        const char *layer = i < 3 ? first : second, *colon = strchr(layer, ':');
        snprintf(parts[i / 3], sizeof parts[0], "%.*s", (int)(colon - layer), layer);
        snprintf(names[i], sizeof names[i], "%s%c", colon + 1, "XYZ"[i % 3]);
        channels[i] = (exr_channel){colon > layer ? i / 3 : 0, parts[i / 3], names[i]};
    }
    size_t chosen[4];
    assert_int_equal(exr_choose_layer(channels, 6, chosen), 3);
    return chosen[0] / 3;
}

static void channels_may_have_their_whole_names(void **state) {
    (void)state;
    const exr_channel channels[] = {{0, "", "N.blue"}, {0, "", "N.green"}, {0, "", "N.red"}};
    size_t chosen[4];
    assert_int_equal(exr_choose_layer(channels, 3, chosen), 3);
    assert_memory_equal(chosen, ((size_t[]){2, 1, 0}), sizeof(size_t[3]));
}

static void the_normal_pass_is_chosen_wherever_it_stands(void **state) {
    (void)state;
    static const char *const better_and_worse[][2] = {{":ViewLayer.Normal.", ":ViewLayer.Denoising Normal."},
                                                      {":Normals.Normal.", ":Normals.Combined."},
                                                      {":N.", ":geometric_normal."},
                                                      {":ViewLayer.Denoising Normal.", ":"},
                                                      {":", ":albedo."},
                                                      {"normal:", "rgba:"}};
    for (size_t i = 0; i < COUNT_OF(better_and_worse); i++) {
        assert_int_equal(choose(better_and_worse[i][0], better_and_worse[i][1]), 0);
        assert_int_equal(choose(better_and_worse[i][1], better_and_worse[i][0]), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_keep_their_format_depth_and_metadata),
        cmocka_unit_test(tiffs_keep_their_values_at_every_depth),
        cmocka_unit_test(channels_may_have_their_whole_names),
        cmocka_unit_test(the_normal_pass_is_chosen_wherever_it_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
