#include "output/figure/animation.h"

#include <math.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "base/file.h"
#include "geometry/image/image.h"

/* Small type stays sharp at this quality, in a fraction of the bytes that lossless frames take. */
#define QUALITY 92

/* Frames are read twice, once here, so that only one is ever in memory. */
static bool measure_frames(const string_list *frames, WebPPicture *page, error *err) {
    for (size_t i = 0; i < frames->count; i++) {
        image *frame = image_read(frames->items[i], (location){0}, err);
        if (!frame)
            return false;
        if (frame->width > page->width)
            page->width = frame->width;
        if (frame->height > page->height)
            page->height = frame->height;
        image_destroy(frame);
    }
    return true;
}

static uint32_t argb_at(const image *frame, int x, int y) {
    const uint8_t *pixel =
        (const uint8_t *)frame->data + ((size_t)y * (size_t)frame->width + (size_t)x) * (size_t)frame->channels;
    const uint32_t alpha = frame->channels == 4 ? pixel[3] : 255;
    return alpha << 24 | (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
}

static bool load_frame(const char *path, WebPPicture *page, error *err) {
    image *frame = image_read(path, (location){0}, err);
    if (!frame)
        return false;
    const bool is_color = frame->type == IMAGE_U8 && frame->channels >= 3;
    for (int y = 0; is_color && y < page->height; y++) {
        uint32_t *row = page->argb + (size_t)y * (size_t)page->argb_stride;
        for (int x = 0; x < page->width; x++)
            row[x] = x < frame->width && y < frame->height ? argb_at(frame, x, y) : argb_at(frame, 0, 0);
    }
    image_destroy(frame);
    return is_color || error_in(err, path, "this is not the figure that norma wrote; run the sweep again");
}

static bool encode(WebPAnimEncoder *encoder, const string_list *frames, double frames_per_second, WebPPicture *page,
                   const char *path, error *err) {
    WebPConfig config;
    bool ok = WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, QUALITY);
    config.method = 2; /* of 0 to 6: higher ones take far longer, to save little */
    /* One more call, with no picture, says how long the last frame lasts. */
    for (size_t i = 0; ok && i <= frames->count; i++) {
        if (i < frames->count && !load_frame(frames->items[i], page, err))
            return false;
        const int milliseconds = (int)lround(1000 * (double)i / frames_per_second);
        ok = WebPAnimEncoderAdd(encoder, i < frames->count ? page : NULL, milliseconds, &config);
    }
    WebPData file = {0};
    if (ok && WebPAnimEncoderAssemble(encoder, &file))
        ok = file_write(path, file.bytes, file.size, err);
    else
        ok = error_set(err, ERR_MACHINE, "cannot write %s: %s", path, WebPAnimEncoderGetError(encoder));
    WebPDataClear(&file);
    return ok;
}

bool animation_write(const string_list *frames, double frames_per_second, const char *path, error *err) {
    WebPPicture page;
    WebPAnimEncoderOptions options;
    if (!WebPPictureInit(&page) || !WebPAnimEncoderOptionsInit(&options))
        return error_set(err, ERR_MACHINE, "cannot write %s: libwebp is not the one that norma was built with", path);
    if (!measure_frames(frames, &page, err))
        return false;
    if (page.width > WEBP_MAX_DIMENSION || page.height > WEBP_MAX_DIMENSION)
        return error_in(err, path,
                        "the figures are %d by %d pixels, and WebP holds %d a side; use fewer columns or rows",
                        page.width, page.height, WEBP_MAX_DIMENSION);
    page.use_argb = 1;
    /* Every frame is whole. One that held only its changes would keep traces of the frame before. */
    options.kmax = 1;
    WebPAnimEncoder *encoder = WebPPictureAlloc(&page) ? WebPAnimEncoderNew(page.width, page.height, &options) : NULL;
    const bool ok = encoder ? encode(encoder, frames, frames_per_second, &page, path, err)
                            : error_set(err, ERR_MACHINE, "cannot write %s: there is not enough memory", path);
    WebPAnimEncoderDelete(encoder);
    WebPPictureFree(&page);
    return ok;
}
