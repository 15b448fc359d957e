/* Which library gives the GL context. This header is free of GL's own, so that any room may name a back end. */
#pragma once

#include "base/json.h"

typedef enum { BACKEND_AUTO, BACKEND_EGL, BACKEND_OSMESA, BACKEND_COUNT } gl_backend;

static const char *const gl_backend_names[BACKEND_COUNT] = {"auto", "egl", "osmesa"};

/* Opens a context and closes it again. Returns the report's `gl` object, or NULL with an ERR_MACHINE that names the
 * package to install. Call it in a worker: a process cannot fork once GL has started. */
json_t *gl_probe(gl_backend backend, error *err);

/* The EGL device for all contexts from now on: "software", "gpu" or a number; NULL for the default. Keeps the string.
 */
void gl_choose_device(const char *device);
const char *gl_chosen_device(void);

/* {device, software} for each EGL device. Call it in a worker too. */
json_t *gl_list_devices(void);
