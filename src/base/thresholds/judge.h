/* The tuned numbers of judge/ and measure/, which say whether measured normals are right. Each says what it trades. */
#pragma once

/* When samples fail a draw */

/* One sample in this many may be over the tolerance. A higher number finds smaller patches of error, and blames right
 * shaders for the stray samples that rounding leaves along creases and outlines. */
enum { SAMPLES_PER_OUTLIER = 1000 };

/* One vertex fails by itself at this many times the tolerance. A lower number catches milder single vertices, and
 * blames the poles of spheres. */
#define GROSS_VERTEX_ERROR 10.0

/* A pass needs this many scored samples for each excluded one. A higher number makes a pass say more, and makes more
 * surfaces with creases inconclusive. */
enum { SCORED_PER_EXCLUDED = 3 };

/* How far a fragment shader's normal may be from unit length. It is well above the rounding of mediump; a larger one
 * would miss normals that are not normalised after interpolation over a fine mesh. */
#define UNIT_LENGTH_SLACK 0.02

/* What else is right besides the reference */

/* Morph normals are blended linearly, and so fall short of the true turn by up to this share of it. More would pass
 * morph normals that are partly stale, and less would blame every engine's. */
#define BLENDING_SLACK 0.2

/* Smoothing cannot recover what a height map's levels have lost, so this share of their mean noise is allowed. More
 * would pass normals that follow the steps, and less would blame ones from a wide stencil. */
#define LEVEL_SLACK 0.5

/* Where the triangles disagree with the exact surface, this many rings of vertices round them count as part of the
 * disagreement, since on a rough surface some agree by chance. More rings widen the region that is judged loosely. */
enum { DISAGREEMENT_RINGS = 2 };

/* Slack is granted only to normals whose angles to the triangles' normals sum to less than this share of the exact
 * normals' angles. Nearer to 1, a poor normal earns slack by luck; lower, a smoothing stencil does not earn it. */
#define NEARNESS_TO_EARN_SLACK 0.8

/* A height map whose texels are more cells wide than this is a few flat patches, whose normals should be flat. Up to
 * it, right normals may smooth over the facets. */
#define MOST_CELLS_A_TEXEL 16.0

/* With texels more cells wide than this, the exact normal is a facet's, and right normals need be no nearer to the
 * smoothed surface than it is. Less gives slack to poor normals on a fine map; more blames a map of one texel a vertex.
 */
#define FACETED_TEXEL_CELLS 0.5

/* The cosine to the eye below which a triangle is a few roundings wide, so that its pixels may be anywhere on it. A
 * larger one leaves more of each outline unjudged. */
#define EDGE_ON_COSINE 0.02

/* The control of slack: control.c */

/* How often the turns are averaged with their neighbours' before their gain is taken. Fewer blames a stencil that is
 * wider than a cell on rough ground; more leaves too little of a fine ripple to judge. */
enum { GAIN_PASSES = 4 };

/* How far the gain may be from 1. Less blames wide stencils; more passes slopes that are off by a quarter. */
#define MOST_GAIN_ERROR 0.15

/* The same where the reference is fitted to each vertex's own data. Less blames morph normals that are blended linearly
 * on a coarse mesh; more passes ones that have only half of their targets. */
#define MOST_FITTED_GAIN_ERROR 0.4

/* The mean lean may pass the tolerance by these degrees, and by this many standard errors. Less blames one-sided
 * differences on a bowl, and chance on a small mesh; more passes normals that are all turned a little. */
#define LEAN_SLACK_DEGREES 2.0
#define LEAN_STANDARD_ERRORS 2.0

/* Causes that only the reference can see. These change the cause that is named, and never the verdict. */

/* Errors are taken for a height map's steps when they correlate with the steps this well, and are at most this many
 * times their size. Any stencil takes up only part of the steps' noise, and never much more than all of it. */
#define LEAST_CORRELATION_WITH_STEPS 0.5
#define MOST_SIZE_OF_STEPS 1.5

/* Errors are taken for the mesh's own stored normals when they correlate with those this well. Less would blame the
 * mesh for a shader's fault. */
#define LEAST_CORRELATION_WITH_STORED 0.95

/* Empty tests */

/* The triangles of another shape count as bent when they are this many tolerances from its undisplaced normals, beyond
 * their own spread. Fewer would call flat shaders on coarse shapes bent, and so make their passes inconclusive. */
#define BENT_TRIANGLE_TOLERANCES 5.0

/* A uniform at rest only moves, turns or shears a captured mesh if one affine map fits every vertex to this share of
 * the mesh's size. More overlooks fine ripples, and less takes rounding for a bend. */
#define AFFINE_MISFIT_SHARE 1e-3
