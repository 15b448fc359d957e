#include "input/preload/driver.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static const char *const libraries[] = {"libGLX.so.0", "libGL.so.1", "libEGL.so.1", "libOpenGL.so.0", "libGLESv2.so.2"};

dlsym_function *driver_dlsym(void) {
    static dlsym_function *found;
    if (!found)
        found = (dlsym_function *)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    return found;
}

/* A library that is found stays open, so that what was found in it stays valid when the program closes it. */
static void *symbol_in(size_t library, const char *name) {
    static void *handles[COUNT_OF(libraries)];
    if (!handles[library])
        handles[library] = dlopen(libraries[library], RTLD_LAZY | RTLD_NOLOAD);
    return handles[library] ? driver_dlsym()(handles[library], name) : NULL;
}

void *driver_symbol(const char *name) {
    void *address = NULL;
    for (size_t i = 0; !address && i < COUNT_OF(libraries); i++)
        address = symbol_in(i, name);
    return address;
}

bool driver_exports(const char *name, const void *address) {
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (symbol_in(i, name) == address)
            return true;
    return false;
}

/* What either window system returns serves the contexts of both. */
void *driver_function(void **cache, const char *name) {
    if (!*cache) {
        void *find = driver_symbol("glXGetProcAddressARB");
        if (!find)
            find = driver_symbol("eglGetProcAddress");
        *cache = find ? ((void *(*)(const char *))find)(name) : driver_dlsym()(RTLD_NEXT, name);
    }
    return *cache;
}

static struct {
    void *(*glx_context)(void), *(*egl_context)(void), *(*egl_surface)(int32_t which);
    unsigned long (*glx_drawable)(void);
} current;

static void *known_context(void) {
    void *context = current.glx_context ? current.glx_context() : NULL;
    return context || !current.egl_context ? context : current.egl_context();
}

/* Every draw asks, so the libraries are searched again only when those that were found have no context. */
void *driver_context(void) {
    if (!known_context()) {
        current.glx_drawable = (unsigned long (*)(void))driver_symbol("glXGetCurrentDrawable");
        current.egl_surface = (void *(*)(int32_t))driver_symbol("eglGetCurrentSurface");
        current.glx_context = (void *(*)(void))driver_symbol("glXGetCurrentContext");
        current.egl_context = (void *(*)(void))driver_symbol("eglGetCurrentContext");
    }
    return known_context();
}

uintptr_t driver_surface(void) {
    enum { EGL_DRAW = 0x3059 };
    if (!driver_context())
        return 0;
    if (current.glx_context && current.glx_drawable && current.glx_context())
        return current.glx_drawable();
    return current.egl_surface ? (uintptr_t)current.egl_surface(EGL_DRAW) : 0;
}

static const char *version(void) {
    const char *string = (const char *)GL(GetString)(GL_VERSION);
    return string ? string : "";
}

bool driver_is_embedded(void) { return string_starts_with(version(), "OpenGL ES"); }

bool driver_has(int desktop, int embedded) {
    const char *string = version();
    char *end;
    long major = strtol(string + strcspn(string, "0123456789"), &end, 10), minor = *end ? strtol(end + 1, NULL, 10) : 0;
    return 10 * major + minor >= (driver_is_embedded() ? embedded : desktop);
}

GLint driver_integer(GLenum name) {
    GLint value = 0;
    GL(GetIntegerv)(name, &value);
    return value;
}

GLint64 driver_indexed(GLenum name, GLuint index) {
    GLint64 value = 0;
    GL(GetInteger64i_v)(name, index, &value);
    return value;
}
