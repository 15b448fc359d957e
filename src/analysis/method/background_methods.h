/* Methods that run early, in a GL context and a thread of their own. A driver compiles on the thread that draws, so
 * this is how two of a scene's vertex shaders compile side by side. */
#pragma once

#include "analysis/method/method.h"

typedef struct background_methods background_methods;

background_methods *background_methods_create(gl_backend backend, const camera *cam);

/* Passes over a method that has no program of its own to compile. It borrows both arguments. */
void background_methods_offer(background_methods *background, const draw *d, method_kind kind, const method_spec *spec);
void background_methods_start(background_methods *background);

/* Waits for what method_run would give. False if it was passed over or failed: then run it, and hear why. */
bool background_methods_take(background_methods *background, const draw *d, const method_spec *spec, normals *out);

/* This and background_methods_take accept NULL. */
void background_methods_destroy(background_methods *background);
