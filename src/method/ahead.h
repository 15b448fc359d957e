/* Methods that run early, in a GL context and a thread of their own. A driver compiles on the thread that draws, so
 * this is how two of a scene's vertex shaders compile side by side. */
#pragma once

#include "method/method.h"

typedef struct methods_ahead methods_ahead;

methods_ahead *ahead_create(gl_backend backend, const camera *lens);

/* Passes over a method that has no program of its own to compile. It borrows both arguments. */
void ahead_offer(methods_ahead *ahead, const draw *d, method_kind kind, const method_spec *spec);
void ahead_start(methods_ahead *ahead);

/* Waits for what method_run would give. False if it was passed over or failed: then run it, and hear why. */
bool ahead_take(methods_ahead *ahead, const draw *d, const method_spec *spec, normals *out);

/* This and ahead_take accept NULL. */
void ahead_destroy(methods_ahead *ahead);
