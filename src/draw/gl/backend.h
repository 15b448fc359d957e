/* Which library gives the GL context. This header is free of GL's own, so that any module may name a back end. */
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef enum { BACKEND_AUTO, BACKEND_EGL, BACKEND_OSMESA, BACKEND_COUNT } gl_backend;

static const char *const gl_backend_names[BACKEND_COUNT] = {"auto", "egl", "osmesa"};

typedef struct {
    gl_backend backend; /* BACKEND_AUTO if GL was never started */
    char renderer[256], version[256];
} gl_description;

/* Opens a context and closes it again. It fails with an ERR_MACHINE that names the package to install. Call it in a
 * worker: a process cannot fork once GL has started. */
bool gl_try_backend(gl_backend backend, gl_description *out, error *err);

/* The EGL device for all contexts from now on: "software", "gpu" or a number; NULL for the default. Keeps the string.
 */
void gl_choose_device(const char *device);
const char *gl_chosen_device(void);

enum { GL_MOST_DEVICES = 16 };

/* Returns how many EGL devices there are, and says which of them are software renderers. Call it in a worker too. */
size_t gl_list_devices(bool software[GL_MOST_DEVICES]);
