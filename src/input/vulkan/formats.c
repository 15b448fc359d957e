#include "input/vulkan/formats.h"

/* Formats that follow one another, and differ only in their kind of number. */
typedef struct {
    VkFormat first, last;
    format_layout layout; /* of the first */
} format_run;

static const format_run runs[] = {
    {VK_FORMAT_R8_UNORM, VK_FORMAT_R8_SRGB, {UNORM, 8, 1, false}},
    {VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8_SRGB, {UNORM, 8, 2, false}},
    {VK_FORMAT_R8G8B8_UNORM, VK_FORMAT_R8G8B8_SRGB, {UNORM, 8, 3, false}},
    {VK_FORMAT_B8G8R8_UNORM, VK_FORMAT_B8G8R8_SRGB, {UNORM, 8, 0, true}},
    {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB, {UNORM, 8, 4, false}},
    {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB, {UNORM, 8, 4, true}},
    {VK_FORMAT_A8B8G8R8_UNORM_PACK32, VK_FORMAT_A8B8G8R8_SRGB_PACK32, {UNORM, 8, 4, false}},
    {VK_FORMAT_A2R10G10B10_UNORM_PACK32, VK_FORMAT_A2R10G10B10_SINT_PACK32, {UNORM, 10, 4, true}},
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_FORMAT_A2B10G10R10_SINT_PACK32, {UNORM, 10, 4, false}},
    {VK_FORMAT_R16_UNORM, VK_FORMAT_R16_SFLOAT, {UNORM, 16, 1, false}},
    {VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16_SFLOAT, {UNORM, 16, 2, false}},
    {VK_FORMAT_R16G16B16_UNORM, VK_FORMAT_R16G16B16_SFLOAT, {UNORM, 16, 3, false}},
    {VK_FORMAT_R16G16B16A16_UNORM, VK_FORMAT_R16G16B16A16_SFLOAT, {UNORM, 16, 4, false}},
    {VK_FORMAT_R32_UINT, VK_FORMAT_R32_SFLOAT, {UINT, 32, 1, false}},
    {VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32_SFLOAT, {UINT, 32, 2, false}},
    {VK_FORMAT_R32G32B32_UINT, VK_FORMAT_R32G32B32_SFLOAT, {UINT, 32, 3, false}},
    {VK_FORMAT_R32G32B32A32_UINT, VK_FORMAT_R32G32B32A32_SFLOAT, {UINT, 32, 4, false}},
    {VK_FORMAT_BC4_UNORM_BLOCK, VK_FORMAT_BC4_SNORM_BLOCK, {UNORM, 8, 0, false}},
    {VK_FORMAT_BC5_UNORM_BLOCK, VK_FORMAT_BC5_SNORM_BLOCK, {UNORM, 8, 0, false}},
    {VK_FORMAT_EAC_R11_UNORM_BLOCK, VK_FORMAT_EAC_R11_SNORM_BLOCK, {UNORM, 11, 0, false}},
    {VK_FORMAT_EAC_R11G11_UNORM_BLOCK, VK_FORMAT_EAC_R11G11_SNORM_BLOCK, {UNORM, 11, 0, false}},
};

static bool is_within(VkFormat format, VkFormat first, VkFormat last) { return format >= first && format <= last; }

format_layout format_describe(VkFormat format) {
    for (const format_run *run = runs; run < runs + COUNT_OF(runs); run++) {
        if (!is_within(format, run->first, run->last))
            continue;
        format_layout layout = run->layout;
        layout.kind += format - run->first;
        if (layout.kind == SRGB && layout.bits > 8)
            layout.kind = SFLOAT;
        return layout;
    }
    if (is_within(format, VK_FORMAT_R4G4_UNORM_PACK8, VK_FORMAT_A1R5G5B5_UNORM_PACK16))
        return (format_layout){.kind = UNORM, .bits = 6};
    if (is_within(format, VK_FORMAT_B10G11R11_UFLOAT_PACK32, VK_FORMAT_E5B9G9R9_UFLOAT_PACK32) ||
        is_within(format, VK_FORMAT_BC6H_UFLOAT_BLOCK, VK_FORMAT_BC6H_SFLOAT_BLOCK))
        return (format_layout){.kind = SFLOAT, .bits = 16};
    /* The other compressed formats come in pairs. */
    if (is_within(format, VK_FORMAT_BC1_RGB_UNORM_BLOCK, VK_FORMAT_ASTC_12x12_SRGB_BLOCK))
        return (format_layout){.kind = (format - VK_FORMAT_BC1_RGB_UNORM_BLOCK) % 2 ? SRGB : UNORM, .bits = 8};
    return (format_layout){.kind = UNKNOWN_NUMBERS};
}

bool format_is_unsigned(VkFormat format) {
    const number_kind kind = format_describe(format).kind;
    return kind == UNORM || kind == SRGB ||
           is_within(format, VK_FORMAT_B10G11R11_UFLOAT_PACK32, VK_FORMAT_E5B9G9R9_UFLOAT_PACK32);
}
