/* The tuned numbers of the reference, each with what it trades.
 *
 * Angles are in degrees. A length is a share of the surface's `scale`, which is about the largest coordinate that the
 * shader is given. fp32 rounds such a coordinate by about 6e-8 of that. */
#pragma once

/* Creases, tears and singular points: creases.c. */

/* A decision of the shader, such as a floor or a comparison, is in doubt within this length of its kink. More sends
 * smooth points to be looked at from four sides, which takes time; less misses kinks that rounding has moved. */
#define KINK_DOUBT 5e-7

/* How far to each side of such a point the decisions are taken. More sees kinks that only lie nearby; less fails to
 * step off the kink in fp32. */
#define SIDE_DECISION_STEP 8e-6

/* How far the fp64 values move meanwhile. More mistakes curvature for a crease; less is lost in fp64's rounding. */
#define SIDE_VALUE_STEP 1e-8

/* Both steps, at a pole. More mistakes curvature for a crease; with less, a shader's fp32 pi swamps the change of v. */
#define POLE_STEP 2e-4

/* Sides whose normals differ by more than this make a crease. More holds a shader to the mean of two real sides; less
 * excludes smooth points. The coarse one is for where the values move as far as the decisions: at a pole, and on GL. */
#define CREASE_DEGREES 0.05
#define COARSE_CREASE_DEGREES 0.5

/* Positions that differ by more than this length make a tear, or a step. More misses low steps; less takes rounding
 * for one. */
#define TEAR_LENGTH 1e-5
#define COARSE_TEAR_LENGTH 2e-5

/* A length is also allowed this many times the measured rms error of the shader's fp32 positions. More hides real gaps
 * in a shader that loses digits; less takes the tail of its rounding for a gap. */
#define FP32_ERRORS_ALLOWED 8

/* A point is singular where the area between its tangents is under this share of their squared lengths, or under the
 * second number outright. More excludes a surface that is only stretched; less keeps normals that are all rounding. */
#define SINGULAR_THINNESS 1e-7
#define SINGULAR_AREA 1e-14

/* Relief: relief.c. */

/* The step of the central differences that give the normal's rate of turn. More adds truncation error, and less adds
 * rounding, which on GL is that of fp32. */
#define CURVATURE_STEP 1e-5
#define CURVATURE_STEP_ON_GL 5e-4

/* What is noted of the vertices: surface.c. */

/* A vertex that faces backwards is folded if its area has shrunk below this share, after any shrinking of the whole.
 * More calls a twist a fold; less misses deep folds. */
#define FOLDED_AREA 0.5

/* A shader loses digits when the rms error of its fp32 positions is over this share of the shape's extent. More keeps
 * quiet about a large time or offset; less blames ordinary rounding. */
#define LOST_DIGITS_ERROR 2e-6

/* Holding the tape's positions to GL's: gl_agreement.c. */

/* They may differ by this share of the largest coordinate. More trusts a surface that GL does not draw; less excludes
 * points for a driver's own sine. */
#define POSITION_TOLERANCE 4e-6

/* That is widened this many times if the shader reads a texture, since texture units filter with few bits. More hides
 * a wrong lookup; less excludes the steep parts of every height map. */
#define TEXTURE_WIDENING 16

/* When over this share of the positions differ, the derivatives are run on GL instead. More excludes more points
 * unjudged; less gives up fp64 for a few stray ones. */
#define MISMATCHES_FOR_GL 0.002

/* When over this share still differ, the reference is unconfirmed. More passes a draw on part of its surface; less
 * makes more draws inconclusive. */
#define MISMATCHES_UNCONFIRMED 0.02

/* Letting the triangles stand for the surface: choose_reference.c and stepped_surface.c. */

/* Where the exact normal and a fan's differ by more than this, the triangles are searched for steps. More misses low
 * steps; less searches every curved mesh. */
#define STEP_DISAGREEMENT 1.0

/* Steps are the whole shape when over this share of the vertices disagree, or over the second share if the surface is
 * flat between them. More holds a terrain of cells to a derivative that misses it; less gives up the exact normal
 * everywhere for a few cliffs. */
#define STEPPED_SHARE 0.4
#define LONE_STEPS_SHARE 0.1

/* A gap is a step if this share of it is left after four more halvings of the distance. A kink leaves a sixteenth,
 * and a step all of it. More misses a step beside a kink; less takes a kink for one. */
#define STEP_PERSISTENCE 0.3

/* A corrected reference: slope_corrections.c, vertex_data.c and skin_inputs.c. */

/* The slack of a fitted normal, as a share of the greatest angle to a neighbour's normal. Inside a mesh a fit is off by
 * up to 0.35 of that angle, and on its border it is one-sided. More hides real errors; less fails right shaders. */
#define INNER_SLACK_SHARE 0.5f
#define BORDER_SLACK_SHARE 1.0f

/* The tangents are lifted towards a fan's normal only if its cosine with the exact one is over this, and are otherwise
 * replaced. More loses the tangents' direction on cliffs; less makes them enormous. */
#define LEAST_LIFT_COSINE 0.01

/* A slope is fitted only where the determinant of the edges' moments is over this. More leaves thin fans uncorrected;
 * less fits to edges that all lie on one line. */
#define LEAST_FIT_DETERMINANT 1e-6

/* How closely weights add up to 1. More takes other data for weights; less misses those stored in bytes. */
#define WEIGHT_SUM_SLACK 0.02

/* Height maps of 8 bits: quantized_heights.c. */

/* A map with fewer levels than this is a mask or a pattern, whose steps are meant. More leaves a faint terrain its
 * steps; less smooths away a design. */
#define LEAST_LEVELS 8

/* Levels that tilt the exact normal by less than this, on average, are left in it. More fails right shaders for the
 * levels' noise; less gives up the exact normal, and adds slack, for nothing. */
#define HARMLESS_LEVELS_DEGREES 0.25

/* Levels that tilt the triangles by more than this, on average, show as terraces. More lets visible terraces by; less
 * blames every terrain, since its levels tilt them by a degree or two. */
#define VISIBLE_TERRACES_DEGREES 4.0
