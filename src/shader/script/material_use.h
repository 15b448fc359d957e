/* What a script says of the material that has a vertex shader: its fragment shader, and the geometry that it is put on.
 */
#pragma once

#include "shader/script/script.h"

/* Where the script imports or loads the file at `path`, as a string with no text: enough for script_uniform and the
 * functions here. False if it does not. */
bool script_find_loaded(const script *s, const char *path, script_string *shader);

/* On any of its materials. three.js then lights by screen derivatives, and not by the vertex normal. */
bool script_sets_flat_shading(const script *s);

/* The material's fragment shader is one of the script's strings, or a file. Both are NULL if it cannot be told. */
typedef struct {
    const script_string *string;
    const char *path;
} script_fragment;

script_fragment script_find_fragment(const script *s, const script_string *vertex);

typedef enum {
    GEOMETRY_UNKNOWN,
    GEOMETRY_PLANE,
    GEOMETRY_GROUND,
    GEOMETRY_SPHERE,
    GEOMETRY_TORUS,
    GEOMETRY_CYLINDER,
    GEOMETRY_OTHER_SOLID,
} geometry_kind;

/* One of three.js's, in its own units. What the script leaves out is 0, and a size that it computes is NaN. */
typedef struct {
    geometry_kind kind;
    double sizes[2]; /* a plane's width and height; a sphere's radius; a torus's radius and tube; a cylinder's radius
                        and height */
    double segments[2];
} script_geometry;

script_geometry script_find_geometry(const script *s, const script_string *vertex);
