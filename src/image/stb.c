/* JPEG, TGA and BMP through stb_image. It pads a truncated file with zeros and reports success, so the bytes are fed
 * through callbacks that notice when it asks for more than there is. */
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

#include "image/codec.h"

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

image *codec_decode_stb(encoded_image file, codec_fault *fault) {
    int width, height, channels;
    if (!stbi_info_from_memory(file.bytes, (int)file.size, &width, &height, &channels)) {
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
