/* Which of a draw's vectors is the normal that lights the pixel, and which space it should be in. */
#pragma once

#include "draw/roles/lit_vectors.h"

enum { MOST_MAPPED_NORMALS = 8 };

/* A normal of the fragment shader's that rests on a texture, or that adds other detail to a base. */
typedef struct {
    const shader_vector *normal, *base; /* the base may be NULL */
    bool in_tangent_space;              /* it is the texel itself, and the lights were taken to its frame */
    bool lights; /* it meets a lamp or the eye by itself, and is not the draw's main normal in another form */
} mapped_normal;

typedef struct {
    const shader_vector *normal; /* NULL when the draw is unlit */
    const shader_vector *base;   /* the normal before a map or other detail turned it, or NULL */
    normal_origin origin;        /* ORIGIN_NONE if it meets no light */
    bool is_doubtful;            /* it may be no normal at all */
    bool may_be_pattern;         /* see lit_vector */
    bool space_is_shown;         /* by the way to a lamp or the eye */
    bool scales_light;           /* it meets a light at a length other than 1 */
    uint32_t spaces;             /* those that it may be in */
    size_t space;                /* the one of them that fits best */
    size_t base_space;           /* which differs where the fragment shader goes on to change space */

    /* That normal if it is mapped, and then others, such as the one under a clear coat, in the order they are made. */
    mapped_normal mapped[MOST_MAPPED_NORMALS];
    size_t mapped_count;
} lit_normal;

/* For one of the normals that meet a light; or, if `best` is zeroed, for the one that the colour shows. */
lit_normal lighting_find(const shader_vectors *vectors, const pipeline *p, const sampling *s,
                         const lighting_spaces *spaces, lit_vector best);

/* What a vector is, going by its values alone. The later are more like a normal. */
typedef enum {
    VECTOR_OTHER,
    VECTOR_POINT,       /* a place on the surface, or the way from there to one place, at its full length */
    VECTOR_LIKE_NORMAL, /* of about unit length, made from the normal attribute or loosely related to the surface's
                           normal */
    VECTOR_NORMAL,      /* it follows the surface's normal, if not exactly */
} vector_role;

/* For a vector whose use is not known, by the rules that lighting_find has for a normal that meets no light. */
vector_role lighting_classify(const shader_vector *v, const pipeline *p, const sampling *s,
                              const lighting_spaces *spaces);

/* What takes a normal from one space to another. */
static inline dmat3 lighting_carry(const lighting_spaces *spaces, size_t from, size_t to) {
    return dmat3_mul(dmat3_inverse_transpose(spaces->items[to].from_clip),
                     dmat3_transpose(spaces->items[from].from_clip));
}

/* The varying that `v` is, but for its length and sign, or NULL. */
const shader_vector *lighting_find_varying(const shader_vectors *vectors, const shader_vector *v, const sampling *s);
