/* Which side of a draw is seen, and which is lit. */
#pragma once

#include "draw/roles/roles.h"

static inline double sign_of(double x) { return x < 0 ? -1 : 1; }

/* 1 if the vertex shader leaves the mesh's own sides where they were, and -1 if it mirrors them. */
double facing_mirroring(const roles *found, dmat3 from_clip);

/* Which way the side that `v` lights lies, as a factor for sampling_face. */
double facing_lit_side(const roles *found, const shader_vector *v, dmat3 from_clip);

/* Whether `v` mostly points to the other side from that. */
bool facing_is_reversed(const roles *found, const shader_vector *v, dmat3 from_clip);

/* Whether the mesh is a solid that is drawn with no culling, and its normals, which `v` is made of, point into it. */
bool facing_is_inward(const roles *found, const shader_vector *v, dmat3 from_clip);

/* Whether the lit side is the other side from the normal attribute's. */
bool facing_opposes_mesh(const roles *found, const shader_vector *v, dmat3 from_clip);

/* Whether the normal attribute, or with none the lit normal, points away from the middle of the mesh on the whole. */
bool facing_is_outward(const roles *found, const lit_normal *lit, dmat3 from_clip);

/* Whether the eye lies within the bounds of the sampled triangles, as it does in a room or under a sky. */
bool facing_surrounds_eye(const roles *found, dmat3 from_clip);

/* The share of the sites at which `values` point to the eye's side of the surface, less the share at which they point
 * to the other. */
double facing_of_vectors(const roles *found, const dvec3 *values, dmat3 from_clip);

/* The varying that `v` is, if the shader turns it to the eye as faceforward() does; otherwise NULL. */
const shader_vector *facing_find_unturned(const roles *found, const shader_vector *v);

/* The share of the sites whose triangles turn their backs to the eye. */
double facing_share_of_backs(const roles *found);

/* Whether the eye sees the backs of some triangles, and `v` is made in another way there. */
bool facing_shows_other_backs(const roles *found, const shader_vector *v);

/* Why the normal on those backs is in doubt, or NULL. Maps are for their own judge. */
const char *facing_doubt_backs(const roles *found);
