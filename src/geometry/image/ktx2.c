/* Khronos's KTX 2.0 files: the header, and the largest level, which may be packed by Zstandard or zlib. */
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "base/limits.h"
#include "base/memory.h"
#include "geometry/image/codec.h"

/* Offsets in the file. The last two fields are of 64 bits, and describe the largest level. */
enum {
    VULKAN_FORMAT = 12,
    WIDTH = 20,
    HEIGHT = 24,
    DEPTH = 28,
    LAYER_COUNT = 32,
    FACE_COUNT = 36,
    PACKING = 44,
    METADATA_OFFSET = 56,
    METADATA_SIZE = 60,
    LEVEL_OFFSET = 80,
    LEVEL_SIZE = 88,
    HEADER_END = 104,
};

enum { PACKED_NOT, PACKED_BY_BASIS, PACKED_BY_ZSTANDARD, PACKED_BY_ZLIB };

/* Ranges of VkFormat. */
enum { FIRST_ETC = 147, FIRST_ASTC = 157, LAST_ASTC = 184 };

static gpu_texture read_header(encoded_image file) {
    /* A texture of one dimension has a height of 0. */
    gpu_texture texture = {.width = codec_word(file, WIDTH), .height = codec_word(file, HEIGHT)};
    texture.height += !texture.height;
    gpu_texture_set_vulkan_format(&texture, codec_word(file, VULKAN_FORMAT));
    return texture;
}

const char *codec_unsupported_ktx2(encoded_image file) {
    if (file.size < HEADER_END)
        return NULL;
    const uint32_t format = codec_word(file, VULKAN_FORMAT);
    if (!format || codec_word(file, PACKING) == PACKED_BY_BASIS)
        return "Basis";
    if (codec_word(file, FACE_COUNT) > 1)
        return "cube map";
    if (codec_word(file, DEPTH) > 1 || codec_word(file, LAYER_COUNT) > 1)
        return "layered texture";
    if (format >= FIRST_ETC && format <= LAST_ASTC)
        return format < FIRST_ASTC ? "ETC2" : "ASTC";
    return read_header(file).format && codec_word(file, PACKING) <= PACKED_BY_ZLIB ? NULL : "KTX2 with rare texels";
}

/* NULL bytes if that is not inside the file. */
static encoded_image part_of(encoded_image file, uint64_t offset, uint64_t size) {
    const bool is_inside = offset <= file.size && size <= file.size - offset;
    return is_inside ? (encoded_image){file.bytes + offset, size} : (encoded_image){0};
}

static uint64_t long_word(encoded_image file, size_t offset) {
    return (uint64_t)codec_word(file, offset + 4) << 32 | codec_word(file, offset);
}

/* Returns whether it unpacks to just `size` bytes. */
static bool unpack(encoded_image level, uint32_t packing, void *out, size_t size) {
    if (packing == PACKED_BY_ZSTANDARD)
        return ZSTD_decompress(out, size, level.bytes, level.size) == size;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    const bool ok = inflater && libdeflate_zlib_decompress(inflater, level.bytes, level.size, out, size, NULL) ==
                                    LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return ok;
}

/* The value is "r" or "l", and then "d" or "u": the ways in which the columns and the rows run. */
static void orient(encoded_image file, image *picture) {
    static const char key[] = "KTXorientation";
    const encoded_image metadata = part_of(file, codec_word(file, METADATA_OFFSET), codec_word(file, METADATA_SIZE));
    const uint8_t *found = metadata.bytes ? memmem(metadata.bytes, metadata.size, key, sizeof key) : NULL;
    if (found && (size_t)(metadata.bytes + metadata.size - found) >= sizeof key + 2)
        image_mirror(picture, found[sizeof key] == 'l', found[sizeof key + 1] == 'u');
}

image *codec_decode_ktx2(encoded_image file, codec_fault *fault) {
    const encoded_image level = file.size < HEADER_END
                                    ? (encoded_image){0}
                                    : part_of(file, long_word(file, LEVEL_OFFSET), long_word(file, LEVEL_SIZE));
    if (!level.bytes) {
        codec_report_damage(fault, "it ends early");
        return NULL;
    }
    gpu_texture texture = read_header(file);
    if (!codec_check_size(texture.width, texture.height, fault))
        return NULL;
    const size_t size = gpu_texture_bytes(&texture);
    if (size >> 20 > LIMIT_TEXTURE_MIB) {
        codec_refuse(fault, "would unpack past the limit on a texture's size; scale it down");
        return NULL;
    }
    const uint32_t packing = codec_word(file, PACKING);
    uint8_t *unpacked = packing == PACKED_NOT ? NULL : NEW(uint8_t, size);
    texture.blocks = unpacked ? unpacked : level.bytes;
    image *picture = NULL;
    if (unpacked ? unpack(level, packing, unpacked, size) : level.size >= size)
        picture = codec_decode_gpu_texture(&texture, fault);
    else
        codec_report_damage(fault, "its largest level is not of the size that its header gives");
    free(unpacked);
    if (picture)
        orient(file, picture);
    return picture;
}
