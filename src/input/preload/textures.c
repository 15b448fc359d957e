#include "input/preload/textures.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "input/preload/texels.h"
#include "input/preload/texture_budget.h"
#include "input/preload/writer.h"

enum {
    /* Bones and instances come in small textures that change from draw to draw. The rest are read once in a frame. */
    MOST_CHANGING_TEXELS = 512 * 512,
};

typedef struct {
    GLenum type, target, binding, scalar;
    const char *glsl; /* NULL for those that are not read */
} sampler_kind;

#define EACH_SCALAR(shape, glsl)                                                                                       \
    {GL_SAMPLER_##shape, GL_TEXTURE_##shape, GL_TEXTURE_BINDING_##shape, GL_FLOAT, glsl},                              \
        {GL_INT_SAMPLER_##shape, GL_TEXTURE_##shape, GL_TEXTURE_BINDING_##shape, GL_INT, "i" glsl},                    \
        {GL_UNSIGNED_INT_SAMPLER_##shape, GL_TEXTURE_##shape, GL_TEXTURE_BINDING_##shape, GL_UNSIGNED_INT, "u" glsl},

static const sampler_kind kinds[] = {
    // clang-format off
    EACH_SCALAR(2D, "sampler2D") EACH_SCALAR(2D_ARRAY, "sampler2DArray") EACH_SCALAR(3D, "sampler3D")
    {.type = GL_SAMPLER_1D, .target = GL_TEXTURE_1D},
    // clang-format on
    {.type = GL_SAMPLER_CUBE, .target = GL_TEXTURE_CUBE_MAP},
    {.type = GL_SAMPLER_CUBE_SHADOW, .target = GL_TEXTURE_CUBE_MAP},
    {.type = GL_SAMPLER_2D_SHADOW, .target = GL_TEXTURE_2D},
    {.type = GL_SAMPLER_2D_ARRAY_SHADOW, .target = GL_TEXTURE_2D_ARRAY},
    {.type = GL_SAMPLER_2D_RECT, .target = GL_TEXTURE_RECTANGLE},
    {.type = GL_SAMPLER_BUFFER, .target = GL_TEXTURE_BUFFER},
    {.type = GL_INT_SAMPLER_BUFFER, .target = GL_TEXTURE_BUFFER},
    {.type = GL_UNSIGNED_INT_SAMPLER_BUFFER, .target = GL_TEXTURE_BUFFER},
};

typedef struct {
    void *context;
    GLint name, sampler, level;
    digest data;
} stored_texture;

static LIST(stored_texture) this_frame;

static const sampler_kind *kind_of(GLenum type) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].type == type)
            return &kinds[i];
    return NULL;
}

bool textures_know(GLenum sampler_type) { return kind_of(sampler_type); }

void textures_forget(void) {
    this_frame.count = 0;
    texture_budget_renew();
}

/* A sampler object on the unit overrides the texture's own settings. */
static GLfloat sampling_real(GLenum target, GLenum name) {
    GLfloat value = 0;
    GLint sampler = driver_integer(GL_SAMPLER_BINDING);
    if (sampler)
        GL(GetSamplerParameterfv)((GLuint)sampler, name, &value);
    else
        GL(GetTexParameterfv)(target, name, &value);
    return value;
}

static GLint sampling(GLenum target, GLenum name) { return (GLint)sampling_real(target, name); }

static GLint of_texture(GLenum target, GLenum name) {
    GLint value = 0;
    GL(GetTexParameteriv)(target, name, &value);
    return value;
}

/* `level` is counted from the base level. */
static GLint of_level(GLenum target, GLint level, GLenum name) {
    GLint value = 0;
    GL(GetTexLevelParameteriv)(target, of_texture(target, GL_TEXTURE_BASE_LEVEL) + level, name, &value);
    return value;
}

static GLint of_base_level(GLenum target, GLenum name) { return of_level(target, 0, name); }

static bool is_srgb(GLint format) {
    enum { SRGB_DXT1 = 0x8C4C, SRGB_ALPHA_DXT5 = 0x8C4F };
    return (format >= GL_SRGB && format <= GL_COMPRESSED_SRGB_ALPHA) ||
           (format >= SRGB_DXT1 && format <= SRGB_ALPHA_DXT5) || format == GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM ||
           format == GL_COMPRESSED_SRGB8_ETC2 || format == GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2 ||
           format == GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC ||
           (format >= GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR && format <= GL_COMPRESSED_SRGB8_ALPHA8_ASTC_12x12_KHR);
}

static bool has_extension(const char *name) {
    for (GLint i = driver_integer(GL_NUM_EXTENSIONS); i-- > 0;)
        if (!strcmp((const char *)GL(GetStringi)(GL_EXTENSIONS, (GLuint)i), name))
            return true;
    return false;
}

/* The program's lookups then give an sRGB texture as it is stored, though our texelFetch still decodes it. */
static bool skips_decoding(GLenum target) {
    enum { SRGB_DECODE = 0x8A48, SKIP_DECODE = 0x8A4A };
    return has_extension("GL_EXT_texture_sRGB_decode") && sampling(target, SRGB_DECODE) == SKIP_DECODE;
}

static texel_request request_for(const sampler_kind *kind, GLuint unit) {
    texel_request request = {.sampler = kind->glsl, .unit = unit, .type = kind->scalar};
    const GLenum sides[] = {GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT, GL_TEXTURE_DEPTH};
    for (int i = 0; i < 3; i++) {
        GLint side = of_base_level(kind->target, sides[i]);
        request.size[i] = side > 1 ? (GLuint)side : 1;
    }
    /* Luminance and alpha textures have no red to ask about, and so are stored as floats. */
    GLint red_type = of_base_level(kind->target, GL_TEXTURE_RED_TYPE);
    GLint red_bits = of_base_level(kind->target, GL_TEXTURE_RED_SIZE);
    if (kind->scalar == GL_FLOAT && red_type == GL_UNSIGNED_NORMALIZED && red_bits <= 8)
        request.type = GL_UNSIGNED_BYTE;
    request.srgb = request.type == GL_UNSIGNED_BYTE && is_srgb(of_base_level(kind->target, GL_TEXTURE_INTERNAL_FORMAT));
    return request;
}

/* What this frame has stored of that level of the bound texture, or NULL. */
static const stored_texture *find_stored(GLint name, GLint level) {
    void *context = driver_context();
    const GLint sampler = driver_integer(GL_SAMPLER_BINDING);
    for (const stored_texture *each = this_frame.items; each < this_frame.items + this_frame.count; each++)
        if (each->name == name && each->context == context && each->sampler == sampler && each->level == level)
            return each;
    return NULL;
}

/* "" if it cannot be read. */
static digest data_of(const texel_request *request, GLint name, bool may_change) {
    const stored_texture *stored = may_change ? NULL : find_stored(name, request->level);
    if (stored)
        return stored->data;
    const digest data = texels_store(request);
    if (!may_change)
        LIST_ADD(this_frame,
                 (stored_texture){driver_context(), name, driver_integer(GL_SAMPLER_BINDING), request->level, data});
    return data;
}

static size_t count_texels(const texel_request *request) {
    return (size_t)request->size[0] * request->size[1] * request->size[2];
}

static void write_texels(text *out, const texel_request *request, digest data) {
    writer_member(out, "width", request->size[0]);
    writer_member(out, "height", request->size[1]);
    writer_member(out, "layers", request->size[2]);
    writer_member(out, "type", request->type);
    writer_text_member(out, "data", data.hex);
}

static void record_wrapping(text *out, const sampler_kind *kind, texel_request request) {
    static const GLenum axes[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
    writer_key(out, "wrap");
    writer_open(out, "[");
    for (size_t axis = 0; axis < (kind->target == GL_TEXTURE_3D ? 3u : 2u); axis++) {
        const GLint mode = sampling(kind->target, axes[axis]);
        request.border |= mode == GL_CLAMP_TO_BORDER;
        writer_number(out, mode);
    }
    text_add(out, "]");
    if (!request.border || kind->scalar != GL_FLOAT)
        return;
    request.size[0] = request.size[1] = request.size[2] = 1;
    request.type = GL_FLOAT;
    const digest data = texels_store(&request);
    if (*data.hex)
        text_format(out, ",\"border\":{\"data\":\"%s\"}", data.hex);
}

/* Moves the request on to the next mipmap, if the texture has one. */
static bool go_coarser(texel_request *request, GLenum target) {
    const size_t before = count_texels(request);
    for (int axis = 0; axis < (target == GL_TEXTURE_3D ? 3 : 2); axis++)
        if (request->size[axis] > 1)
            request->size[axis] /= 2;
    request->level++;
    return count_texels(request) < before &&
           of_texture(target, GL_TEXTURE_BASE_LEVEL) + request->level <= of_texture(target, GL_TEXTURE_MAX_LEVEL) &&
           of_level(target, request->level, GL_TEXTURE_WIDTH);
}

static void record_minification(text *out, GLenum target, texel_request request, GLint name, bool may_change) {
    const GLint filter = sampling(target, GL_TEXTURE_MIN_FILTER);
    writer_member(out, "min_filter", filter);
    writer_key(out, "lod");
    writer_open(out, "[");
    writer_number(out, sampling_real(target, GL_TEXTURE_MIN_LOD));
    writer_number(out, sampling_real(target, GL_TEXTURE_MAX_LOD));
    writer_number(out, driver_is_embedded() ? 0 : sampling_real(target, GL_TEXTURE_LOD_BIAS));
    text_add(out, "],\"levels\":[");
    while (filter != GL_NEAREST && filter != GL_LINEAR && go_coarser(&request, target)) {
        const digest data = data_of(&request, name, may_change);
        if (!*data.hex)
            break;
        writer_open(out, "{");
        writer_text_member(out, "data", data.hex);
        text_add(out, "}");
    }
    text_add(out, "]");
}

static void record_bound(text *out, const char *sampler, const sampler_kind *kind, GLuint unit, bool for_vertices) {
    texel_request request = request_for(kind, unit);
    if (!for_vertices && (kind->target == GL_TEXTURE_3D || of_base_level(kind->target, GL_TEXTURE_DEPTH_SIZE)))
        return;
    size_t texels = count_texels(&request);
    GLint name = driver_integer(kind->binding);
    const texture_cost cost = {sampler, for_vertices, texels, texels_bytes_each(&request)};
    if (!find_stored(name, 0) && !texture_budget_admits(cost))
        return;
    const bool may_change = !name || (for_vertices && texels <= MOST_CHANGING_TEXELS);
    digest data = data_of(&request, name, may_change);
    if (!*data.hex)
        return;
    write_texels(out, &request, data);
    writer_flag(out, "srgb", request.srgb && !skips_decoding(kind->target));
    writer_member(out, "filter", sampling(kind->target, GL_TEXTURE_MAG_FILTER));
    record_wrapping(out, kind, request);
    if (for_vertices)
        record_minification(out, kind->target, request, name, may_change);
}

void textures_record(text *out, const char *sampler, GLenum sampler_type, GLuint unit, bool for_vertices) {
    const sampler_kind *kind = kind_of(sampler_type);
    writer_open(out, "{");
    writer_member(out, "target", kind->target);
    if (kind->glsl && texels_can_be_read()) {
        GLint active = driver_integer(GL_ACTIVE_TEXTURE);
        GL(ActiveTexture)(GL_TEXTURE0 + unit);
        record_bound(out, sampler, kind, unit, for_vertices);
        GL(ActiveTexture)((GLenum)active);
    }
    text_add(out, "}");
}
