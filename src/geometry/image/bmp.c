/* The run-length kinds of BMP, which stb_image lacks. */
#include <string.h>

#include "geometry/image/codec.h"

enum { FILE_HEADER = 14, INFO_HEADER = 40 };
enum { PIXELS_AT = 10, WIDTH_AT = 18, HEIGHT_AT = 22, COMPRESSION_AT = 30 };
enum { RLE8 = 1, RLE4, EMBEDDED_JPEG = 4, EMBEDDED_PNG };
enum { END_OF_ROW, END_OF_IMAGE, JUMP };

typedef struct {
    image *picture;
    uint8_t palette[256][4]; /* blue first */
    bool nibbles;
    size_t x, y; /* from the bottom left */
} run_painter;

/* A `step` of 0 repeats one byte. */
static void paint_run(run_painter *pen, const uint8_t *indices, size_t count, size_t step) {
    size_t width = (size_t)pen->picture->width, height = (size_t)pen->picture->height;
    for (size_t i = 0; i < count && pen->x < width && pen->y < height; i++, pen->x++) {
        int index = pen->nibbles ? indices[i / 2 * step] >> (i % 2 ? 0 : 4) & 15 : indices[i * step];
        uint8_t *pixel = (uint8_t *)pen->picture->data + 3 * ((height - 1 - pen->y) * width + pen->x);
        for (size_t c = 0; c < 3; c++)
            pixel[c] = pen->palette[index][2 - c];
    }
}

static bool paint_runs(run_painter *pen, encoded_image file, size_t at) {
    while (at + 2 <= file.size) {
        size_t count = file.bytes[at], code = file.bytes[at + 1];
        size_t literal_bytes = pen->nibbles ? (code + 1) / 2 : code;
        size_t operands = count || code < JUMP ? 0 : code == JUMP ? 2 : literal_bytes + literal_bytes % 2;
        if (at + 2 + operands > file.size)
            return false;
        if (count) {
            paint_run(pen, file.bytes + at + 1, count, 0);
        } else if (code == END_OF_IMAGE) {
            return true;
        } else if (code <= JUMP) {
            pen->x = code == JUMP ? pen->x + file.bytes[at + 2] : 0;
            pen->y += code == JUMP ? file.bytes[at + 3] : 1;
        } else {
            paint_run(pen, file.bytes + at + 2, code, 1);
        }
        at += 2 + operands;
    }
    return pen->y >= (size_t)pen->picture->height;
}

image *codec_decode_bmp(encoded_image file, codec_fault *fault) {
    bool has_info = file.size >= FILE_HEADER + INFO_HEADER && codec_word(file, FILE_HEADER) >= INFO_HEADER;
    uint32_t compression = has_info ? codec_word(file, COMPRESSION_AT) : 0;
    if (compression == EMBEDDED_JPEG || compression == EMBEDDED_PNG) {
        codec_refuse(fault, "is a BMP that wraps a JPEG or a PNG, which norma cannot decode; save it as PNG");
        return NULL;
    }
    if (compression != RLE8 && compression != RLE4)
        return codec_decode_stb(file, fault);
    int32_t width = (int32_t)codec_word(file, WIDTH_AT), height = (int32_t)codec_word(file, HEIGHT_AT);
    if (!codec_check_size(width, height, fault))
        return NULL;
    run_painter pen = {image_create(width, height, 3, IMAGE_U8), .nibbles = compression == RLE4};
    size_t palette = FILE_HEADER + (size_t)codec_word(file, FILE_HEADER), pixels = codec_word(file, PIXELS_AT);
    if (palette < pixels && pixels < file.size) {
        memcpy(pen.palette, file.bytes + palette,
               pixels - palette < sizeof pen.palette ? pixels - palette : sizeof pen.palette);
        if (paint_runs(&pen, file, pixels))
            return pen.picture;
    }
    codec_report_damage(fault, "it ends early");
    image_destroy(pen.picture);
    return NULL;
}
