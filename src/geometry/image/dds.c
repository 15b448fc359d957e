/* DirectDraw Surface files: the header, and the largest level. */
#include <string.h>

#include "base/memory.h"
#include "geometry/image/codec.h"

/* Offsets in the file. Those from DXGI_FORMAT on are in the further header that the code "DX10" announces. */
enum {
    HEIGHT = 12,
    WIDTH = 16,
    PIXEL_FLAGS = 80,
    FOUR_CC = 84,
    BIT_COUNT = 88,
    MASKS = 92,
    CAPS_2 = 112,
    HEADER_END = 128,
    DXGI_FORMAT = 128,
    MISC_FLAGS = 136,
    ARRAY_SIZE = 140,
    DX10_HEADER_END = 148,
};

enum { HAS_ALPHA = 0x1, HAS_FOUR_CC = 0x4, IS_SIGNED = 0x80000 };
enum { IS_CUBE = 0x200, IS_VOLUME = 0x200000, IS_DX10_CUBE = 0x4 };

/* Direct3D 9's numbers for formats stand in the place of a code, as one character. */
static texel_format format_by_code(const uint8_t *code) {
    static const struct {
        char code[5];
        texel_format format;
    } codes[] = {
        {"DXT1", TEXELS_BC1_ALPHA},  {"DXT2", TEXELS_BC2},          {"DXT3", TEXELS_BC2},  {"DXT4", TEXELS_BC3},
        {"DXT5", TEXELS_BC3},        {"RXGB", TEXELS_BC3},          {"ATI1", TEXELS_BC4},  {"BC4U", TEXELS_BC4},
        {"BC4S", TEXELS_BC4_SIGNED}, {"ATI2", TEXELS_BC5},          {"BC5U", TEXELS_BC5},  {"BC5S", TEXELS_BC5_SIGNED},
        {{36}, TEXELS_RGBA16},       {{110}, TEXELS_RGBA16_SIGNED}, {{111}, TEXELS_R16F},  {{112}, TEXELS_RG16F},
        {{113}, TEXELS_RGBA16F},     {{114}, TEXELS_R32F},          {{115}, TEXELS_RG32F}, {{116}, TEXELS_RGBA32F}};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (!memcmp(code, codes[i].code, 4))
            return codes[i].format;
    return TEXELS_NONE;
}

static texel_format format_by_masks(encoded_image file) {
    static const struct {
        uint32_t bits, red, green, flags;
        texel_format format;
    } layouts[] = {{8, 0xff, 0, 0, TEXELS_R8},
                   {16, 0xffff, 0, 0, TEXELS_R16},
                   {16, 0xff, 0xff00, 0, TEXELS_RG8},
                   {16, 0xff, 0xff00, IS_SIGNED, TEXELS_RG8_SIGNED},
                   {16, 0xf800, 0x7e0, 0, TEXELS_RGB565},
                   {16, 0x7c00, 0x3e0, HAS_ALPHA, TEXELS_BGR5A1},
                   {16, 0xf00, 0xf0, HAS_ALPHA, TEXELS_BGRA4},
                   {24, 0xff, 0xff00, 0, TEXELS_RGB8},
                   {24, 0xff0000, 0xff00, 0, TEXELS_BGR8},
                   {32, 0xff, 0xff00, 0, TEXELS_RGBX8},
                   {32, 0xff, 0xff00, HAS_ALPHA, TEXELS_RGBA8},
                   {32, 0xff, 0xff00, IS_SIGNED, TEXELS_RGBA8_SIGNED},
                   {32, 0xff0000, 0xff00, 0, TEXELS_BGRX8},
                   {32, 0xff0000, 0xff00, HAS_ALPHA, TEXELS_BGRA8},
                   {32, 0xffff, 0xffff0000, 0, TEXELS_RG16},
                   {32, 0xffff, 0xffff0000, IS_SIGNED, TEXELS_RG16_SIGNED}};
    const uint32_t flags = codec_word(file, PIXEL_FLAGS) & (HAS_ALPHA | IS_SIGNED);
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (layouts[i].bits == codec_word(file, BIT_COUNT) && layouts[i].red == codec_word(file, MASKS) &&
            layouts[i].green == codec_word(file, MASKS + 4) && layouts[i].flags == flags)
            return layouts[i].format;
    return TEXELS_NONE;
}

static bool has_code(encoded_image file, size_t offset, const char *code) {
    return file.size >= HEADER_END && codec_word(file, PIXEL_FLAGS) & HAS_FOUR_CC &&
           !memcmp(file.bytes + offset, code, 4);
}

static size_t header_size(encoded_image file) { return has_code(file, FOUR_CC, "DX10") ? DX10_HEADER_END : HEADER_END; }

/* The file must have a whole header. */
static gpu_texture read_header(encoded_image file) {
    gpu_texture texture = {
        .width = codec_word(file, WIDTH), .height = codec_word(file, HEIGHT), .blocks = file.bytes + header_size(file)};
    if (header_size(file) == DX10_HEADER_END) {
        /* Each typeless format comes just before the plain one. */
        static const uint32_t typeless[] = {27, 48, 70, 73, 76, 79, 82, 94, 97};
        uint32_t number = codec_word(file, DXGI_FORMAT);
        for (size_t i = 0; i < COUNT_OF(typeless); i++)
            number += number == typeless[i];
        gpu_texture_set_dxgi_format(&texture, number);
    } else if (codec_word(file, PIXEL_FLAGS) & HAS_FOUR_CC) {
        texture.format = format_by_code(file.bytes + FOUR_CC);
    } else {
        texture.format = format_by_masks(file);
    }
    return texture;
}

const char *codec_unsupported_dds(encoded_image file) {
    if (file.size < header_size(file))
        return NULL;
    const bool is_dx10 = header_size(file) == DX10_HEADER_END;
    if (codec_word(file, CAPS_2) & IS_CUBE || (is_dx10 && codec_word(file, MISC_FLAGS) & IS_DX10_CUBE))
        return "cube map";
    if (codec_word(file, CAPS_2) & IS_VOLUME || (is_dx10 && codec_word(file, ARRAY_SIZE) > 1))
        return "layered texture";
    return read_header(file).format ? NULL : "DDS with rare texels";
}

image *codec_decode_dds(encoded_image file, codec_fault *fault) {
    if (file.size < header_size(file)) {
        codec_report_damage(fault, "its header ends early");
        return NULL;
    }
    const gpu_texture texture = read_header(file);
    if (!codec_check_size(texture.width, texture.height, fault))
        return NULL;
    if (file.size - header_size(file) < gpu_texture_bytes(&texture)) {
        codec_report_damage(fault, "it ends early");
        return NULL;
    }
    return codec_decode_gpu_texture(&texture, fault);
}
