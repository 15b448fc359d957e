/* A context from EGL with no display: Mesa's surfaceless platform, then each device. */
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>

#include "gl/private.h"

enum { MOST_DEVICES = 16 };

#define FIND(type, name) ((type)find(name))
typedef gl_function (*finder)(const char *name);

static void close_egl(void *library, void *display, void *context) {
    finder find = (finder)dlsym(library, "eglGetProcAddress");
    FIND(PFNEGLMAKECURRENTPROC, "eglMakeCurrent")(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    FIND(PFNEGLDESTROYCONTEXTPROC, "eglDestroyContext")(display, context);
}

static bool try_display(gl_platform *platform, EGLenum kind, void *device) {
    static const EGLint core_3_3[] = {
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    finder find = platform->find;
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display = FIND(PFNEGLGETPLATFORMDISPLAYEXTPROC, "eglGetPlatformDisplayEXT");
    EGLDisplay display = get_display ? get_display(kind, device, NULL) : EGL_NO_DISPLAY;
    if (!display || !FIND(PFNEGLINITIALIZEPROC, "eglInitialize")(display, NULL, NULL) ||
        !FIND(PFNEGLBINDAPIPROC, "eglBindAPI")(EGL_OPENGL_API))
        return false;
    platform->display = display;
    platform->context =
        FIND(PFNEGLCREATECONTEXTPROC, "eglCreateContext")(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core_3_3);
    return platform->context &&
           FIND(PFNEGLMAKECURRENTPROC, "eglMakeCurrent")(display, EGL_NO_SURFACE, EGL_NO_SURFACE, platform->context);
}

const char *gl_start_egl(gl_platform *platform) {
    void *library = dlopen("libEGL.so.1", RTLD_LAZY);
    finder find = library ? (finder)dlsym(library, "eglGetProcAddress") : NULL;
    if (!find)
        return "libEGL.so.1 is missing; install libegl1, libegl-mesa0 and libgl1-mesa-dri";
    *platform = (gl_platform){.find = find, .close = close_egl, .library = library};
    if (try_display(platform, EGL_PLATFORM_SURFACELESS_MESA, NULL))
        return NULL;
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    PFNEGLQUERYDEVICESEXTPROC list_devices = FIND(PFNEGLQUERYDEVICESEXTPROC, "eglQueryDevicesEXT");
    if (list_devices)
        list_devices(MOST_DEVICES, devices, &count);
    for (EGLint i = 0; i < count; i++)
        if (try_display(platform, EGL_PLATFORM_DEVICE_EXT, devices[i]))
            return NULL;
    return "EGL has no driver for OpenGL 3.3; install libegl-mesa0 and libgl1-mesa-dri";
}
