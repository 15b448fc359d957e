/* The vectors that meet a light in a dot product, and that are normals by where they come from. */
#pragma once

#include "draw/roles/shader_vectors.h"

/* From the surest to the least sure. */
typedef enum {
    ORIGIN_NONE,     /* it is no normal */
    ORIGIN_MESH,     /* made of the normal attribute, or of the position's screen derivatives */
    ORIGIN_COMPUTED, /* made of a map, of other attributes, or by a formula */
    ORIGIN_SPHERE,   /* the way from a sphere's centre */
    ORIGIN_TRACED,   /* made of the way to the eye, as the normal of a surface that is found along it is */
    ORIGIN_CONSTANT,
} normal_origin;

typedef struct {
    const shader_vector *vector;
    normal_origin origin;
    bool shades;                    /* one of its products does, as that inside faceforward() does not */
    bool meets_source;              /* a lamp or a sun, and not the eye alone */
    bool meets_incident_ray;        /* it shades by the way from the eye, and by no way back to the eye or a lamp */
    bool is_doubtful;               /* a constant that may as well be a sun, or the axis of a spotlight */
    bool scales_light;              /* it meets a light at a length other than 1 */
    bool may_be_pattern;            /* a second normal with no product, which may as well lay colours on the mesh */
    const shader_vector *unnegated; /* the n of dot(-n, l), if each such l may be the way that light travels; or NULL */
    uint32_t proven_spaces;         /* those in which a vector that it meets points to a lamp or the eye */
} lit_vector;

enum { MOST_LIT_NORMALS = 4 };

/* The first is the draw's main normal. The others come from other sources, and light it too. */
typedef struct {
    lit_vector items[MOST_LIT_NORMALS];
    size_t count;
} lit_vectors;

lit_vectors lit_vectors_find(const shader_vectors *vectors, const pipeline *p, const sampling *s,
                             const lighting_spaces *spaces);
