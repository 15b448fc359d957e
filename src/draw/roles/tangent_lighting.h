/* Lighting in tangent space. There the normal is the texel itself, and the way to the light is multiplied by a matrix
 * whose rows are the tangent, the bitangent and the normal. */
#pragma once

#include "draw/roles/shader_vectors.h"

typedef struct {
    bool is_found;
    ref texel[3];     /* the vector that meets the light, in the fragment shader */
    ref rows[3][3];   /* of the matrix */
    bool in_fragment; /* which stage has the matrix */
    ref place[3];     /* a position that the matrix multiplies, which shows its space; or zeros */
    bool place_is_in_fragment;
    bool leaves_a_light; /* the texel also meets something that the frame has not multiplied, in whole or in part */
    bool looks_up_cube;  /* by a direction that is still in tangent space */
    bool mixes_spaces;   /* not found, but a normal that has left tangent space meets a way that was taken into it */
} tangent_lighting;

/* The vectors' sources must be known. Of several lights' matrices, it gives one that is transposed, if any is. */
tangent_lighting tangent_lighting_find(const shader_vectors *vectors, const pipeline *p, const sampling *s,
                                       const lighting_spaces *spaces);

/* The matrix at some vertices, or the corners of some triangles, by columns: what takes a texel to the lights' own
 * space. To free(). */
dmat3 *tangent_lighting_frames(const tangent_lighting *lighting, const pipeline *p, const site_on_mesh *corners,
                               size_t count);

/* Whether it is the matrix's last column, and not its last row, that is the surface's normal in some space. */
bool tangent_lighting_is_transposed(const tangent_lighting *lighting, const pipeline *p, const sampling *s,
                                    const lighting_spaces *spaces);
