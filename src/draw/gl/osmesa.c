/* A context from OSMesa. Mesa 25.1 dropped it, header and all, so the little that is needed is declared here. */
#include <dlfcn.h>
#include <stdlib.h>

#include "draw/gl/private.h"

enum { OSMESA_PROFILE = 0x33, OSMESA_CORE_PROFILE, OSMESA_MAJOR_VERSION = 0x36, OSMESA_MINOR_VERSION };

static void close_osmesa(void *library, void *pixel, void *context) {
    ((void (*)(void *))dlsym(library, "OSMesaDestroyContext"))(context);
    free(pixel);
}

const char *gl_start_osmesa(gl_platform *platform) {
    void *library = dlopen("libOSMesa.so.8", RTLD_LAZY);
    if (!library)
        return "libOSMesa.so.8 is missing; install libosmesa6";
    void *(*create)(const int *, void *) = dlsym(library, "OSMesaCreateContextAttribs");
    GLboolean (*make_current)(void *, void *, GLenum, GLsizei, GLsizei) = dlsym(library, "OSMesaMakeCurrent");
    static const int core_3_3[] = {
        OSMESA_PROFILE, OSMESA_CORE_PROFILE, OSMESA_MAJOR_VERSION, 3, OSMESA_MINOR_VERSION, 3, 0};
    void *context = create && make_current ? create(core_3_3, NULL) : NULL, *pixel = NEW(GLubyte, 4);
    if (!context || !make_current(context, pixel, GL_UNSIGNED_BYTE, 1, 1)) {
        free(pixel);
        return "OSMesa cannot give OpenGL 3.3; install a newer libosmesa6";
    }
    *platform = (gl_platform){dlsym(library, "OSMesaGetProcAddress"), close_osmesa, library, pixel, context};
    return NULL;
}
