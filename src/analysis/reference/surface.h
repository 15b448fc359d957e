/* A draw's truth: its exact normal at any point, and which points have none. */
#pragma once

#include "analysis/reference/point.h"
#include "analysis/reference/triangle_fit.h"
#include "base/measure/stats.h"
#include "draw/gl_run.h"
#include "draw/traced_shader.h"
#include "geometry/mesh/fans.h"

typedef struct surface surface;

/* What the reference rests on. */
typedef enum {
    BASIS_EXACT,
    BASIS_HYBRID,    /* exact, plus the fitted effect of data that each vertex has of its own */
    BASIS_SMOOTHED,  /* exact, for a height map without the steps of its 8 bits */
    BASIS_TRIANGLES, /* their own normals */
} reference_basis;

/* Why the triangles stand for the surface. */
typedef enum {
    BECAUSE_OF_NOTHING,       /* they do not */
    BECAUSE_UNCONFIRMED,      /* GL does not confirm the derivative */
    BECAUSE_OF_STEPS,         /* the heights come by index or by cell, so the derivative misses them */
    BECAUSE_OF_TERRACES,      /* they show a map's 8 bits, and are taken once the map is smoothed */
    BECAUSE_NORMALS_MISSING,  /* the mesh stores none to differentiate along */
    BECAUSE_NORMALS_ARE_WRONG /* those that it stores do not fit it */
} triangles_reason;

/* What is known at the vertices. The surface owns the arrays. */
typedef struct {
    float (*want)[3];      /* in world space, without relief or map */
    uint8_t *excluded;     /* an `exclusion` each */
    vec4_array *positions; /* in the space of draw_position_to_world: the oracle's, and after surface_confirm GL's */

    reference_basis basis;
    triangles_reason triangles_because;
    triangle_fit stored; /* of a model's own normals; zeroed for a generated shape */

    /* The next two are NULL while the basis is exact. */
    float *slack;       /* how many degrees `want` may itself be off */
    float (*exact)[3];  /* the shader's own derivative, which `want` has replaced */
    double level_noise; /* the mean degrees that a height map's levels add */

    /* For a skinned draw, the normals that leave out how its weights vary: through the inverse transpose of the blended
     * matrix, and as stock skinning gives them. Otherwise NULL. */
    float (*weights_held[2])[3];
    bool only_skinned; /* nothing else was fitted, so those are exact */

    int map_side; /* in texels, of the smallest height map; 0 if there is none */
    size_t folded, not_finite;
    bool loses_digits; /* fp32 puts the vertices much further off than a few roundings would */
    bool on_gl;        /* the driver's arithmetic decides the shape, so the derivatives are run there */
    bool unconfirmed;  /* GL draws another surface than any that norma can differentiate */
} surface_facts;

static inline bool surface_lacks_normals(const surface_facts *facts) {
    return facts->triangles_because >= BECAUSE_NORMALS_MISSING;
}

/* Traces the draw's GLSL and evaluates it at every vertex. Needs no GL. Only a whole shader looks at the camera. */
surface *surface_create(const draw *d, const camera *cam, error *err);
void surface_destroy(surface *s);
const surface_facts *surface_facts_of(const surface *s);

/* How the shaders turned out to need tracing. */
trace_opts surface_trace_opts(const surface *s);

/* Holds the oracle to the positions that GL computes. Once a surface is `on_gl`, only GL's thread may evaluate it. */
bool surface_confirm(surface *s, gl_context *gl, vertex_arrays *arrays, error *err);

/* The drawn triangles round each vertex, in world space. */
const fans *surface_fans(surface *s);

/* The fans that each vertex would have if its neighbours were `step` away, in object units. */
void surface_take_differences(surface *s, double step, fan_normal *out);

/* The unit normals, in world space, on the sides of a vertex that lies on a crease or a tear. */
typedef struct {
    dvec3 normals[4];
    size_t count;
} crease_sides;

void surface_find_sides(surface *s, const uint32_t *vertices, size_t count, crease_sides *out);

/* How a vertex hands its tangent frame to the pixels, in world space; see mikktspace_frame. */
typedef struct {
    dvec3 tangent, normal;
    double handedness;
} corner_frame;

/* To blend the frames of a triangle's corners, and to decode a map with the blend. */
corner_frame corner_frame_add(corner_frame sum, corner_frame own, double weight);
dmat3 corner_frame_matrix(corner_frame blend);

/* For a draw with a normal map. `normal` is the vertex's unit normal. */
corner_frame surface_corner_frame(const surface *s, size_t vertex, dvec3 normal);

/* The reference for samples of one part, with relief or map, in world space. */
bool surface_at_samples(surface *s, size_t part, const mesh_sample *seen, size_t count, float (*want)[3],
                        uint8_t *excluded, error *err);

/* Positions and derivatives at any points, with creases, tears and singular points marked. */
void surface_evaluate(surface *s, const base_point *points, size_t count, bool with_relief, surface_point *out);

/* The same, quickly: nothing is marked, and of the relief there is only its height and slope. */
void surface_evaluate_roughly(surface *s, const base_point *points, size_t count, bool with_relief, surface_point *out);

/* The normal with its relief or map, in the point's own tangent frame. */
dvec3 surface_detail(const surface *s, size_t part, const base_point *base, const surface_point *point);

/* The relief as the normal map that the draw asks for, to destroy. */
image *surface_bake_map(surface *s, error *err);

/* The relief's heights as floats, to destroy. */
image *surface_bake_heights(surface *s, int side, error *err);

/* How far off the exact formula itself is when it runs in fp32, in degrees, as a mean over some of the vertices. */
double surface_rounding(surface *s);
