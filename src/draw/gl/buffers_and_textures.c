/* Buffers, textures and render targets. */
#include "base/limits.h"
#include "draw/gl/private.h"

static gl_upload *upload_for(gl_context *gl, const void *data) {
    for (size_t i = 0; i < gl->uploads.count; i++)
        if (gl->uploads.items[i].data == data)
            return &gl->uploads.items[i];
    LIST_ADD(gl->uploads, (gl_upload){.data = data});
    return &gl->uploads.items[gl->uploads.count - 1];
}

void gl_forget(gl_context *gl, const void *data) {
    if (!gl)
        return;
    gl_upload *known = upload_for(gl, data);
    gl->DeleteTextures(1, &known->texture);
    gl->DeleteBuffers(1, &known->buffer);
    *known = gl->uploads.items[--gl->uploads.count];
}

void gl_forget_all(gl_context *gl) {
    while (gl && gl->uploads.count)
        gl_forget(gl, gl->uploads.items[0].data);
}

GLuint gl_upload_buffer(gl_context *gl, const void *data, size_t bytes) {
    gl_upload *known = upload_for(gl, data);
    bool fresh = !known->buffer;
    if (fresh)
        gl->GenBuffers(1, &known->buffer);
    gl->BindBuffer(GL_ARRAY_BUFFER, known->buffer);
    if (fresh)
        gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, data, GL_STATIC_DRAW);
    return known->buffer;
}

static GLint minifying_filter(const minification *minified) {
    static const GLint filters[2][3] = {{GL_LINEAR, GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR},
                                        {GL_NEAREST, GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR}};
    return filters[minified->nearest][minified->level_count ? 1 + minified->blends_levels : 0];
}

static void set_sampling(gl_context *gl, GLenum target, const uniform *value, bool nearest) {
    static const GLint modes[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT, GL_MIRROR_CLAMP_TO_EDGE,
                                  GL_CLAMP_TO_BORDER};
    const GLint filter = nearest ? GL_NEAREST : GL_LINEAR;
    const minification *minified = value->minified;
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, minified ? minifying_filter(minified) : filter);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, modes[value->wrap[0]]);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, modes[value->wrap[1]]);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_R, modes[value->wrap[2]]);
    gl->TexParameterfv(target, GL_TEXTURE_BORDER_COLOR, value->border);
    if (!minified)
        return;
    gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, minified->level_count);
    gl->TexParameterfv(target, GL_TEXTURE_LOD_BIAS, &(GLfloat){(GLfloat)minified->bias});
    gl->TexParameterfv(target, GL_TEXTURE_MIN_LOD, &(GLfloat){(GLfloat)minified->least});
    gl->TexParameterfv(target, GL_TEXTURE_MAX_LOD, &(GLfloat){(GLfloat)minified->most});
}

/* What a sampler's type asks of its texture. `texels` is GL_FLOAT, GL_INT or GL_UNSIGNED_INT. */
typedef struct {
    GLenum target, texels;
} texture_kind;

static texture_kind kind_for(GLenum sampler_type) {
    switch (sampler_type) {
    case GL_INT_SAMPLER_2D: return (texture_kind){GL_TEXTURE_2D, GL_INT};
    case GL_UNSIGNED_INT_SAMPLER_2D: return (texture_kind){GL_TEXTURE_2D, GL_UNSIGNED_INT};
    case GL_SAMPLER_2D_ARRAY: return (texture_kind){GL_TEXTURE_2D_ARRAY, GL_FLOAT};
    case GL_INT_SAMPLER_2D_ARRAY: return (texture_kind){GL_TEXTURE_2D_ARRAY, GL_INT};
    case GL_UNSIGNED_INT_SAMPLER_2D_ARRAY: return (texture_kind){GL_TEXTURE_2D_ARRAY, GL_UNSIGNED_INT};
    case GL_SAMPLER_3D: return (texture_kind){GL_TEXTURE_3D, GL_FLOAT};
    case GL_INT_SAMPLER_3D: return (texture_kind){GL_TEXTURE_3D, GL_INT};
    case GL_UNSIGNED_INT_SAMPLER_3D: return (texture_kind){GL_TEXTURE_3D, GL_UNSIGNED_INT};
    default: return (texture_kind){GL_TEXTURE_2D, GL_FLOAT};
    }
}

/* llvmpipe has no texture of 2 GiB, and stores three channels as four. */
static bool fits(const image *picture, size_t value_bytes) {
    size_t channels = picture->channels == 3 ? 4 : (size_t)picture->channels;
    return (size_t)picture->width * (size_t)picture->height * channels * value_bytes <= (size_t)LIMIT_TEXTURE_MIB << 20;
}

/* As 8 bits only when 16 would not fit: a driver may round the filtered value of such a texture to 8 bits again, which
 * is 0.45 degrees. gl_prepare_process tells llvmpipe not to. */
static gl_texel_format format_for(const uniform *value, GLenum texels) {
    static const GLenum layouts[2][4] = {{GL_RED, GL_RG, GL_RGB, GL_RGBA},
                                         {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER}};
    static const GLenum types[] = {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_FLOAT, GL_UNSIGNED_INT, GL_INT};
    static const GLint formats[2][4] = {{GL_R16, GL_RG16, GL_RGBA16, GL_RGBA16},
                                        {GL_R32F, GL_RG32F, GL_RGBA32F, GL_RGBA32F}};
    const image *picture = value->image;
    bool integers = texels != GL_FLOAT && picture->type != IMAGE_F32;
    GLint stored = integers      ? texels == GL_INT ? GL_RGBA32I : GL_RGBA32UI
                   : value->srgb ? GL_SRGB8_ALPHA8
                                 : formats[picture->type > IMAGE_U16][picture->channels - 1];
    if (!integers && !value->srgb && picture->type == IMAGE_U8 && !fits(picture, sizeof(GLushort)))
        stored = GL_RGBA8;
    return (gl_texel_format){stored, layouts[integers][picture->channels - 1], types[picture->type]};
}

static void upload_level(gl_context *gl, const uniform *value, texture_kind kind, int level) {
    const image *picture = level ? value->minified->levels[level - 1] : value->image;
    gl_texel_format format = format_for(value, kind.texels);
    bool layered = kind.target != GL_TEXTURE_2D;
    int layers = uniform_layers_at(value, level), rows = picture->height / layers;
    if (layered)
        gl->TexImage3D(kind.target, level, format.stored, picture->width, rows, layers, 0, format.layout, format.type,
                       NULL);
    else
        gl->TexImage2D(kind.target, level, format.stored, picture->width, rows, 0, format.layout, format.type, NULL);
    size_t row_bytes = (size_t)picture->width * (size_t)picture->channels * image_value_bytes(picture->type);
    for (int row = 0; row < rows * (layered ? layers : 1); row++) {
        const char *from =
            (const char *)picture->data + (size_t)(value->from_top ? row : picture->height - 1 - row) * row_bytes;
        if (layered)
            gl->TexSubImage3D(kind.target, level, 0, row % rows, row / rows, picture->width, 1, 1, format.layout,
                              format.type, from);
        else
            gl->TexSubImage2D(kind.target, level, 0, row, picture->width, 1, format.layout, format.type, from);
    }
}

static void upload_image(gl_context *gl, const uniform *value, texture_kind kind) {
    const image *picture = value->image;
    if (!fits(picture, image_value_bytes(picture->type))) {
        error_write(&gl->refusal, ERR_INPUT,
                    "a %d x %d image of %zu bits is past the limit of %d MiB in a texture; scale it down, or save it "
                    "with fewer bits",
                    picture->width, picture->height, 8 * image_value_bytes(picture->type), LIMIT_TEXTURE_MIB);
        return;
    }
    for (int level = 0; level <= (value->minified ? value->minified->level_count : 0); level++)
        upload_level(gl, value, kind, level);
    const GLint grey[] = {GL_RED, GL_RED, GL_RED, picture->channels == 2 ? GL_GREEN : GL_ONE};
    if (picture->channels < 3)
        gl->TexParameteriv(kind.target, GL_TEXTURE_SWIZZLE_RGBA, grey);
}

void gl_bind_texture(gl_context *gl, const uniform *value, GLenum sampler_type) {
    if (!value || (!value->image && !value->buffer)) {
        gl->BindTexture(GL_TEXTURE_2D, value ? value->depth_texture : 0);
        return;
    }
    GLuint buffer = value->buffer ? gl_upload_buffer(gl, value->buffer, value->bytes) : 0;
    texture_kind kind = kind_for(sampler_type);
    if (kind.target == GL_TEXTURE_3D && !value->volume) {
        gl->BindTexture(GL_TEXTURE_3D, 0);
        return;
    }
    /* An image that is the other way up is another texture, and so is known by another address. */
    gl_upload *known = upload_for(gl, value->buffer     ? value->buffer
                                      : value->from_top ? value->image->data
                                                        : value->image);
    bool fresh = !known->texture;
    if (fresh)
        gl->GenTextures(1, &known->texture);
    gl->BindTexture(buffer ? GL_TEXTURE_BUFFER : kind.target, known->texture);
    if (value->buffer) {
        GLenum words = value->scalar_texels ? GL_R32UI : GL_RGBA32UI;
        gl->TexBuffer(GL_TEXTURE_BUFFER, sampler_type == GL_SAMPLER_BUFFER ? GL_RGBA32F : words, buffer);
        return;
    }
    if (fresh)
        upload_image(gl, value, kind);
    set_sampling(gl, kind.target, value, value->nearest || kind.texels != GL_FLOAT);
}

GLuint gl_create_target(gl_context *gl, GLenum format, int width, int height) {
    bool depth = format == GL_DEPTH_COMPONENT32F, integer = format == GL_RGBA32UI;
    GLuint texture;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0,
                   depth     ? GL_DEPTH_COMPONENT
                   : integer ? GL_RGBA_INTEGER
                             : GL_RGBA,
                   integer ? GL_UNSIGNED_INT : GL_FLOAT, NULL);
    set_sampling(gl, GL_TEXTURE_2D, &(uniform){.wrap = {WRAP_CLAMP, WRAP_CLAMP}}, !depth);
    if (depth)
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    return texture;
}

void gl_set_targets(gl_context *gl, GLuint first, GLuint second, GLuint depth, int width, int height) {
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, first, 0);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, second, 0);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
    const GLenum buffers[] = {first ? GL_COLOR_ATTACHMENT0 : GL_NONE, second ? GL_COLOR_ATTACHMENT1 : GL_NONE};
    gl->DrawBuffers(second ? 2 : 1, buffers);
    gl->ReadBuffer(buffers[0]);
    gl->Viewport(0, 0, width, height);
    (depth ? gl->Enable : gl->Disable)(GL_DEPTH_TEST);
}
