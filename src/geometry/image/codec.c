/* Chooses a codec by a file's first bytes, whatever its name says. */
#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/memory.h"
#include "geometry/image/codec.h"

bool codec_check_size(int64_t width, int64_t height, codec_fault *fault) {
    if (width < 1 || height < 1) {
        codec_report_damage(fault, "it has no pixels");
        return false;
    }
    if (width <= LIMIT_IMAGE_SIDE && height <= LIMIT_IMAGE_SIDE)
        return true;
    snprintf(fault->text, sizeof fault->text, "is %lld x %lld, past the limit of %d pixels along a side; scale it down",
             (long long)width, (long long)height, LIMIT_IMAGE_SIDE);
    return false;
}

void codec_report_damage(codec_fault *fault, const char *detail) {
    snprintf(fault->text, sizeof fault->text, "is damaged or truncated (%.200s); export or copy it again", detail);
}

bool codec_refuse(codec_fault *fault, const char *reason) {
    snprintf(fault->text, sizeof fault->text, "%s", reason);
    return false;
}

void codec_write_at(text *file, size_t offset, const void *bytes, size_t count) {
    while (file->length < offset)
        text_add_bytes(file, "", 1);
    size_t replaced = count < file->length - offset ? count : file->length - offset;
    if (replaced)
        memcpy(file->chars + offset, bytes, replaced);
    text_add_bytes(file, (const char *)bytes + replaced, count - replaced);
}

typedef struct {
    const char *name, *signature; /* a '?' stands for any byte */
    image *(*decode)(encoded_image file, codec_fault *fault);
    bool (*encode)(const image *picture, encoded_image like, text *out, codec_fault *fault);
    const char *(*unsupported_kind)(encoded_image file); /* for a format that is decoded in part */
} image_format;

static const image_format formats[] = {
    {"PNG", "\x89PNG", codec_decode_png, codec_encode_png, NULL},
    {"JPEG", "\xff\xd8", codec_decode_stb, codec_encode_jpeg, NULL},
    {"EXR", "\x76\x2f\x31\x01", codec_decode_exr, codec_encode_exr, NULL},
    {"WebP", "RIFF????WEBP", codec_decode_webp, codec_encode_webp, NULL},
    {"BMP", "BM", codec_decode_bmp, codec_encode_bmp, NULL},
    {"TIFF", "II*", codec_decode_tiff, codec_encode_tiff, NULL},
    {"TIFF", "MM?*", codec_decode_tiff, codec_encode_tiff, NULL},
    {"TIFF", "II+", codec_decode_tiff, codec_encode_tiff, NULL},
    {"TIFF", "MM?+", codec_decode_tiff, codec_encode_tiff, NULL},
    {"KTX2", "\xabKTX 20", codec_decode_ktx2, NULL, codec_unsupported_ktx2},
    {"KTX 1", "\xabKTX 11", NULL, NULL, NULL},
    {"Basis", "sB\x13", NULL, NULL, NULL},
    {"DDS", "DDS ", codec_decode_dds, NULL, codec_unsupported_dds},
    {"AVIF", "????ftypavi", NULL, NULL, NULL},
    {"JPEG XL", "\xff\x0a", NULL, NULL, NULL},
    {"JPEG XL", "????JXL ", NULL, NULL, NULL},
    {"Photoshop", "8BPS", NULL, NULL, NULL},
    {"GIF", "GIF8", NULL, NULL, NULL},
    {"Radiance HDR", "#?RADIANCE", NULL, NULL, NULL},
};

static bool starts_with(encoded_image file, const char *signature) {
    for (size_t i = 0; signature[i]; i++)
        if (i == file.size || (signature[i] != '?' && (uint8_t)signature[i] != file.bytes[i]))
            return false;
    return true;
}

/* TGA has no signature; its second and third bytes say whether it has a palette and which of six kinds it is. */
static const image_format *format_of(encoded_image file) {
    static const image_format tga = {"TGA", "", codec_decode_tga, codec_encode_tga, NULL};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (starts_with(file, formats[i].signature))
            return &formats[i];
    return file.size > 2 && file.bytes[1] <= 1 && (file.bytes[2] & ~8) >= 1 && (file.bytes[2] & ~8) <= 3 ? &tga : NULL;
}

const char *image_unsupported_kind(const void *bytes, size_t size) {
    const encoded_image file = {bytes, size};
    const image_format *format = format_of(file);
    if (format && format->unsupported_kind)
        return format->unsupported_kind(file);
    return format && !format->decode ? format->name : NULL;
}

bool image_has_signature(const void *bytes, size_t size) { return format_of((encoded_image){bytes, size}); }

bool image_accepts(const char *path) {
    static const char *const extensions[] = {"png",  "jpg", "jpeg", "tga", "bmp", "exr",
                                             "webp", "tif", "tiff", "dds", "ktx2"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (!strcasecmp(path_extension(path), extensions[i]))
            return true;
    return false;
}

static image *decode(encoded_image file, codec_fault *fault) {
    const image_format *format = format_of(file);
    const char *unsupported = image_unsupported_kind(file.bytes, file.size);
    if (format && !unsupported)
        return format->decode(file, fault);
    if (format)
        snprintf(fault->text, sizeof fault->text,
                 "is of a kind that norma cannot decode (%s); use the image that it was made from, as PNG",
                 unsupported);
    else if (!file.size)
        codec_refuse(fault, "is empty; export or copy it again");
    else if (starts_with(file, "version https://git-lfs"))
        codec_refuse(fault, "is a Git LFS pointer; fetch the file itself with `git lfs pull`");
    else
        codec_refuse(fault,
                     "is not a PNG, JPEG, WebP, TIFF, TGA, BMP, EXR, DDS or KTX2 file; convert it to one of those");
    return NULL;
}

static image *decode_at(encoded_image file, const char *name, location named_at, error *err) {
    codec_fault fault = {.text = ""};
    image *picture = decode(file, &fault);
    if (!picture)
        error_write_at(err, named_at.file ? named_at : (location){.file = name}, "the image '%s' %s", name, fault.text);
    if (!picture && fault.is_the_machines)
        err->kind = ERR_MACHINE;
    return picture;
}

image *image_decode(const void *bytes, size_t size, const char *name, error *err) {
    return decode_at((encoded_image){bytes, size}, name, (location){0}, err);
}

image *image_read(const char *path, location named_at, error *err) {
    size_t size;
    char *bytes = file_read(path, INT_MAX, named_at, &size, err);
    image *picture = bytes ? decode_at((encoded_image){(const uint8_t *)bytes, size}, path, named_at, err) : NULL;
    free(bytes);
    return picture;
}

void *image_encode_like(const image *picture, const void *original, size_t original_size, const char *name,
                        size_t *size, error *err) {
    encoded_image like = {original, original_size};
    const image_format *format = format_of(like);
    codec_fault fault = {.text = "is in a format that norma cannot write"};
    text out = {0};
    if (format && format->encode && format->encode(picture, like, &out, &fault)) {
        *size = out.length;
        return out.chars;
    }
    free(out.chars);
    error_write_at(err, (location){.file = name}, "the image '%s' %s", name, fault.text);
    return NULL;
}

static bool write_encoded(bool encoded, text *file, const char *path, error *err) {
    bool ok = encoded ? file_write(path, file->chars, file->length, err)
                      : error_set(err, ERR_MACHINE, "cannot encode '%s'", path);
    free(file->chars);
    return ok;
}

bool image_write_png(const image *picture, const char *path, error *err) {
    assert(picture->type == IMAGE_U8 || picture->type == IMAGE_U16);
    text file = {0};
    return write_encoded(codec_encode_png(picture, (encoded_image){0}, &file, &(codec_fault){0}), &file, path, err);
}

bool image_write_exr(const image *picture, const char *path, error *err) {
    assert(picture->type == IMAGE_F32);
    text file = {0};
    return write_encoded(codec_encode_exr(picture, (encoded_image){0}, &file, &(codec_fault){0}), &file, path, err);
}
