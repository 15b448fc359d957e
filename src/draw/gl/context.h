/* A headless OpenGL 3.3 core context. It belongs to the thread that opened it. */
#pragma once

#include "draw/gl/backend.h"

typedef struct gl_context gl_context;

/* Sets the environment that the driver will read, so call it before any thread starts. */
void gl_prepare_process(void);

/* Failure is an ERR_MACHINE that names the package to install. */
gl_context *gl_open(gl_backend backend, error *err);
void gl_close(gl_context *gl);

/* `gl` may be NULL. */
gl_description gl_describe(const gl_context *gl);

/* Images and arrays are uploaded once, and known by their address after that. Forget one before it is freed or changed.
 * Both take a NULL context. */
void gl_forget(gl_context *gl, const void *data);
void gl_forget_all(gl_context *gl);
