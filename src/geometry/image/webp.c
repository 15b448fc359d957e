/* WebP through libwebp. */
#include <webp/decode.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "geometry/image/codec.h"

image *codec_decode_webp(encoded_image file, codec_fault *fault) {
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(file.bytes, file.size, &features) != VP8_STATUS_OK) {
        codec_report_damage(fault, "its header cannot be read");
        return NULL;
    }
    if (!codec_check_size(features.width, features.height, fault) ||
        (features.has_animation && !codec_refuse(fault, "is an animation; save one frame of it")))
        return NULL;
    image *picture = image_create(features.width, features.height, features.has_alpha ? 4 : 3, IMAGE_U8);
    size_t row = codec_row_bytes(picture);
    if ((features.has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto)(file.bytes, file.size, picture->data,
                                                                      row * (size_t)picture->height, (int)row))
        return picture;
    codec_report_damage(fault, "its pixels do not decode");
    image_destroy(picture);
    return NULL;
}

static bool encode_losslessly(const image *picture, WebPMemoryWriter *writer) {
    WebPConfig config;
    WebPPicture source;
    if (!WebPConfigInit(&config) || !WebPConfigLosslessPreset(&config, 1) || !WebPPictureInit(&source))
        return false;
    config.exact = 1; /* or the colour under a transparent pixel is dropped */
    source.use_argb = 1;
    source.width = picture->width;
    source.height = picture->height;
    source.writer = WebPMemoryWrite;
    source.custom_ptr = writer;
    bool ok = (picture->channels == 4 ? WebPPictureImportRGBA : WebPPictureImportRGB)(&source, picture->data,
                                                                                      (int)codec_row_bytes(picture)) &&
              WebPEncode(&config, &source);
    WebPPictureFree(&source);
    return ok;
}

/* The new pixels go into the old container, which holds the metadata. */
bool codec_encode_webp(const image *picture, encoded_image like, text *out, codec_fault *fault) {
    WebPMemoryWriter writer;
    WebPMemoryWriterInit(&writer);
    WebPMux *container = WebPMuxCreate(&(WebPData){like.bytes, like.size}, 0);
    WebPData file = {0};
    bool ok = container && encode_losslessly(picture, &writer) &&
              WebPMuxSetImage(container, &(WebPData){writer.mem, writer.size}, 0) == WEBP_MUX_OK &&
              WebPMuxAssemble(container, &file) == WEBP_MUX_OK;
    if (ok)
        text_add_bytes(out, (const char *)file.bytes, file.size);
    WebPDataClear(&file);
    WebPMuxDelete(container);
    WebPMemoryWriterClear(&writer);
    return ok || codec_refuse(fault, "cannot be written as WebP");
}
