/* The first page of a TIFF, through libtiff. Its RGBA interface cuts to 8 bits and premultiplies, so it serves only for
 * what is not plain grey or RGB. */
#define IMATH_HALF_NO_LOOKUP_TABLE
#include <half.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

#include "base/memory.h"
#include "geometry/image/codec.h"

typedef struct {
    encoded_image in;
    text *out; /* NULL when decoding */
    size_t position;
    char complaint[200]; /* the library's first */
} tiff_stream;

static toff_t count_bytes(thandle_t handle) {
    const tiff_stream *file = handle;
    return file->out ? file->out->length : file->in.size;
}

static tmsize_t take_bytes(thandle_t handle, void *to, tmsize_t wanted) {
    tiff_stream *file = handle;
    size_t left = file->position < file->in.size ? file->in.size - file->position : 0;
    size_t count = left < (size_t)wanted ? left : (size_t)wanted;
    if (count)
        memcpy(to, file->in.bytes + file->position, count);
    file->position += count;
    return (tmsize_t)count;
}

static tmsize_t give_bytes(thandle_t handle, void *bytes, tmsize_t count) {
    tiff_stream *file = handle;
    codec_write_at(file->out, file->position, bytes, (size_t)count);
    file->position += (size_t)count;
    return count;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    tiff_stream *file = handle;
    return file->position = offset + (whence == SEEK_SET ? 0 : whence == SEEK_CUR ? file->position : count_bytes(file));
}

static int close_nothing(thandle_t handle) {
    (void)handle;
    return 0;
}

/* Warnings come with no stream, and are dropped. */
__attribute__((format(printf, 4, 0))) static int on_message(TIFF *tiff, void *handle, const char *module,
                                                            const char *format, va_list arguments) {
    (void)tiff;
    (void)module;
    tiff_stream *file = handle;
    if (file && !file->complaint[0]) {
        vsnprintf(file->complaint, sizeof file->complaint, format, arguments);
        file->complaint[strcspn(file->complaint, "\n")] = '\0';
    }
    return 1;
}

static TIFF *open_stream(tiff_stream *file) {
    TIFFOpenOptions *settings = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(settings, on_message, file);
    TIFFOpenOptionsSetWarningHandlerExtR(settings, on_message, NULL);
    TIFFOpenOptionsSetMaxSingleMemAlloc(settings, INT32_MAX);
    TIFF *tiff = TIFFClientOpenExt("TIFF", file->out ? "w" : "rm", file, take_bytes, give_bytes, seek, close_nothing,
                                   count_bytes, NULL, NULL, settings);
    TIFFOpenOptionsFree(settings);
    return tiff;
}

static uint16_t short_tag(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static uint32_t long_tag(TIFF *tiff, uint32_t tag) {
    uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

typedef struct {
    size_t samples, bytes; /* in a pixel, and in a sample */
    uint16_t format, orientation;
    bool plain, planar;
    int channels;
    image_type type;
} tiff_layout;

static tiff_layout layout_of(TIFF *tiff) {
    uint16_t bits = short_tag(tiff, TIFFTAG_BITSPERSAMPLE), colors = short_tag(tiff, TIFFTAG_PHOTOMETRIC);
    tiff_layout layout = {short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL), bits / 8, short_tag(tiff, TIFFTAG_SAMPLEFORMAT),
                          short_tag(tiff, TIFFTAG_ORIENTATION),
                          .planar = short_tag(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE};
    bool known = layout.format == SAMPLEFORMAT_IEEEFP
                     ? bits == 16 || bits == 32 || bits == 64
                     : layout.format <= SAMPLEFORMAT_INT && (bits == 8 || bits == 16 || bits == 32);
    size_t most = colors == PHOTOMETRIC_RGB ? 4 : 2;
    layout.plain =
        known && (colors == PHOTOMETRIC_RGB || colors == PHOTOMETRIC_MINISBLACK) && layout.samples + 1 >= most;
    layout.channels = layout.plain ? (int)(layout.samples < most ? layout.samples : most) : 4;
    layout.type = layout.format != SAMPLEFORMAT_UINT || bits > 16 ? IMAGE_F32 : bits == 16 ? IMAGE_U16 : IMAGE_U8;
    layout.type = layout.plain ? layout.type : IMAGE_U8;
    return layout;
}

/* Unsigned integers span [0, 1], as in other formats. Signed ones are elevations, and stay as they are. */
static float float_at(const tiff_layout *layout, const void *sample) {
    if (layout->format == SAMPLEFORMAT_UINT)
        return (float)(*(const uint32_t *)sample / (double)UINT32_MAX);
    if (layout->format == SAMPLEFORMAT_INT)
        return (float)(layout->bytes == 1   ? *(const int8_t *)sample
                       : layout->bytes == 2 ? *(const int16_t *)sample
                                            : *(const int32_t *)sample);
    if (layout->bytes == 2)
        return imath_half_to_float(*(const uint16_t *)sample);
    return layout->bytes == 4 ? *(const float *)sample : (float)*(const double *)sample;
}

/* A strip or a tile, of one plane or of all. */
typedef struct {
    uint32_t left, top, width, height;
    uint16_t plane;
    uint8_t *bytes;
} tiff_block;

static void place_block(const tiff_layout *layout, const tiff_block *block, image *picture) {
    size_t width = (size_t)picture->width, height = (size_t)picture->height, channels = (size_t)picture->channels;
    size_t step = layout->planar ? 1 : layout->samples, kept = layout->planar ? 1 : channels;
    bool from_right = layout->orientation == ORIENTATION_TOPRIGHT || layout->orientation == ORIENTATION_BOTRIGHT;
    bool from_bottom = layout->orientation == ORIENTATION_BOTLEFT || layout->orientation == ORIENTATION_BOTRIGHT;
    for (size_t y = block->top; y < (size_t)block->top + block->height && y < height; y++) {
        for (size_t x = block->left; x < (size_t)block->left + block->width && x < width; x++) {
            const uint8_t *from =
                block->bytes + ((y - block->top) * block->width + x - block->left) * step * layout->bytes;
            size_t to = ((from_bottom ? height - 1 - y : y) * width + (from_right ? width - 1 - x : x)) * channels +
                        block->plane;
            if (picture->type != IMAGE_F32)
                memcpy((uint8_t *)picture->data + to * layout->bytes, from, kept * layout->bytes);
            for (size_t c = 0; picture->type == IMAGE_F32 && c < kept; c++)
                ((float *)picture->data)[to + c] = float_at(layout, from + c * layout->bytes);
        }
    }
}

static bool read_blocks(TIFF *tiff, const tiff_layout *layout, image *picture) {
    uint32_t width = (uint32_t)picture->width, height = (uint32_t)picture->height;
    bool tiled = TIFFIsTiled(tiff), ok = true;
    tiff_block block = {.width = tiled ? long_tag(tiff, TIFFTAG_TILEWIDTH) : width,
                        .height = long_tag(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP)};
    if (!tiled && block.height > height)
        block.height = height;
    double needed =
        (double)block.width * block.height * (double)(layout->bytes * (layout->planar ? 1 : layout->samples));
    if (needed < 1 || needed > INT32_MAX)
        return false;
    tmsize_t size = (tmsize_t)needed;
    block.bytes = NEW(uint8_t, (size_t)size);
    for (block.plane = 0; block.plane < (layout->planar ? picture->channels : 1); block.plane++) {
        for (block.top = 0; ok && block.top < height; block.top += block.height) {
            for (block.left = 0; ok && block.left < width; block.left += block.width) {
                ok = (tiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, block.left, block.top, 0, block.plane),
                                                  block.bytes, size)
                            : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, block.top, block.plane), block.bytes,
                                                   size)) > 0;
                place_block(layout, &block, picture);
            }
        }
    }
    free(block.bytes);
    return ok;
}

static bool read_as_rgba(TIFF *tiff, image *picture) {
    uint32_t *pixels = picture->data, width = (uint32_t)picture->width, height = (uint32_t)picture->height;
    if (!TIFFReadRGBAImageOriented(tiff, width, height, pixels, ORIENTATION_TOPLEFT, 1))
        return false;
    if (__BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
        TIFFSwabArrayOfLong(pixels, (tmsize_t)width * height);
    return true;
}

static image *read_page(TIFF *tiff, const tiff_stream *file, codec_fault *fault) {
    uint32_t width = long_tag(tiff, TIFFTAG_IMAGEWIDTH), height = long_tag(tiff, TIFFTAG_IMAGELENGTH);
    tiff_layout layout = layout_of(tiff);
    char reason[1024];
    if (!codec_check_size(width, height, fault))
        return NULL;
    if (!TIFFIsCODECConfigured(short_tag(tiff, TIFFTAG_COMPRESSION)) || layout.orientation > ORIENTATION_BOTLEFT ||
        !(layout.plain || TIFFRGBAImageOK(tiff, reason))) {
        codec_refuse(fault, "is a kind of TIFF that norma cannot decode; save it upright, as grey or RGB");
        return NULL;
    }
    image *picture = image_create((int)width, (int)height, layout.channels, layout.type);
    if (layout.plain ? read_blocks(tiff, &layout, picture) : read_as_rgba(tiff, picture))
        return picture;
    codec_report_damage(fault, file->complaint[0] ? file->complaint : "its pixels do not decode");
    image_destroy(picture);
    return NULL;
}

image *codec_decode_tiff(encoded_image file, codec_fault *fault) {
    tiff_stream source = {.in = file};
    TIFF *tiff = open_stream(&source);
    if (!tiff) {
        codec_report_damage(fault, source.complaint);
        return NULL;
    }
    image *picture = read_page(tiff, &source, fault);
    TIFFClose(tiff);
    return picture;
}

static void copy_metadata(TIFF *from, TIFF *to) {
    static const uint32_t texts[] = {TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_ARTIST,   TIFFTAG_COPYRIGHT,
                                     TIFFTAG_SOFTWARE,         TIFFTAG_DATETIME, TIFFTAG_DOCUMENTNAME};
    static const uint32_t blobs[] = {TIFFTAG_ICCPROFILE, TIFFTAG_XMLPACKET};
    void *value;
    uint32_t size;
    float density;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (TIFFGetField(from, texts[i], &value))
            TIFFSetField(to, texts[i], value);
    for (size_t i = 0; i < COUNT_OF(blobs); i++)
        if (TIFFGetField(from, blobs[i], &size, &value))
            TIFFSetField(to, blobs[i], size, value);
    for (uint32_t tag = TIFFTAG_XRESOLUTION; tag <= TIFFTAG_YRESOLUTION; tag++)
        if (TIFFGetField(from, tag, &density))
            TIFFSetField(to, tag, (double)density);
    TIFFSetField(to, TIFFTAG_RESOLUTIONUNIT, short_tag(from, TIFFTAG_RESOLUTIONUNIT));
}

static void write_header(TIFF *from, TIFF *to, const image *picture, bool half) {
    uint16_t compression = short_tag(from, TIFFTAG_COMPRESSION), extra_count = 0, *extras;
    bool kept =
        compression == COMPRESSION_NONE || compression == COMPRESSION_LZW || compression == COMPRESSION_PACKBITS;
    TIFFSetField(to, TIFFTAG_IMAGEWIDTH, picture->width);
    TIFFSetField(to, TIFFTAG_IMAGELENGTH, picture->height);
    TIFFSetField(to, TIFFTAG_SAMPLESPERPIXEL, picture->channels);
    TIFFSetField(to, TIFFTAG_BITSPERSAMPLE, half ? 16 : 8 * (int)image_value_bytes(picture->type));
    TIFFSetField(to, TIFFTAG_SAMPLEFORMAT, picture->type == IMAGE_F32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(to, TIFFTAG_PHOTOMETRIC, picture->channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    TIFFSetField(to, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(to, TIFFTAG_COMPRESSION, kept ? compression : COMPRESSION_ADOBE_DEFLATE);
    if ((!kept || compression == COMPRESSION_LZW) && picture->type != IMAGE_F32)
        TIFFSetField(to, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    TIFFSetField(to, TIFFTAG_ROWSPERSTRIP, 64);
    bool has_extras = TIFFGetField(from, TIFFTAG_EXTRASAMPLES, &extra_count, &extras) && extra_count;
    if (picture->channels % 2 == 0)
        TIFFSetField(to, TIFFTAG_EXTRASAMPLES, 1, has_extras ? extras : &(uint16_t){EXTRASAMPLE_UNASSALPHA});
    copy_metadata(from, to);
}

/* Each row is copied, since the library's predictor writes over it. */
static bool write_rows(TIFF *to, const image *picture, bool half) {
    size_t size = codec_row_bytes(picture);
    void *row = memory_new(size, 1);
    bool ok = true;
    for (uint32_t y = 0; ok && y < (uint32_t)picture->height; y++) {
        const void *from = (const uint8_t *)picture->data + y * size;
        memcpy(row, from, size);
        for (size_t i = 0; half && i < size / sizeof(float); i++)
            ((uint16_t *)row)[i] = imath_float_to_half(((const float *)from)[i]);
        ok = TIFFWriteScanline(to, row, y, 0) > 0;
    }
    free(row);
    return ok && TIFFFlush(to);
}

static bool can_be_rewritten(TIFF *tiff) {
    tiff_layout layout = layout_of(tiff);
    bool same_depth = layout.type != IMAGE_F32 || (layout.format == SAMPLEFORMAT_IEEEFP && layout.bytes <= 4);
    return TIFFLastDirectory(tiff) && same_depth && layout.samples <= (size_t)layout.channels;
}

bool codec_encode_tiff(const image *picture, encoded_image like, text *out, codec_fault *fault) {
    tiff_stream source = {.in = like}, target = {.out = out};
    TIFF *from = open_stream(&source), *to = from && can_be_rewritten(from) ? open_stream(&target) : NULL;
    bool half = to && picture->type == IMAGE_F32 && layout_of(from).bytes == 2;
    if (to)
        write_header(from, to, picture, half);
    bool ok = to && write_rows(to, picture, half);
    if (to)
        TIFFClose(to);
    if (from)
        TIFFClose(from);
    return ok || codec_refuse(fault, "has pages, channels or a depth that norma cannot write back");
}
