/* What the files that decode a draw share. */
#pragma once

#include "input/capture/decode_call.h"

/* OpenGL's numbers, as the format uses them. */
enum {
    CODE_LINE_STRIP = 3,
    CODE_TRIANGLES,
    CODE_TRIANGLE_STRIP,
    CODE_TRIANGLE_FAN,
    CODE_FRONT = 0x404,
    CODE_BACK = 0x405,
    CODE_FRONT_AND_BACK = 0x408,
    CODE_CW = 0x900,
    CODE_BYTE = 0x1400,
    CODE_UNSIGNED_BYTE,
    CODE_SHORT,
    CODE_UNSIGNED_SHORT,
    CODE_INT,
    CODE_UNSIGNED_INT,
    CODE_FLOAT,
    CODE_DOUBLE = 0x140A,
    CODE_HALF_FLOAT,
    CODE_FIXED,
    CODE_NEAREST = 0x2600,
    CODE_LINEAR,
    CODE_NEAREST_MIPMAP_NEAREST = 0x2700,
    CODE_LINEAR_MIPMAP_NEAREST,
    CODE_NEAREST_MIPMAP_LINEAR,
    CODE_LINEAR_MIPMAP_LINEAR,
    CODE_REPEAT = 0x2901,
    CODE_TEXTURE_3D = 0x806F,
    CODE_BGRA = 0x80E1,
    CODE_CLAMP_TO_BORDER = 0x812D,
    CODE_UNSIGNED_INT_2_10_10_10_REV = 0x8368,
    CODE_MIRRORED_REPEAT = 0x8370,
    CODE_MIRROR_CLAMP_TO_EDGE = 0x8743,
    CODE_TEXTURE_2D_ARRAY = 0x8C1A,
    CODE_HALF_FLOAT_OES = 0x8D61,
    CODE_INT_2_10_10_10_REV = 0x8D9F,
};

typedef struct {
    draw_call *call;
    const call_request *request;
    const json_t *entry;
    error *err;
} decoding;

/* Reports that `key` of this draw is not as the format has it. Always false. */
bool decoding_fault(const decoding *d, const char *key);

/* A whole number from 0 to 2^32 - 1, which a boolean is too; `usual` where the key is absent. */
bool decoding_count(const decoding *d, const json_t *object, const char *key, size_t usual, size_t *out);

/* A name of the module's, as the engine's shader had it. */
const char *call_name_on_gl(const char *name);

/* Orders what starts with a uint32_t, for qsort and bsearch. */
int decoding_compare_ids(const void *a, const void *b);

/* A float of 16 bits, and an integer of `width` bits. */
double decoding_half(uint16_t bits);
double decoding_integer(uint32_t bits, size_t width, bool is_signed, bool normalized);

/* A buffer's words as a buffer_texture has them. The request's cache owns it. NULL if it is too large. */
const image *decoding_image_of_buffer(const decoding *d, blob bytes);

/* Gives the sampler `name`, which it borrows, its value. */
bool decode_texture(const decoding *d, const char *name, const json_t *entry);

bool decode_resources(const decoding *d, const program *stage);
bool decode_triangles(decoding *d);
bool decode_attributes(decoding *d);
bool decode_textures(decoding *d);
bool decode_positions(decoding *d);
