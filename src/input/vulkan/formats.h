/* What a VkFormat holds. */
#pragma once

#include <stdbool.h>

#include "input/vulkan/objects.h"

/* In the order in which Vulkan lists them. */
typedef enum { UNORM, SNORM, USCALED, SSCALED, UINT, SINT, SRGB, SFLOAT, UNKNOWN_NUMBERS } number_kind;

typedef struct {
    number_kind kind;    /* unknown for depth, and for the formats of extensions */
    uint32_t bits;       /* of the widest colour channel */
    uint32_t components; /* 0 if it cannot be a vertex attribute of GL's */
    bool is_bgra;
} format_layout;

format_layout format_describe(VkFormat format);

/* Whether it clamps a negative colour to 0. */
bool format_is_unsigned(VkFormat format);
