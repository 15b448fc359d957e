/* Putting a user's GLSL into whole shaders, and compiling them for the oracle. norma's own text goes before the user's
 * wherever it can, out of reach of their macros. */
#pragma once

#include "object/object.h"

/* Reads and compiles all of the object's GLSL. */
bool compose_units(object *o, const scene_overrides *overrides, error *err);

/* Either piece may define normaMethod(p, n, uv); both may be NULL. */
typedef struct {
    const char *before, *after; /* the user's code */
} method_glsl;

#define METHOD_GLSL_ORIGINAL ((method_glsl){.before = "vec3 normaMethod(vec3 p, vec3 n, vec2 uv) { return n; }"})
#define METHOD_GLSL_ANALYTIC                                                                                           \
    ((method_glsl){.after = "vec3 normaMethod(vec3 normaP, vec3 normaN, vec2 normaAt) "                                \
                            "{ return displacedNormal(normaP, normaN, normaAt); }"})

/* shaders/displaced.vert round the object's displace(), or round none. */
glsl_source compose_displaced(const object *o, method_glsl method);

/* Ends a fragment shader with the definition of normaPaint(p, uv). */
void compose_paint(const object *o, glsl_source *source);
