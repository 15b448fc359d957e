#include <stdio.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "draw/gl/private.h"

static const char *chosen_device;

void gl_choose_device(const char *device) { chosen_device = device; }
const char *gl_chosen_device(void) { return chosen_device; }

static bool start_platform(gl_context *gl, gl_backend backend, error *err) {
    /* Falling back would give figures from another device than the one that was asked for. */
    if (chosen_device && backend == BACKEND_AUTO)
        backend = BACKEND_EGL;
    const char *egl_problem = NULL, *osmesa_problem = NULL;
    gl->backend = BACKEND_EGL;
    if (backend != BACKEND_OSMESA && !(egl_problem = gl_start_egl(&gl->platform)))
        return true;
    gl->backend = BACKEND_OSMESA;
    if (backend != BACKEND_EGL && !(osmesa_problem = gl_start_osmesa(&gl->platform)))
        return true;
    if (backend == BACKEND_AUTO)
        return error_set(err, ERR_MACHINE, "no OpenGL: %s (and %s)", egl_problem, osmesa_problem);
    return error_set(err, ERR_MACHINE, "%s", egl_problem ? egl_problem : osmesa_problem);
}

void gl_prepare_process(void) {
    /* llvmpipe starts a thread for every core of the host, whatever the container's quota. One core needs none. */
    char threads[16];
    snprintf(threads, sizeof threads, "%d", parallel_cores() > 1 ? parallel_cores() : 0);
    setenv("LP_NUM_THREADS", threads, false);
    /* Filter 8-bit textures in floating point too. And leave out LLVM's optimiser: Mesa has optimised a shader by then,
     * and each is run so few times that it costs more than it saves. */
    setenv("GALLIVM_PERF", "no_aos_sampling,nopt", false);
}

gl_context *gl_open(gl_backend backend, error *err) {
    gl_context *gl = NEW(gl_context, 1);
    if (!start_platform(gl, backend, err)) {
        free(gl);
        return NULL;
    }
#define GL_LOAD(name) gl->name = (__typeof__(gl->name))gl->platform.find("gl" #name);
    GL_FUNCTIONS(GL_LOAD)
    gl->GenFramebuffers(1, &gl->framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, gl->framebuffer);
    gl->GenBuffers(1, &gl->stream);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl->tiny_target = gl_create_target(gl, GL_RGBA8, 1, 1);
    return gl;
}

void gl_close(gl_context *gl) {
    if (!gl)
        return;
    gl_forget_all(gl);
    for (size_t i = 0; i < gl->programs.count; i++) {
        free(gl->programs.items[i]->key);
        free(gl->programs.items[i]);
    }
    gl->platform.close(gl->platform.library, gl->platform.display, gl->platform.context);
    free(gl->programs.items);
    free(gl->uploads.items);
    free(gl->block_buffers.items);
    free(gl);
}

gl_description gl_describe(const gl_context *gl) {
    gl_description described = {0};
    if (!gl)
        return described;
    described.backend = gl->backend;
    snprintf(described.renderer, sizeof described.renderer, "%s", (const char *)gl->GetString(GL_RENDERER));
    snprintf(described.version, sizeof described.version, "%s", (const char *)gl->GetString(GL_VERSION));
    return described;
}

bool gl_try_backend(gl_backend backend, gl_description *out, error *err) {
    gl_prepare_process();
    gl_context *gl = gl_open(backend, err);
    *out = gl_describe(gl);
    gl_close(gl);
    return out->backend != BACKEND_AUTO;
}

/* llvmpipe 22.3 may free a fence while a rasteriser thread is still signalling it, which corrupts the heap once in some
 * thousand runs on a busy machine. A sync object, never deleted, keeps the fence alive as long as the context. */
void gl_submit(gl_context *gl) {
    gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl->Flush();
}

bool gl_check(gl_context *gl, const char *doing, error *err) {
    GLenum code = gl->GetError();
    if (gl->refusal.kind) {
        *err = gl->refusal;
        return false;
    }
    if (code == GL_OUT_OF_MEMORY)
        return error_set(err, ERR_INPUT, "OpenGL ran out of memory while %s; use fewer vertices or pixels", doing);
    return code == GL_NO_ERROR || error_set(err, ERR_MACHINE, "OpenGL failed while %s (error 0x%04X)", doing, code);
}
