/* The program's own GL, past our hooks. This library links no GL, and loads none that the program has not. */
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <stdbool.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

/* GL(DrawArrays) is the driver's glDrawArrays. */
#define GL(name)                                                                                                       \
    __extension__({                                                                                                    \
        static void *found_##name;                                                                                     \
        (__typeof__(&gl##name))driver_function(&found_##name, "gl" #name);                                             \
    })
void *driver_function(void **cache, const char *name);

typedef void *dlsym_function(void *handle, const char *name);

/* The C library's dlsym. */
dlsym_function *driver_dlsym(void);

/* What the system's GL libraries export under `name`; NULL if none that is loaded does. */
void *driver_symbol(const char *name);

/* Whether `address` is that, and not the function of a layer above them, such as ANGLE. */
bool driver_exports(const char *name, const void *address);

/* The thread's GLX or EGL context, and the drawable or surface that it draws on. Each is 0 when there is none. */
void *driver_context(void);
uintptr_t driver_surface(void);

/* Whether the context is at least OpenGL `desktop` or OpenGL ES `embedded`, where 43 stands for 4.3. */
bool driver_has(int desktop, int embedded);
bool driver_is_embedded(void);

GLint driver_integer(GLenum name);
GLint64 driver_indexed(GLenum name, GLuint index);
