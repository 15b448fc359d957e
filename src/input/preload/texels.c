#include "input/preload/texels.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "input/preload/writer.h"

enum {
    GROUP_SIDE = 8,      /* as in texels.comp */
    BAND_BYTES = 1 << 24 /* the largest storage block that every driver must allow */
};

typedef struct {
    void *context;
    const char *sampler;
    GLenum type;
    GLuint name;
} copier;

static LIST(copier) copiers;

bool texels_can_be_read(void) { return driver_has(43, 31) && !driver_integer(GL_TRANSFORM_FEEDBACK_ACTIVE); }

static GLuint compile(const texel_request *request) {
    const char *texel = request->type == GL_INT ? "ivec4" : request->type == GL_UNSIGNED_INT ? "uvec4" : "vec4";
    char *source =
        string_format("#version %s\n#define SAMPLER %s\n#define FLAT %d\n#define TEXEL %s\n#define BYTES %d\n%s",
                      driver_is_embedded() ? "310 es" : "430", request->sampler,
                      !strcmp(strstr(request->sampler, "sampler"), "sampler2D"), texel,
                      request->type == GL_UNSIGNED_BYTE, embedded_files[0].bytes);
    GLuint name = GL(CreateShaderProgramv)(GL_COMPUTE_SHADER, 1, (const char **)&source);
    free(source);
    return name;
}

/* 0 if it does not compile. */
static GLuint copier_for(const texel_request *request) {
    copier wanted = {driver_context(), request->sampler, request->type, 0};
    for (const copier *each = copiers.items; each < copiers.items + copiers.count; each++)
        if (each->context == wanted.context && each->sampler == wanted.sampler && each->type == wanted.type)
            wanted.name = each->name;
    if (!wanted.name) {
        wanted.name = compile(request);
        LIST_ADD(copiers, wanted);
    }
    GLint linked = false;
    GL(GetProgramiv)(wanted.name, GL_LINK_STATUS, &linked);
    return linked ? wanted.name : 0;
}

size_t texels_bytes_each(const texel_request *request) { return request->type == GL_UNSIGNED_BYTE ? 4 : 16; }

/* Copies some rows of a layer to `to`, through the bound buffer. */
static bool copy_band(GLuint program, const texel_request *request, GLuint layer, GLuint row, GLuint rows, char *to) {
    const GLuint width = request->size[0];
    const size_t bytes = texels_bytes_each(request) * width * rows;
    GL(BufferData)(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)bytes, NULL, GL_STREAM_READ);
    GL(Uniform3ui)(GL(GetUniformLocation)(program, "origin"), 0, row, layer);
    GL(Uniform2ui)(GL(GetUniformLocation)(program, "size"), width, rows);
    GL(DispatchCompute)((width + GROUP_SIDE - 1) / GROUP_SIDE, (rows + GROUP_SIDE - 1) / GROUP_SIDE, 1);
    GL(MemoryBarrier)(GL_BUFFER_UPDATE_BARRIER_BIT);
    const void *band = GL(MapBufferRange)(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)bytes, GL_MAP_READ_BIT);
    if (!band)
        return false;
    memcpy(to, band, bytes);
    return GL(UnmapBuffer)(GL_SHADER_STORAGE_BUFFER);
}

static digest copy_texels(GLuint program, const texel_request *request) {
    const GLuint height = request->size[1], layers = request->size[2];
    const size_t row_bytes = texels_bytes_each(request) * request->size[0], bytes = row_bytes * height * layers;
    const GLuint most_rows = (GLuint)(BAND_BYTES / row_bytes);
    GLuint buffer;
    GL(GenBuffers)(1, &buffer);
    GL(BindBufferBase)(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    GL(UseProgram)(program);
    GL(Uniform1i)(GL(GetUniformLocation)(program, "source"), (GLint)request->unit);
    GL(Uniform1i)(GL(GetUniformLocation)(program, "level"), request->level);
    GL(Uniform1i)(GL(GetUniformLocation)(program, "border"), request->border);
    GL(Uniform1i)(GL(GetUniformLocation)(program, "srgb"), request->srgb);
    char *texels = NEW(char, bytes);
    bool copied = true;
    for (GLuint layer = 0; layer < layers; layer++)
        for (GLuint row = 0; copied && row < height; row += most_rows)
            copied = copy_band(program, request, layer, row, height - row < most_rows ? height - row : most_rows,
                               texels + row_bytes * ((size_t)layer * height + row));
    const digest data = copied ? writer_data(texels, bytes) : (digest){0};
    free(texels);
    GL(DeleteBuffers)(1, &buffer);
    return data;
}

digest texels_store(const texel_request *request) {
    GLuint program = (GLuint)driver_integer(GL_CURRENT_PROGRAM);
    /* A program that was deleted while in use would be gone for good once ours took its place. */
    GLint deleted = false;
    GL(GetProgramiv)(program, GL_DELETE_STATUS, &deleted);
    GLuint ours = deleted ? 0 : copier_for(request);
    if (!ours)
        return (digest){0};
    GLuint general = (GLuint)driver_integer(GL_SHADER_STORAGE_BUFFER_BINDING);
    GLuint first = (GLuint)driver_indexed(GL_SHADER_STORAGE_BUFFER_BINDING, 0);
    GLintptr start = (GLintptr)driver_indexed(GL_SHADER_STORAGE_BUFFER_START, 0);
    GLsizeiptr size = (GLsizeiptr)driver_indexed(GL_SHADER_STORAGE_BUFFER_SIZE, 0);
    digest data = copy_texels(ours, request);
    if (first && size)
        GL(BindBufferRange)(GL_SHADER_STORAGE_BUFFER, 0, first, start, size);
    else
        GL(BindBufferBase)(GL_SHADER_STORAGE_BUFFER, 0, first);
    GL(BindBuffer)(GL_SHADER_STORAGE_BUFFER, general);
    GL(UseProgram)(program);
    return data;
}

void texels_forget(void) {
    for (size_t i = 0; i < copiers.count; i++)
        if (copiers.items[i].context == driver_context())
            GL(DeleteProgram)(copiers.items[i].name);
    copiers.count = 0;
}
