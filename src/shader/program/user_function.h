/* Whole shaders round a user's function: displace(), relief() or paint(). norma's own text goes before the user's
 * wherever it can, out of reach of their macros. */
#pragma once

#include "shader/program/program.h"

/* The user's text, with its macros before it. Zeroed, it stands for no function at all. */
typedef struct {
    glsl_source code;
    location start, named_at;
    bool in_world;   /* a displace() that takes and gives world space */
    bool has_normal; /* displacedNormal() is defined beside displace() */
    arena pool;
} user_function;

/* Each reads the function into `read`, which is there to free even on failure, and must outlive the program. */
program *user_function_load_displace(const program_request *request, bool in_world, user_function *read, error *err);
program *user_function_load_relief(const program_request *request, user_function *read, error *err);
program *user_function_load_paint(const program_request *request, user_function *read, error *err);
void user_function_free(user_function *read);

/* Either piece may define normaMethod(p, n, uv); both may be NULL. */
typedef struct {
    const char *before, *after; /* the user's code */
} method_glsl;

#define METHOD_GLSL_ORIGINAL ((method_glsl){.before = "vec3 normaMethod(vec3 p, vec3 n, vec2 uv) { return n; }"})
#define METHOD_GLSL_ANALYTIC                                                                                           \
    ((method_glsl){.after = "vec3 normaMethod(vec3 normaP, vec3 normaN, vec2 normaAt) "                                \
                            "{ return displacedNormal(normaP, normaN, normaAt); }"})

/* shaders/displaced.vert round a displace(), or round none if that is NULL. */
glsl_source user_function_wrap_displace(const user_function *displace, method_glsl method);

/* Ends a fragment shader with the definition of normaPaint(p, uv). */
void user_function_wrap_paint(const user_function *paint, glsl_source *source);
