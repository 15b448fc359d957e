/* The GPU formats that DDS and KTX2 files hold. */
#pragma once

#include <stddef.h>

/* X(constant, name, bytes in a block, texels along its side, channels, the image_type that holds its values,
 *   DXGI_FORMAT, the same as sRGB, VkFormat, the same as sRGB). 0 where an API has no such format. */
#define TEXEL_FORMATS(X)                                                                                               \
    X(R8, "R8", 1, 1, 1, IMAGE_U8, 61, 0, 9, 15)                                                                       \
    X(R16, "R16", 2, 1, 1, IMAGE_U16, 56, 0, 70, 0)                                                                    \
    X(R16F, "R16F", 2, 1, 1, IMAGE_F32, 54, 0, 76, 0)                                                                  \
    X(R32F, "R32F", 4, 1, 1, IMAGE_F32, 41, 0, 100, 0)                                                                 \
    X(RG8, "RG8", 2, 1, 2, IMAGE_U8, 49, 0, 16, 22)                                                                    \
    X(RG8_SIGNED, "signed RG8", 2, 1, 2, IMAGE_F32, 51, 0, 17, 0)                                                      \
    X(RG16, "RG16", 4, 1, 2, IMAGE_U16, 35, 0, 77, 0)                                                                  \
    X(RG16_SIGNED, "signed RG16", 4, 1, 2, IMAGE_F32, 37, 0, 78, 0)                                                    \
    X(RG16F, "RG16F", 4, 1, 2, IMAGE_F32, 34, 0, 83, 0)                                                                \
    X(RG32F, "RG32F", 8, 1, 2, IMAGE_F32, 16, 0, 103, 0)                                                               \
    X(RGB565, "RGB565", 2, 1, 3, IMAGE_U8, 85, 0, 4, 0)                                                                \
    X(RGB8, "RGB8", 3, 1, 3, IMAGE_U8, 0, 0, 23, 29)                                                                   \
    X(BGR8, "BGR8", 3, 1, 3, IMAGE_U8, 0, 0, 30, 36)                                                                   \
    X(RGBX8, "RGBX8", 4, 1, 3, IMAGE_U8, 0, 0, 0, 0)                                                                   \
    X(BGRX8, "BGRX8", 4, 1, 3, IMAGE_U8, 88, 93, 0, 0)                                                                 \
    X(RGB16, "RGB16", 6, 1, 3, IMAGE_U16, 0, 0, 84, 0)                                                                 \
    X(RGB32F, "RGB32F", 12, 1, 3, IMAGE_F32, 6, 0, 106, 0)                                                             \
    X(BGRA4, "BGRA4", 2, 1, 4, IMAGE_U8, 115, 0, 0, 0)                                                                 \
    X(BGR5A1, "BGR5A1", 2, 1, 4, IMAGE_U8, 86, 0, 8, 0)                                                                \
    X(RGBA8, "RGBA8", 4, 1, 4, IMAGE_U8, 28, 29, 37, 43)                                                               \
    X(RGBA8_SIGNED, "signed RGBA8", 4, 1, 4, IMAGE_F32, 31, 0, 38, 0)                                                  \
    X(BGRA8, "BGRA8", 4, 1, 4, IMAGE_U8, 87, 91, 44, 50)                                                               \
    X(RGB10A2, "RGB10A2", 4, 1, 4, IMAGE_U16, 24, 0, 64, 0)                                                            \
    X(RGBA16, "RGBA16", 8, 1, 4, IMAGE_U16, 11, 0, 91, 0)                                                              \
    X(RGBA16_SIGNED, "signed RGBA16", 8, 1, 4, IMAGE_F32, 13, 0, 92, 0)                                                \
    X(RGBA16F, "RGBA16F", 8, 1, 4, IMAGE_F32, 10, 0, 97, 0)                                                            \
    X(RGBA32F, "RGBA32F", 16, 1, 4, IMAGE_F32, 2, 0, 109, 0)                                                           \
    X(BC1, "BC1", 8, 4, 3, IMAGE_U8, 0, 0, 131, 132)                                                                   \
    X(BC1_ALPHA, "BC1", 8, 4, 4, IMAGE_U8, 71, 72, 133, 134)                                                           \
    X(BC2, "BC2", 16, 4, 4, IMAGE_U8, 74, 75, 135, 136)                                                                \
    X(BC3, "BC3", 16, 4, 4, IMAGE_U8, 77, 78, 137, 138)                                                                \
    X(BC4, "BC4", 8, 4, 1, IMAGE_U8, 80, 0, 139, 0)                                                                    \
    X(BC4_SIGNED, "signed BC4", 8, 4, 1, IMAGE_F32, 81, 0, 140, 0)                                                     \
    X(BC5, "BC5", 16, 4, 2, IMAGE_U8, 83, 0, 141, 0)                                                                   \
    X(BC5_SIGNED, "signed BC5", 16, 4, 2, IMAGE_F32, 84, 0, 142, 0)                                                    \
    X(BC6H, "BC6H", 16, 4, 3, IMAGE_F32, 95, 0, 143, 0)                                                                \
    X(BC6H_SIGNED, "signed BC6H", 16, 4, 3, IMAGE_F32, 96, 0, 144, 0)                                                  \
    X(BC7, "BC7", 16, 4, 4, IMAGE_U8, 98, 99, 145, 146)

#define TEXEL_CONSTANT(constant, ...) TEXELS_##constant,
typedef enum { TEXELS_NONE, TEXEL_FORMATS(TEXEL_CONSTANT) TEXEL_FORMAT_COUNT } texel_format;
#undef TEXEL_CONSTANT
