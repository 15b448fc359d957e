/* JPEG, TGA and BMP through stb_image. It pads a truncated file with zeros and reports success, so the bytes are fed
 * through callbacks that notice when it asks for more than there is. */
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/image/codec.h"

typedef struct {
    encoded_image file;
    size_t position;
    const char *read_ahead; /* stb's own buffer, the target of its first read; it need not be filled */
    bool overrun;
} feed;

static int feed_read(void *context, char *to, int wanted) {
    feed *source = context;
    if (!source->read_ahead)
        source->read_ahead = to;
    size_t left = source->position < source->file.size ? source->file.size - source->position : 0;
    size_t count = left < (size_t)wanted ? left : (size_t)wanted;
    source->overrun |= to == source->read_ahead ? !count : count < (size_t)wanted;
    if (count)
        memcpy(to, source->file.bytes + source->position, count);
    source->position += count;
    return (int)count;
}

static void feed_skip(void *context, int count) { ((feed *)context)->position += (size_t)count; }

static int feed_is_spent(void *context) {
    const feed *source = context;
    return source->position >= source->file.size;
}

/* Frames 0 to 2 at 8 bits are all that stb reads; the others are arithmetic, lossless or hierarchical. */
static bool is_rare_jpeg(encoded_image file) {
    for (size_t at = 2; at + 4 < file.size && file.bytes[0] == 0xff && file.bytes[at] == 0xff;) {
        uint8_t marker = file.bytes[at + 1];
        if (marker >> 4 == 0xc && marker != 0xc4 && marker != 0xcc)
            return marker > 0xc2 || file.bytes[at + 4] == 12;
        at += 2 + ((size_t)file.bytes[at + 2] << 8 | file.bytes[at + 3]);
    }
    return false;
}

image *codec_decode_stb(encoded_image file, codec_fault *fault) {
    int width, height, channels;
    if (!stbi_info_from_memory(file.bytes, (int)file.size, &width, &height, &channels)) {
        if (is_rare_jpeg(file))
            codec_refuse(fault, "is an arithmetic, lossless or 12-bit JPEG, which norma cannot decode; save it as PNG");
        else
            codec_report_damage(fault, "its header cannot be read");
        return NULL;
    }
    /* A BMP whose rows run from the top has a negative height. */
    if (!codec_check_size(width, llabs(height), fault))
        return NULL;
    static const stbi_io_callbacks callbacks = {feed_read, feed_skip, feed_is_spent};
    feed source = {.file = file};
    stbi_uc *pixels = stbi_load_from_callbacks(&callbacks, &source, &width, &height, &channels, 0);
    image *picture = NULL;
    if (pixels && !source.overrun) {
        picture = image_create(width, height, channels, IMAGE_U8);
        memcpy(picture->data, pixels, (size_t)width * (size_t)height * (size_t)channels);
    } else {
        codec_report_damage(fault, source.overrun ? "it ends early" : stbi_failure_reason());
    }
    stbi_image_free(pixels);
    return picture;
}

/* stb ignores the bit that says that rows run from the right. */
image *codec_decode_tga(encoded_image file, codec_fault *fault) {
    enum { DESCRIPTOR_BYTE = 17, RIGHT_TO_LEFT = 0x10 };
    image *picture = codec_decode_stb(file, fault);
    if (picture)
        image_mirror(picture, file.bytes[DESCRIPTOR_BYTE] & RIGHT_TO_LEFT, false);
    return picture;
}

static void give_bytes(void *out, void *bytes, int count) { text_add_bytes(out, bytes, (size_t)count); }

bool codec_encode_tga(const image *picture, encoded_image like, text *out, codec_fault *fault) {
    (void)like;
    return stbi_write_tga_to_func(give_bytes, out, picture->width, picture->height, picture->channels, picture->data) ||
           codec_refuse(fault, "cannot be written as TGA");
}

bool codec_encode_bmp(const image *picture, encoded_image like, text *out, codec_fault *fault) {
    (void)like;
    return stbi_write_bmp_to_func(give_bytes, out, picture->width, picture->height, picture->channels, picture->data) ||
           codec_refuse(fault, "cannot be written as BMP");
}
