/* Chooses a decoder by a file's first bytes, whatever its name says. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "image/codec.h"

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

static bool starts_with(encoded_image file, const char *magic) {
    return file.size >= strlen(magic) && !memcmp(file.bytes, magic, strlen(magic));
}

/* TGA has no signature; its second and third bytes say whether it has a palette and which of six kinds it is. */
static bool may_be_tga(encoded_image file) {
    return file.size > 2 && file.bytes[1] <= 1 && (file.bytes[2] & ~8) >= 1 && (file.bytes[2] & ~8) <= 3;
}

static image *decode(encoded_image file, codec_fault *fault) {
    if (starts_with(file, "\x89PNG"))
        return codec_decode_png(file, fault);
    if (starts_with(file, "\x76\x2f\x31\x01"))
        return codec_decode_exr(file, fault);
    if (starts_with(file, "\xff\xd8") || starts_with(file, "BM") || may_be_tga(file))
        return codec_decode_stb(file, fault);
    const char *reason = "is not a PNG, JPEG, TGA, BMP or EXR file; convert it to one of those";
    if (!file.size)
        reason = "is empty; export or copy it again";
    else if (starts_with(file, "version https://git-lfs"))
        reason = "is a Git LFS pointer; fetch the file itself with `git lfs pull`";
    snprintf(fault->text, sizeof fault->text, "%s", reason);
    return NULL;
}

static image *decode_at(encoded_image file, const char *name, location named_at, error *err) {
    codec_fault fault = {""};
    image *picture = decode(file, &fault);
    if (!picture)
        error_write_at(err, named_at.file ? named_at : (location){.file = name}, "the image '%s' %s", name, fault.text);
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
