/* PNG through libpng's low-level interface: its simplified one applies gamma and premultiplies alpha. */
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/memory.h"
#include "image/codec.h"

static const bool little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;

static void on_error(png_structp png, png_const_charp message) {
    codec_report_damage(png_get_error_ptr(png), message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static png_bytep row_of(const image *picture, int y) {
    return (png_bytep)picture->data + (size_t)y * codec_row_bytes(picture);
}

static void take_bytes(png_structp png, png_bytep to, size_t count) {
    encoded_image *rest = png_get_io_ptr(png);
    if (count > rest->size)
        png_error(png, "it ends early");
    memcpy(to, rest->bytes, count);
    rest->bytes += count;
    rest->size -= count;
}

/* libpng reports errors by longjmp, so what is allocated here is handed to the caller as soon as it exists. */
static bool read_pixels(png_structp png, png_infop info, image **picture, codec_fault *fault) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    png_uint_32 width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (!codec_check_size(width, height, fault))
        return false;
    png_set_expand(png);
    if (little_endian)
        png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    *picture = image_create((int)width, (int)height, png_get_channels(png, info),
                            png_get_bit_depth(png, info) == 16 ? IMAGE_U16 : IMAGE_U8);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < (int)height; y++)
            png_read_row(png, row_of(*picture, y), NULL);
    png_read_end(png, NULL);
    return true;
}

image *codec_decode_png(encoded_image file, codec_fault *fault) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, fault, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (!info)
        _Exit(MEMORY_EXIT_STATUS);
    png_set_read_fn(png, &file, take_bytes);
    image *picture = NULL;
    bool ok = read_pixels(png, info, &picture, fault);
    png_destroy_read_struct(&png, &info, NULL);
    if (!ok)
        image_destroy(picture);
    return ok ? picture : NULL;
}

static void give_bytes(png_structp png, png_bytep bytes, size_t count) {
    text_add_bytes(png_get_io_ptr(png), (const char *)bytes, count);
}

static void flush_nothing(png_structp png) { (void)png; }

/* Copies the ancillary chunks of a file that has been decoded, save those that describe its old pixels. */
static void copy_chunks(png_structp png, encoded_image like, int color_type) {
    enum { SIGNATURE = 8, CHUNK_FRAME = 12, COLOR_TYPE_AT = 25 };
    for (size_t at = SIGNATURE, length; at + CHUNK_FRAME <= like.size; at += CHUNK_FRAME + length) {
        length = png_get_uint_32(like.bytes + at);
        char type[5] = "";
        memcpy(type, like.bytes + at + 4, 4);
        if (length > like.size - at - CHUNK_FRAME || !strcmp(type, "IEND"))
            return;
        bool stale = strstr("tRNS hIST acTL fcTL fdAT iDOT", type) ||
                     (strstr("bKGD sBIT", type) && like.bytes[COLOR_TYPE_AT] != color_type);
        if (type[0] >= 'a' && !stale)
            png_write_chunk(png, like.bytes + at + 4, like.bytes + at + 8, length);
    }
}

static bool write_pixels(png_structp png, png_infop info, const image *picture, encoded_image like) {
    static const int color_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                      PNG_COLOR_TYPE_RGB_ALPHA};
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height,
                 picture->type == IMAGE_U16 ? 16 : 8, color_types[picture->channels - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* One fixed filter and run-length matches: several times faster than the defaults, for a few more bytes. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_level(png, 1);
    png_set_compression_strategy(png, Z_RLE);
    png_set_compression_buffer_size(png, 1 << 16);
    png_write_info(png, info);
    copy_chunks(png, like, color_types[picture->channels - 1]);
    if (little_endian)
        png_set_swap(png);
    for (int y = 0; y < picture->height; y++)
        png_write_row(png, row_of(picture, y));
    png_write_end(png, NULL);
    return true;
}

bool codec_encode_png(const image *picture, encoded_image like, text *out, codec_fault *fault) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, fault, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (!info)
        _Exit(MEMORY_EXIT_STATUS);
    png_set_write_fn(png, out, give_bytes, flush_nothing);
    bool ok = write_pixels(png, info, picture, like);
    png_destroy_write_struct(&png, &info);
    return ok;
}
