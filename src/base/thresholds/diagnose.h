/* The tuned numbers of diagnose/. They choose which cause is named, and change a verdict only where a scene expects a
 * cause by name. A wrong name is worse than "unknown", so each leans that way. A residual is the mean angle that a
 * hypothesis leaves unexplained, and "the error" is the mean angle that there is to explain. */
#pragma once

/* When a hypothesis is convincing */

/* It may leave this share of the error at most. More names causes that only resemble the fault; less misses a mistake
 * that comes with a sound method's own error. */
#define MOST_RESIDUAL_SHARE 0.12
#define MOST_RESIDUAL_SHARE_IN_PICTURES 0.15 /* two renderers differ in more than the mistake */

/* Nor may it leave more than a sound method might, which is the tolerance or a degree, plus this share of the error. */
#define RESIDUAL_SHARE_OVER_TOLERANCE 0.02

/* Where interpolation or a map's resolution blurs everything, it may also leave this many times that blur, but never
 * more than the second share of the error. Higher values name causes on coarser meshes, and less surely. */
#define RESIDUAL_PER_SLACK 1.2
#define MOST_BLURRED_RESIDUAL_SHARE 0.35

/* How the search is cut short. Looser values cost time, and tighter ones can miss a pair of mistakes. */

#define KEPT_SINGLE_SHARE 0.8     /* of the error: a single mistake that leaves more is no seed for a pair */
#define KEPT_PAIR_SHARE 0.25      /* of what the best single mistake leaves: a pair must do this much better */
#define EXACT_FIT_SHARE 2e-4      /* of the error: a residual this small is rounding, and nothing fits better */
#define EXACT_PAIR_SHARE 0.01     /* of the bound on pairs: under it, pairs with a fitted parameter are not tried */
#define SCREENING_FACTOR 3.0      /* a hypothesis is dropped if a few samples leave this many times its bound */
#define HELPFUL_STEP_SHARE 0.6    /* of the error: a step of differences that leaves more is not refined */
#define WORTH_A_SEARCH_SHARE 0.02 /* of the tolerance: inner samples with a smaller mean error are taken as right */

/* Ties */

/* Hypotheses within this factor of the best residual are named as alternatives. More lists more of them; less picks one
 * by rounding. In pictures the second share of the files' own rounding is added. */
#define TIE_FACTOR 1.25
#define TIE_SLACK_SHARE_IN_PICTURES 0.5

/* On a single sine, central differences scale the slopes exactly. A factor above this is put down to them first. */
#define MILDEST_BOLD_FACTOR 0.7

/* Borders */

/* The error is confined to borders when they have this many times the rest's excess over the tolerance. Less would
 * call a fault of the whole surface a border's when it is merely worst there. */
#define BORDER_EXCESS_RATIO 9.0

/* Borders have an error of their own when the hypothesis leaves more there than the sum of these multiples. Smaller
 * ones add `border` to faults that only grow towards the edge. */
#define BORDER_TOLERANCES 2.0
#define BORDER_RESIDUALS 4.0
#define BORDER_SLACKS 2.0

/* When no mistake fits. Each share of the error that is lowered gives its explanation more often, and less surely. */

#define FP32_LIMIT_SHARE 0.3     /* the exact formula itself is this far off in fp32 */
#define DROWNED_SHARE 0.5        /* the user's own formula moves this far between fp32 and fp64 */
#define COARSE_DETAIL_SLACKS 1.3 /* the error is under this many times what the mesh or the map must cause */

/* The displacement moves sideways when this share of it is across the normal. Less would take rounding for it. */
#define SIDEWAYS_SHARE 0.01

/* Rounding noise, where the code cannot be run. Lower bounds name `step-too-small` for more faults that are not it. */

#define ROUGH_SHARE_IN_ROWS 0.02    /* of the squared error, that a fourth difference must leave to count as rough */
#define ROUGH_SHARE_ALONG_EDGES 0.2 /* the same for a first difference, which cancels less of what is smooth */
#define LEAST_ROUGHNESS_SHARE 0.02  /* of the tolerance */
#define ROUGHER_THAN_SURFACE 4.0    /* in squares: then the roughness is the error's own */
#define UNRELATED_TO_SURFACE 0.01   /* or else the squared correlation of the two must be under this */
enum { LEAST_STENCILS = 64 };
