/* PNG through libpng's low-level interface: its simplified one applies gamma and premultiplies alpha. */
#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "geometry/image/codec.h"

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

static void subtract_bytes(uint8_t *restrict to, const uint8_t *row, const uint8_t *above, size_t count) {
    enum { BLOCK = 64 }; /* a loop of known length is vectorised */
    size_t at = 0;
    for (; at + BLOCK <= count; at += BLOCK)
        for (size_t k = 0; k < BLOCK; k++)
            to[at + k] = (uint8_t)(row[at + k] - above[at + k]);
    for (; at < count; at++)
        to[at] = (uint8_t)(row[at] - above[at]);
}

/* One fixed filter and libdeflate's first level: several times faster than libpng's own way, for a few more bytes. */
static encoded_image compress_pixels(const image *picture) {
    size_t row_bytes = codec_row_bytes(picture), size = (row_bytes + 1) * (size_t)picture->height;
    uint8_t *filtered = memory_resize(NULL, size, 1), *blank = memory_new(row_bytes, 1);
    for (int y = 0; y < picture->height; y++) {
        uint8_t *line = filtered + (size_t)y * (row_bytes + 1);
        *line++ = PNG_FILTER_VALUE_UP;
        subtract_bytes(line, row_of(picture, y), y ? row_of(picture, y - 1) : blank, row_bytes);
        for (size_t at = 0; little_endian && picture->type == IMAGE_U16 && at < row_bytes; at += 2)
            png_save_uint_16(line + at, line[at] | (unsigned)line[at + 1] << 8);
    }
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    if (!compressor)
        _Exit(MEMORY_EXIT_STATUS);
    size_t room = libdeflate_zlib_compress_bound(compressor, size);
    uint8_t *packed = memory_resize(NULL, room, 1);
    size = libdeflate_zlib_compress(compressor, filtered, size, packed, room);
    libdeflate_free_compressor(compressor);
    free(filtered);
    free(blank);
    return (encoded_image){packed, size};
}

static bool write_chunks(png_structp png, png_infop info, const image *picture, encoded_image pixels,
                         encoded_image like) {
    enum { CHUNK_BYTES = 1 << 20 };
    static const int color_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                      PNG_COLOR_TYPE_RGB_ALPHA};
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height,
                 picture->type == IMAGE_U16 ? 16 : 8, color_types[picture->channels - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    copy_chunks(png, like, color_types[picture->channels - 1]);
    for (size_t at = 0; at < pixels.size; at += CHUNK_BYTES)
        png_write_chunk(png, (png_const_bytep) "IDAT", pixels.bytes + at,
                        pixels.size - at < CHUNK_BYTES ? pixels.size - at : CHUNK_BYTES);
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    return true;
}

bool codec_encode_png(const image *picture, encoded_image like, text *out, codec_fault *fault) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, fault, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (!info)
        _Exit(MEMORY_EXIT_STATUS);
    png_set_write_fn(png, out, give_bytes, flush_nothing);
    encoded_image pixels = compress_pixels(picture);
    bool ok = write_chunks(png, info, picture, pixels, like);
    free((void *)pixels.bytes);
    png_destroy_write_struct(&png, &info);
    return ok;
}
