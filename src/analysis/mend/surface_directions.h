/* Two directions along the undisplaced surface, as GLSL, with how each attribute changes along them. The cross product
 * of the first with the second points outwards. */
#pragma once

#include "draw/draw.h"

/* The attributes that vary: those from SOURCE_POSITION to SOURCE_UV. */
enum { VARYING_ATTRIBUTES = SOURCE_UV + 1 };

typedef struct {
    const char *along[2];                       /* vec3 values for variables named alongU and alongV */
    const char *changes[VARYING_ATTRIBUTES][2]; /* in terms of those: a vec3, a vec3 and a vec2 */
    const char *holds_on;                       /* in words; NULL if they hold on any shape */
    const char *curvature; /* a float for a variable of that name, if the changes need one; or NULL */
} surface_directions;

bool surface_is_flat(const shape *base);

/* `position` and `normal` are the attributes as vec3 and `uv` as a vec2; each may be NULL if the shader lacks it. False
 * if the attributes do not tell how those that it `reads` change over this shape. If that `is_guessed`, they hold on as
 * many shapes as they can. */
bool surface_directions_write(surface_directions *out, const shape *base, bool is_guessed,
                              const char *const attributes[VARYING_ATTRIBUTES], const bool reads[VARYING_ATTRIBUTES],
                              arena *pool);
