/* GLX and EGL: where frames end, and where programs ask for GL's functions. Their few types are spelled out here, so
 * that no X11 headers are needed. */
#include <stdint.h>

#include "input/preload/frames.h"
#include "input/preload/hooks.h"

#define DRIVERS(function) ((__typeof__(&(function)))driver_symbol(#function))

enum { GLX_WIDTH = 0x801D, GLX_HEIGHT = 0x801E, EGL_HEIGHT = 0x3056, EGL_WIDTH = 0x3057 };

void glXQueryDrawable(void *display, unsigned long drawable, int attribute, unsigned *value);
unsigned eglQuerySurface(void *display, void *surface, int32_t attribute, int32_t *value);

EXPORTED void glXSwapBuffers(void *display, unsigned long drawable) {
    unsigned width = 0, height = 0;
    if (frames_is_recording()) {
        DRIVERS(glXQueryDrawable)(display, drawable, GLX_WIDTH, &width);
        DRIVERS(glXQueryDrawable)(display, drawable, GLX_HEIGHT, &height);
    }
    frames_swap(drawable, (GLsizei)width, (GLsizei)height);
    DRIVERS(glXSwapBuffers)(display, drawable);
}

static void end_egl_frame(void *display, void *surface) {
    int32_t width = 0, height = 0;
    if (frames_is_recording()) {
        DRIVERS(eglQuerySurface)(display, surface, EGL_WIDTH, &width);
        DRIVERS(eglQuerySurface)(display, surface, EGL_HEIGHT, &height);
    }
    frames_swap((uintptr_t)surface, width, height);
}

EXPORTED unsigned eglSwapBuffers(void *display, void *surface) {
    end_egl_frame(display, surface);
    return DRIVERS(eglSwapBuffers)(display, surface);
}

/* The damage is only a hint. */
static unsigned swap_with_damage(void *display, void *surface, const int32_t *rectangles, int32_t count) {
    (void)rectangles, (void)count;
    return eglSwapBuffers(display, surface);
}

static void *find_through(void *(*find)(const char *name), const char *name) {
    return find ? hooks_substitute(name, find(name)) : NULL;
}

EXPORTED void *glXGetProcAddressARB(const char *name) { return find_through(DRIVERS(glXGetProcAddressARB), name); }
EXPORTED void *glXGetProcAddress(const char *name) { return glXGetProcAddressARB(name); }
EXPORTED void *eglGetProcAddress(const char *name) { return find_through(DRIVERS(eglGetProcAddress), name); }

const hook window_hooks[] = {
    {"glXSwapBuffers", (void *)glXSwapBuffers},       {"glXGetProcAddress", (void *)glXGetProcAddress},
    {"eglSwapBuffers", (void *)eglSwapBuffers},       {"eglSwapBuffersWithDamage", (void *)swap_with_damage},
    {"eglGetProcAddress", (void *)eglGetProcAddress}, {0},
};
