/* A context from EGL with no display. Unless a device is chosen, that is Mesa's software renderer, so that a
 * machine with a GPU gives the same figures as one without. */
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "draw/gl/private.h"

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

typedef struct {
    EGLDeviceEXT handles[GL_MOST_DEVICES];
    EGLint count;
} device_list;

static bool load(gl_platform *platform, device_list *devices) {
    void *library = dlopen("libEGL.so.1", RTLD_LAZY);
    finder find = library ? (finder)dlsym(library, "eglGetProcAddress") : NULL;
    if (!find)
        return false;
    *platform = (gl_platform){.find = find, .close = close_egl, .library = library};
    PFNEGLQUERYDEVICESEXTPROC list_devices = FIND(PFNEGLQUERYDEVICESEXTPROC, "eglQueryDevicesEXT");
    if (!list_devices || !list_devices(GL_MOST_DEVICES, devices->handles, &devices->count))
        devices->count = 0;
    return true;
}

static bool is_software(finder find, EGLDeviceEXT device) {
    const char *extensions = FIND(PFNEGLQUERYDEVICESTRINGEXTPROC, "eglQueryDeviceStringEXT")(device, EGL_EXTENSIONS);
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

static bool try_kind(gl_platform *platform, const device_list *devices, bool software) {
    for (EGLint i = 0; i < devices->count; i++)
        if (is_software(platform->find, devices->handles[i]) == software &&
            try_display(platform, EGL_PLATFORM_DEVICE_EXT, devices->handles[i]))
            return true;
    return false;
}

static const char *try_chosen(gl_platform *platform, const device_list *devices, const char *choice) {
    if (!strcmp(choice, "software"))
        return try_kind(platform, devices, true)
                   ? NULL
                   : "EGL has no software device; install libegl-mesa0 and libgl1-mesa-dri";
    if (!strcmp(choice, "gpu"))
        return try_kind(platform, devices, false) ? NULL
                                                  : "EGL has no GPU with OpenGL 3.3; 'norma info' lists the devices";
    char *end;
    long index = strtol(choice, &end, 10);
    if (*end || index < 0 || index >= devices->count)
        return "EGL has no such device; 'norma info' lists the devices";
    return try_display(platform, EGL_PLATFORM_DEVICE_EXT, devices->handles[index])
               ? NULL
               : "that EGL device gives no OpenGL 3.3; its driver may be missing, or closed to this user";
}

const char *gl_start_egl(gl_platform *platform) {
    device_list devices;
    if (!load(platform, &devices))
        return "libEGL.so.1 is missing; install libegl1, libegl-mesa0 and libgl1-mesa-dri";
    if (gl_chosen_device())
        return try_chosen(platform, &devices, gl_chosen_device());
    if (try_kind(platform, &devices, true) || try_display(platform, EGL_PLATFORM_SURFACELESS_MESA, NULL) ||
        try_kind(platform, &devices, false))
        return NULL;
    return "EGL has no driver for OpenGL 3.3; install libegl-mesa0 and libgl1-mesa-dri";
}

size_t gl_list_devices(bool software[GL_MOST_DEVICES]) {
    gl_platform platform;
    device_list devices = {0};
    load(&platform, &devices);
    for (EGLint i = 0; i < devices.count; i++)
        software[i] = is_software(platform.find, devices.handles[i]);
    return (size_t)devices.count;
}
