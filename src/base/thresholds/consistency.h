/* The tuned numbers of geometry/consistency/, which holds a mesh's normals to its triangles for `audit` and for the
 * judge alike. Each says what it trades. Angles are in degrees. */
#pragma once

/* How much of a mesh makes a fault */

/* A part's share of a mesh is the mean of its shares of the area and of the triangles. Below this, errors fail the
 * specks that most scans and hand-made models have; above it, a dent passes that was left with its old normals. */
#define NOTABLE_SHARE_OF_MESH 0.015

/* Faces that are not held to their normals: foliage_cards.c and skirts.c */

/* Opaque cards count as bent if a third of their normals are this far off them. Less takes loose tiles of ground that
 * have kept level normals for grass; more blames grass that leans over. */
#define LEAST_FOLIAGE_BEND_DEGREES 45.0

/* A skirt flares out and hangs down by at most these shares of the mesh's size. More of the first excuses a rim that
 * was bent down without its normals, and more of the second the walls of a building that have the normals of its roof.
 */
#define WIDEST_SKIRT 5e-4
#define LONGEST_SKIRT 0.1

/* Opposed normals: opposed_normals.c */

/* From this share of the faces on, the whole mesh counts as inverted, and nothing else is looked for. */
#define OPPOSED_THROUGHOUT_SHARE 0.9

/* A connected piece with this many opposed faces is a fault by itself. Fewer blames the crumbs of a scan. */
enum { SMALLEST_OPPOSED_PIECE = 8 };

/* A transform that reached only the positions: lost_transform.c */

/* Where faces meet more steeply than this, the normal depends too much on their weights to be evidence. */
#define WIDEST_FAN_DEGREES 35.0

/* The least mean error that a transform is sought for. Less fits one to the rounding of normals in bytes. */
#define LEAST_TRANSFORM_DEGREES 2.0

/* And the least as a share of the fans' radius. Less fits one to a coarse mesh's way of weighting its faces; more
 * misses a thin tube that was stretched by a third. */
#define TRANSFORM_FAN_SHARE 0.1

/* Normals outside their faces' cone: normal_deviation.c and normal_faults.c */

/* Less than this is rounding, or another idea of the surface. */
#define DEVIATION_LEAST_DEGREES 4.0

/* At an inflection a normal may leave the cone by this share of how far its neighbours lie the other way. Less blames
 * the exact normals of a coarse teapot; more excuses strays on coarse meshes. */
#define INFLECTION_SHARE 0.6

/* One side of a smooth-shaded cube, cut out by its material, has normals this far off its only face. */
#define BORDER_ALLOWANCE_DEGREES 55.0

/* A polygon that is not plane has at most this many triangles. More takes a bent ribbon with one normal for a polygon;
 * fewer blames warped n-gons. */
enum { MOST_WARPED_TRIANGLES = 10 };

/* Its normal is at most this far from the mean of theirs. More takes two sides of a box with one normal for a polygon.
 */
#define MOST_WARP_DEGREES 45.0

/* What is wrong for one normal where the normals curve, and where they are flat. Decimation and baking leave curved
 * meshes noisy, so less warns of every scan. */
#define STRAY_CURVED_DEGREES 25.0
#define STRAY_FLAT_DEGREES 10.0

/* Strays on less than this share of the area are specks, which most scans have. */
#define LEAST_STRAY_AREA 1e-4

/* A triangle with two normals that are this far out is part of a patch, and no noise. Less fails decimated meshes. */
#define PATCH_DEGREES 10.0

/* The same on a border. Less fails a smooth low-polygon model that is cut up by its materials. */
#define BORDER_PATCH_DEGREES 45.0

/* Flat-shaded faces whose normals are out by the least deviation are an error on this share of the area. Less fails
 * models whose small warped polygons have the normals of their neighbours. */
#define LEAST_FACET_AREA 0.05

/* This much is an error for the first share of the normals, and the least deviation is a warning for the second. */
#define SEVERE_DEGREES 8.0
#define SEVERE_SHARE (1.0 / 3)
#define DRIFTING_SHARE 0.2

/* Fewer stale normals than this may be the inside of a few polygons that are not plane. They must also cover this share
 * of the area. */
enum { FEWEST_STALE = 12 };
#define LEAST_STALE_AREA 0.01

/* How a normal was made: normal_recipes.c */

/* A normal within this of a recipe was made so. Less misses normals that were stored in bytes;
 * more lets wrong ones match by chance. */
#define WEIGHTING_MATCH_DEGREES 1.25

/* A recipe that is easily matched by chance, such as one of several faces, must match this many times as closely. Less
 * lets wrong normals match; more misses right ones in bytes. */
#define CHANCE_MATCH_FACTOR 2.0

/* A mesh was made with one weighting if this share of its normals match it. Less takes the rest of a merged mesh for
 * wrong; more is not reached once a patch is. */
#define ONE_WEIGHTING_SHARE 0.85

/* Normals that all lean one way: leaning_normals.c */

/* Normals that lie sideways to their triangle, and this far from their weighting, are wrong without a patch round them.
 * Less blames the normals of twisted quads. */
#define SIDEWAYS_DEGREES 40.0

/* How often the lean is averaged with the neighbouring triangles'. Four passes reach about 17 vertices. More blurs a
 * small patch away; fewer lets noise agree by chance. */
enum { LEAN_PASSES = 4 };

/* The least mean lean that is a fault. Less blames the bias of baked and decimated normals; more passes real turns. */
#define LEAST_LEAN_DEGREES 3.0

/* The mean lean must be this share of the mean size of the leans, which is 1 if all agree. Less takes noise for a
 * patch; more misses a patch on a noisy mesh. */
#define LEAST_LEAN_COHERENCE 0.8

/* And this share of the triangles nearby must have no normal that matches. Less blames the rim of a button whose hidden
 * faces were deleted; more misses a patch of a few vertices. */
#define LEAST_LEAN_SUPPORT 0.2

/* These shares of the turn between a triangle's normals are allowed as a lean: on a border, where faces beyond it may
 * have had their say, and anywhere. Less blames a smooth surface that is cut up by its materials, and the rings of a
 * coarse bevel; more hides turns in strips, and small bumps. */
#define BORDER_LEAN_SHARE 1.0
#define SAMPLING_LEAN_SHARE 0.2

/* A whole mesh can lean if it has this many normals off its border. Fewer agree by chance. */
enum { FEWEST_LEANING = 6 };

/* And if this share of them do. Less blames the many normals at the tip of a cone; more misses a turn that leaves those
 * near its axis alone. */
#define WHOLE_LEAN_SHARE 0.75

/* Bumps that the normals leave out: missed_bumps.c */

/* An edge may be off square to its normals by the least deviation, plus this share of the turn between them. Less
 * blames exact normals at an inflection; more misses bumps on a coarse ball. */
#define BUMP_TURN_SHARE 0.25

/* The share is less where the curvatures round both ends of an edge are within this ratio. A greater ratio, or a less
 * share, blames the exact normals of an egg; the reverse misses gentle bumps on a coarse ball. */
#define EVEN_CURVATURE_RATIO 1.5
#define EVEN_BUMP_TURN_SHARE 0.1

/* Past this turn along an edge, any smooth-shaded solid curves as evenly as a ball. More blames a low-polygon button.
 */
#define WIDEST_EVEN_TURN_DEGREES 40.0

/* Normals are too smooth if that is passed on this share of the area and of the triangles. Less blames hand-edited
 * normals; more misses bumps on part of a mesh. */
#define BUMPY_SHARE 0.15

/* They must also turn along the edges by under this share of what their weighting does, in squares. More blames
 * low-polygon models that were smoothed in another way; less misses random bumps on a coarse ball. */
#define SMOOTHER_SHARE 0.8

/* Normals that break with the rest of the mesh: outlying_normals.c */

/* A mesh's noise is this percentile of how far its points are off their recipes. Less takes a part that was made in
 * another way for a fault; more lets a fault on a twentieth raise the noise that it is held to. */
enum { NOISE_PERCENTILE = 85 };

/* An outlier is this many times the noise off. Less blames the tail of a decimated mesh; more misses turns on one. */
#define OUTLIER_NOISES 2.5

/* A group needs this many points, and this share of the mesh's, which is half a twentieth. Less blames the corners of
 * hand-made models; more misses a twentieth of which some normals match a recipe by chance. */
enum { FEWEST_OUTLIERS = 3 };
#define OUTLIER_SHARE 0.025

/* Normals lean one way if their mean lean is this share of its size. A turn of a whole ball gives 0.8. Less takes half
 * of an edited ring for a turn. */
#define LEAST_GROUP_COHERENCE 0.5

/* Under this share, a single row is a symmetrical ring. Less blames exact normals at the inflection of a turned shape;
 * more misses a rim whose components were exchanged. */
#define MOST_RING_COHERENCE 0.25

/* A group with more triangles to a point than this is wider than two rows. Less blames a bevel's pair of rings; more
 * misses a gentle bump inside the cones. */
#define WIDE_GROUP_TRIANGLES 1.05

/* A triangle counts towards that if its normals are off by this share of the turn between them. Less blames the exact
 * normals of a steep hill on a plain; more misses a bump on a thin tube. */
#define OUTLIER_TURN_SHARE 0.25

/* An outlier is outside its faces if it leaves their cone by the outlier limit less this, since the cone is wider than
 * the recipes. Less misses gentle bumps; more blames exact normals. */
#define OUTSIDE_MARGIN_DEGREES 2.0

/* A normal is wild at this many times the outlier limit, and so many wild points are a fault if they are also a notable
 * share. Less of either fails models for a stray or two; more misses exchanged components on a small box. */
#define WILD_LIMITS 8.0
enum { FEWEST_WILD = 2 };

/* Borders that were cut through a smooth surface: cut_borders.c */

/* A run of the border ends where that turns by this much. Less breaks a coarse ring into single edges; more joins a cut
 * to the true border beside it. */
#define BORDER_CORNER_DEGREES 50.0

/* A run is cut if this share of its normals match no recipe. Less excuses a fault on a short side; more blames a cut
 * that is partly through flat ground. */
#define CUT_RUN_SHARE 0.6

/* A run of fewer edges also needs this share of the whole border to be unmatched. Less excuses a fault on a few loose
 * tiles; more blames low-polygon parts. */
enum { SHORTEST_CUT_RUN = 5 };
#define CUT_BORDER_SHARE 0.25

/* The resolution: stored_resolution.c */

/* Under half a twentieth of the points, or of the area, lie above this percentile. */
enum { DOUBT_PERCENTILE = 98 };

/* A little over WEIGHTING_MATCH_DEGREES, by which a matched normal may be off already. */
#define LEAST_DOUBT_DEGREES 1.5
