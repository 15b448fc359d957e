/* The input is a DDS or KTX2 file. Mesa is left out: a stand-in reads every byte that it would be given. */
#include "geometry/image/gpu_texture.h"
#include "fuzz.h"
#include "geometry/image/map_damage.h"
#include "geometry/image/two_channel_map.h"

static bool decode(const gpu_texture *texture, image *out, error *err) {
    (void)err;
    const size_t texels = (size_t)out->width * (size_t)out->height;
    for (size_t i = 0; i < gpu_texture_bytes(texture); i++)
        ((uint8_t *)out->data)[i % (texels * (size_t)out->channels)] ^= texture->blocks[i];
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 4 || (memcmp(bytes, "DDS ", 4) != 0 && memcmp(bytes, "\xabKTX", 4) != 0))
        return 0;
    gpu_texture_decoder = decode;
    error err = {0};
    image *picture = image_decode(bytes, size, "a.dds", &err);
    require_outcome(picture, &err);
    image *expanded = picture ? two_channel_map_expand(picture) : NULL;
    if (picture && picture->type == IMAGE_U8)
        map_damage_of(&(map_texels){.picture = expanded ? expanded : picture});
    image_destroy(expanded);
    image_destroy(picture);
    return 0;
}
