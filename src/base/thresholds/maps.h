/* The numbers by which a captured draw's normal maps are judged. Angles are in degrees. */
#pragma once

/* How far a flat texel's x or y is moved, of 1. More bends the response; less drowns it in rounding. */
#define MAP_NUDGE 0.02

/* A lookup that turns the normal by less than this, for each unit of x and y, does not act as a normal map there. At
 * this strength even the steepest texel turns it by about half a degree. Lower takes rounding for a direction. */
#define LEAST_MAP_STRENGTH 0.01

/* Where u and v grow in directions that are closer than this, the map is smeared, and has no frame to be held to. */
#define LEAST_UV_ANGLE 6.0

/* How far red and green may tilt the normal from the ways that u and v grow. Right frames on coarse meshes, and
 * triplanar maps, are up to 13 off. Higher passes frames that are turned further. */
#define MOST_FRAME_TURN 20.0

/* The share of a mesh on which a frame is turned further than that, for the draw to fail. Tangents that are left in
 * another space turn two of a cube's six faces. Lower blames tangents that are averaged over a very coarse mesh, which
 * are that far off on up to a quarter of it. */
#define LEAST_TURNED_SHARE 0.3

/* A frame is mirrored on part of a mesh when each handedness has this share of it. Lower finds smaller mirrored parts,
 * but blames the slivers along seams. */
#define LEAST_MIRRORED_SHARE 0.2

/* A flat texel is misread if another value would leave the normal at most this share as far from the surface. Higher
 * blames a tilt that the shader adds on purpose; lower misses a misread map on a coarse mesh. */
#define MOST_LEAN_LEFT 0.4

/* A mesh has a channel's relief, but reversed, when their tilts correlate this well over this many triangles. Less of
 * either lets detail that has nothing to do with the mesh match it by chance. */
#define LEAST_RELIEF_CORRELATION 0.8
enum { FEWEST_RELIEF_SITES = 100 };
