#include "draw/gl/texture_decoding.h"

#include "base/parallel.h"
#include "draw/gl/private.h"

/* Rows that are uploaded and read back at a time, so that the driver holds no copy of the whole. */
enum { STRIP_ROWS = 256 };

/* A compressed one has no layout. */
static const gl_texel_format gl_formats[TEXEL_FORMAT_COUNT] = {
    [TEXELS_R8] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
    [TEXELS_R16] = {GL_R16, GL_RED, GL_UNSIGNED_SHORT},
    [TEXELS_R16F] = {GL_R16F, GL_RED, GL_HALF_FLOAT},
    [TEXELS_R32F] = {GL_R32F, GL_RED, GL_FLOAT},
    [TEXELS_RG8] = {GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
    [TEXELS_RG8_SIGNED] = {GL_RG8_SNORM, GL_RG, GL_BYTE},
    [TEXELS_RG16] = {GL_RG16, GL_RG, GL_UNSIGNED_SHORT},
    [TEXELS_RG16_SIGNED] = {GL_RG16_SNORM, GL_RG, GL_SHORT},
    [TEXELS_RG16F] = {GL_RG16F, GL_RG, GL_HALF_FLOAT},
    [TEXELS_RG32F] = {GL_RG32F, GL_RG, GL_FLOAT},
    [TEXELS_RGB565] = {GL_RGB8, GL_RGB, GL_UNSIGNED_SHORT_5_6_5},
    [TEXELS_RGB8] = {GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE},
    [TEXELS_BGR8] = {GL_RGB8, GL_BGR, GL_UNSIGNED_BYTE},
    [TEXELS_RGBX8] = {GL_RGB8, GL_RGBA, GL_UNSIGNED_BYTE},
    [TEXELS_BGRX8] = {GL_RGB8, GL_BGRA, GL_UNSIGNED_BYTE},
    [TEXELS_RGB16] = {GL_RGB16, GL_RGB, GL_UNSIGNED_SHORT},
    [TEXELS_RGB32F] = {GL_RGB32F, GL_RGB, GL_FLOAT},
    [TEXELS_BGRA4] = {GL_RGBA8, GL_BGRA, GL_UNSIGNED_SHORT_4_4_4_4_REV},
    [TEXELS_BGR5A1] = {GL_RGBA8, GL_BGRA, GL_UNSIGNED_SHORT_1_5_5_5_REV},
    [TEXELS_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    [TEXELS_RGBA8_SIGNED] = {GL_RGBA8_SNORM, GL_RGBA, GL_BYTE},
    [TEXELS_BGRA8] = {GL_RGBA8, GL_BGRA, GL_UNSIGNED_BYTE},
    [TEXELS_RGB10A2] = {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
    [TEXELS_RGBA16] = {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT},
    [TEXELS_RGBA16_SIGNED] = {GL_RGBA16_SNORM, GL_RGBA, GL_SHORT},
    [TEXELS_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
    [TEXELS_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT},
    [TEXELS_BC1] = {.stored = GL_COMPRESSED_RGB_S3TC_DXT1_EXT},
    [TEXELS_BC1_ALPHA] = {.stored = GL_COMPRESSED_RGBA_S3TC_DXT1_EXT},
    [TEXELS_BC2] = {.stored = GL_COMPRESSED_RGBA_S3TC_DXT3_EXT},
    [TEXELS_BC3] = {.stored = GL_COMPRESSED_RGBA_S3TC_DXT5_EXT},
    [TEXELS_BC4] = {.stored = GL_COMPRESSED_RED_RGTC1},
    [TEXELS_BC4_SIGNED] = {.stored = GL_COMPRESSED_SIGNED_RED_RGTC1},
    [TEXELS_BC5] = {.stored = GL_COMPRESSED_RG_RGTC2},
    [TEXELS_BC5_SIGNED] = {.stored = GL_COMPRESSED_SIGNED_RG_RGTC2},
    [TEXELS_BC6H] = {.stored = GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT},
    [TEXELS_BC6H_SIGNED] = {.stored = GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT},
    [TEXELS_BC7] = {.stored = GL_COMPRESSED_RGBA_BPTC_UNORM},
};

static void decode_strip(gl_context *gl, const gpu_texture *strip, const image *whole, void *out) {
    static const GLenum channels[] = {[1] = GL_RED, [3] = GL_RGB, [4] = GL_RGBA};
    static const GLenum types[] = {
        [IMAGE_U8] = GL_UNSIGNED_BYTE, [IMAGE_U16] = GL_UNSIGNED_SHORT, [IMAGE_F32] = GL_FLOAT};
    const gl_texel_format *format = &gl_formats[strip->format];
    const GLsizei width = (GLsizei)strip->width, height = (GLsizei)strip->height;
    if (format->layout)
        gl->TexImage2D(GL_TEXTURE_2D, 0, format->stored, width, height, 0, format->layout, format->type, strip->blocks);
    else
        gl->CompressedTexImage2D(GL_TEXTURE_2D, 0, (GLenum)format->stored, width, height, 0,
                                 (GLsizei)gpu_texture_bytes(strip), strip->blocks);
    gl->GetTexImage(GL_TEXTURE_2D, 0, channels[whole->channels], types[whole->type], out);
}

typedef struct {
    const gpu_texture *texture;
    image *out;
    error *err;
    bool ok;
} decoding;

static void decode(void *context) {
    decoding *job = context;
    gl_context *gl = gl_open(BACKEND_AUTO, job->err);
    if (!gl)
        return;
    const image *out = job->out;
    const size_t row_bytes = (size_t)out->width * (size_t)out->channels * image_value_bytes(out->type);
    GLuint name;
    gl->GenTextures(1, &name);
    gl->BindTexture(GL_TEXTURE_2D, name);
    gl->PixelStorei(GL_PACK_ALIGNMENT, 1);
    gpu_texture strip = *job->texture;
    for (int top = 0; top < out->height; top += STRIP_ROWS) {
        strip.height = out->height - top < STRIP_ROWS ? out->height - top : STRIP_ROWS;
        decode_strip(gl, &strip, out, (char *)out->data + (size_t)top * row_bytes);
        strip.blocks += gpu_texture_bytes(&strip);
    }
    gl->DeleteTextures(1, &name);
    job->ok = gl_check(gl, "decoding a texture", job->err);
    gl_close(gl);
}

bool gl_decode_texture(const gpu_texture *texture, image *out, error *err) {
    decoding job = {texture, out, err, false};
    task decoder = {0};
    if (!task_try_start(&decoder, decode, &job))
        return error_set(err, ERR_MACHINE, "no thread can be started; raise the limit on processes");
    task_wait(&decoder);
    return job.ok;
}
