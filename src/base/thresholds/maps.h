/* The numbers by which a fragment shader's normal maps and bump maps are judged. Angles are in degrees. */
#pragma once

/* The points at which a draw is judged. A twentieth of the mesh gets 50 of them; more only take longer. */
enum { MAP_SITES = 1024 };

/* The greatest ratio between the areas of a pair of sites' triangles. Higher gives slivers more than their share. */
#define MOST_NEIGHBOUR_RATIO 8.0

/* How far a flat texel's x or y is moved, of 1. More bends the response; less drowns it in rounding. */
#define MAP_NUDGE 0.02

/* And how far, where that does nothing, as when a shader takes nearly flat texels for flat. */
#define WIDE_MAP_NUDGE 0.15

/* The x and y of a texel that shows a z which is worked out before unpacking. Less hides that; more makes it NaN. */
#define STEEP_TEXEL 0.35

/* A lookup that turns the normal by less than this, for each unit of x and y, does not act as a map there. At this
 * strength even the steepest texel turns it by about half a degree. Lower takes rounding for a direction. */
#define LEAST_MAP_STRENGTH 0.01

/* One axis of a frame that has no area must tilt the normal by this much, for the frame to count as collapsed. Lower
 * takes a weak layer on a stretched mesh for one. */
#define LEAST_COLLAPSED_TILT 0.1

/* Opposite nudges should give opposite tilts. They do not if their sum is this share of one: a clamp gives 1 and abs()
 * gives 2. It is a fault on the second share of the mesh, since shaders also bend normals away from the horizon. */
#define MOST_UNEVEN_TILT 0.5
#define MOST_ONE_SIDED_SHARE 0.75

/* The texels along a side of a height map that was not recorded. It only sets the scale of the slopes that are tried.
 */
enum { USUAL_MAP_SIDE = 1024 };

/* Two lookups are of one height field if their coordinates change alike to within this share, and lie within this
 * much of the map of each other, beyond a pixel's steps. Higher joins octaves; lower splits a wide stencil. */
#define SAME_FIELD_RATE 0.05
#define SAME_FIELD_DISTANCE 0.1

/* A coordinate whose rates ahead and behind differ by more than this share wraps or folds there. */
#define MOST_UNEVEN_COORDINATE 0.5

/* Where u and v grow in directions that are closer than this, the map is smeared, and has no frame to be held to. */
#define LEAST_UV_ANGLE 6.0

/* An attribute is a lookup's UVs if it gives its coordinates to within this many texels on average. Higher reads the
 * wrong side of a seam under parallax; lower loses UVs that are far from 0 to rounding. */
#define MOST_UV_MISS 0.5

/* One of several layers is judged where it has this much of its greatest share of the tilt. Lower blames triplanar
 * maps where they fade out, which no engine gets right. */
#define LEAST_LAYER_SHARE 0.7

/* A projection is edge-on if its texels are under this share as square as another's, which takes 75° from its axis.
 * Higher doubts right weights on a coarse mesh with smooth normals; lower misses exchanged ones on a ball. */
#define MOST_EDGE_ON_SQUARENESS 0.5

/* How far red and green may tilt the normal from the ways that u and v grow, on a mesh whose frames do not scatter. */
#define MOST_FRAME_TURN 4.0

/* Tangents are averaged at vertices, so on a coarse or unevenly mapped mesh they scatter round each triangle's own.
 * A part of the mesh may be turned by this many times the mean difference between neighbours more. A large part may
 * never be turned past the second number, at which a frame's signs cease to mean anything. */
#define TURN_PER_SCATTER 8.0
#define GROSS_FRAME_TURN 35.0

/* The share of a mesh on which a frame must be wrong, for the draw to fail; and the share if it is turned, but not
 * at all three corners of those triangles. Lower blames slivers along seams, and the poles of coarse spheres. */
#define LEAST_WRONG_SHARE 0.035
#define LEAST_UNCONFIRMED_SHARE 0.3

/* The resolution covers the sites that have no frame, up to this percentile. A twentieth of the mesh that has fewer of
 * them than the rest still has LEAST_WRONG_SHARE with a frame. */
enum { UNFRAMED_PERCENTILE = 99 };

/* A fault goes with mirrored UVs if this share of the wrong sites are mirrored alike, and of the right ones otherwise.
 */
#define MIRRORED_AGREEMENT 0.8

/* A misreading explains why flat texels lean if the lean holds between these multiples of what it would cause. A wider
 * band blames a tilt that the shader adds on purpose; a narrower one misses a curve that is only nearly sRGB's. */
#define LEAST_MISREADING_GAIN 0.8
#define MOST_MISREADING_GAIN 1.25

/* A transposed frame, or a height, explains that lean if undoing it leaves at most this share. */
#define MOST_LEAN_LEFT 0.4

/* Detail tilts the normal every way. A mean tilt in one direction of more than this is no detail. Lower blames a map of
 * a sloping roof; higher passes an object-space map under the wrong matrix. */
#define MOST_COMMON_TILT 5.0

/* The texels of a texture that is read as a normal map are no normals if their mean x and y are this far from 0. */
#define MOST_MEAN_TEXEL 0.25

/* Nor are they if its channels differ from each other by less than this share of their contrast, as a height map's do.
 */
#define MOST_COLOUR_IN_GREY 0.05

/* A mesh has a channel's relief, but reversed, when their tilts correlate this well over this many sites. Less of
 * either lets detail that has nothing to do with the mesh match it by chance. */
#define LEAST_RELIEF_CORRELATION 0.8
enum { FEWEST_RELIEF_SITES = 100 };
