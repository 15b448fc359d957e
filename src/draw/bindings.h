/* A draw's bindings say which of its shaders' values are the position and the normal, and in which space. A scene
 * declares them. For a shader file or a capture they are found by roles/. */
#pragma once

#include <stdint.h>

#include "base/vec.h"

typedef enum { SPACE_VIEW, SPACE_WORLD, SPACE_OBJECT } coordinate_space;

extern const char *const coordinate_space_names[SPACE_OBJECT + 1];

/* The position is `to_space` times (x, y, z) of the vertex shader's output `name`, or times (x, y, w) with
 * `depth_in_w`. That output is read under the projection of draw_unprojected_uniforms. */
typedef struct {
    const char *name;
    coordinate_space space;
    bool depth_in_w;
    affine to_space;
} position_binding;

/* A normal that no shader writes out, such as one that a fragment shader makes and then lights with. It is three nodes
 * of a traced stage, which are evaluated on the CPU. */
typedef struct {
    const struct pipeline *pipeline; /* NULL if the normal is not of this kind */
    const uint32_t *refs;
    bool in_fragment;
    bool per_face; /* it is the same all over each triangle */
} tape_normal;

/* The normal is `to_space` times whichever of these the draw has. With none, only norma's own methods apply to it. */
typedef struct {
    const char *name;  /* an output of the vertex shader, or NULL */
    bool is_color;     /* the fragment shader's colour, as 0.5 n + 0.5. It is judged in preference to the output */
    tape_normal nodes; /* in place of either */
    bool is_detail;    /* it departs from the surface on purpose, so only its maps are judged */
    coordinate_space space;
    dmat3 to_space;
} normal_binding;

typedef struct {
    position_binding position;
    normal_binding normal;
} draw_bindings;
