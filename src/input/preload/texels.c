#include "input/preload/texels.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "input/preload/writer.h"

enum { GROUP_SIDE = 8 /* as in texels.comp */ };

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

static digest copy_texels(GLuint program, const texel_request *request) {
    const GLuint *size = request->size;
    GLsizeiptr bytes = (GLsizeiptr)size[0] * size[1] * size[2] * (request->type == GL_UNSIGNED_BYTE ? 4 : 16);
    if (bytes > (GLuint)driver_integer(GL_MAX_SHADER_STORAGE_BLOCK_SIZE))
        return (digest){0};
    GLuint buffer;
    GL(GenBuffers)(1, &buffer);
    GL(BindBufferBase)(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    GL(BufferData)(GL_SHADER_STORAGE_BUFFER, bytes, NULL, GL_STREAM_READ);
    GL(UseProgram)(program);
    GL(Uniform1i)(GL(GetUniformLocation)(program, "source"), (GLint)request->unit);
    GL(Uniform3uiv)(GL(GetUniformLocation)(program, "size"), 1, size);
    GL(Uniform1i)(GL(GetUniformLocation)(program, "block"), (GLint)request->block);
    GL(Uniform1i)(GL(GetUniformLocation)(program, "level"), request->level);
    GL(Uniform1i)(GL(GetUniformLocation)(program, "border"), request->border);
    GL(Uniform1i)(GL(GetUniformLocation)(program, "srgb"), request->srgb);
    GL(DispatchCompute)((size[0] + GROUP_SIDE - 1) / GROUP_SIDE, (size[1] + GROUP_SIDE - 1) / GROUP_SIDE, size[2]);
    GL(MemoryBarrier)(GL_BUFFER_UPDATE_BARRIER_BIT);
    const void *texels = GL(MapBufferRange)(GL_SHADER_STORAGE_BUFFER, 0, bytes, GL_MAP_READ_BIT);
    digest data = texels ? writer_data(texels, (size_t)bytes) : (digest){0};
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
