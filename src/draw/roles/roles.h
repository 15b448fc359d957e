/* What the parts of a draw call mean, found from their values alone: which attribute is the position, which vector
 * lights the pixel, and in which space. docs/roles.md says how. */
#pragma once

#include "draw/roles/lighting_normal.h"
#include "draw/roles/tangent_lighting.h"

enum { MOST_CANDIDATES = 6 };

/* One way in which the draw can be right: a normal, and the space in which it must fit the surface. */
typedef struct {
    const shader_vector *vector;
    const char *output; /* the vertex shader's, if the vector is that but for its length */
    bool faceted;       /* it is the same all over each triangle */
    bool is_detail;     /* it departs from the surface on purpose, and has been seen to follow it on the whole */
    dmat3 from_clip;
    coordinate_space space;
    double sign;        /* makes the vector point the way that the mesh's own normals do */
    double output_sign; /* makes the output point the way that the vector does */
    const char *note;
} normal_candidate;

typedef struct {
    pipeline pipeline;
    sampling sampling;
    matrix_chain chain;
    lighting_spaces spaces;
    shader_vectors vectors;
    tangent_lighting tangent_space;
    lit_vectors normals; /* that meet a light */
    lit_normal lit;      /* the one that all below is about */

    const char *skipped; /* why there is nothing to judge, or NULL */
    bool scales_light;   /* the normal is used at a length other than 1 */
    bool one_sided;      /* the winding, and not the normal attribute, says which side is lit */

    /* The draw is right if any candidate passes. Otherwise the first is its fault, unless there is a `doubt`. */
    normal_candidate candidates[MOST_CANDIDATES];
    size_t candidate_count;
    const char *doubt;

    /* The same normal in a space that the lights are not in. If it passes, that is the fault. It may have no vector. */
    normal_candidate misplaced;
    arena pool;
} roles;

/* One of the reasons for skipping. */
extern const char roles_unlit[];

/* Borrows the draw. It fails on a shader that cannot be traced, or whose spaces cannot be told. With no fragment
 * shader it succeeds only where that is not needed, and otherwise leaves `err` alone. */
roles *roles_find(const gpu_draw *d, error *err);

/* The same for a draw whose vertex shader now divides gl_Position as `chain` asked, which hides the chain. */
roles *roles_find_divided(const gpu_draw *d, const matrix_chain *chain, error *err);
void roles_destroy(roles *found);

/* Makes the roles those of another of its `normals`. False if that cannot be judged. */
bool roles_choose_normal(roles *found, size_t index);

/* The linear map from the position attribute to a candidate's space, as far as the shader's matrices show it. */
dmat3 roles_object_to_space(const roles *found, dmat3 from_clip);
