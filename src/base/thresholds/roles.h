/* The tuned numbers that decide a draw's roles, and the values that are chosen for a shader file. Each says what goes
 * wrong on either side of it. Angles are in degrees, and are means over the sampled sites unless they say otherwise. */
#pragma once

/* ---- Tracing ---- */

/* How far a loop whose length varies is unrolled at first. More is slower for every ray march; less traces again more
 * often. It changes no verdict. */
enum { FIRST_LOOP_CAP = 32 };

/* The distance in clip space between the pixels of a quad, on a screen of 1000. Longer blurs a bump map's differences;
 * shorter drowns them in rounding. */
#define PIXEL_STEP 0.002

/* ---- Attributes ---- */

/* A triangle has area above this share of its longest edge times its distance. Lower takes the rounding of a collapsed
 * triangle for a normal; higher drops real slivers. */
#define LEAST_AREA 1e-6

/* The position leaves less than this share of an edge unexplained. Higher takes a colour that nudges the vertex for it;
 * lower finds none in a mesh that is built from several attributes. */
#define MOST_UNEXPLAINED 0.95

/* The mean cosine between a normal attribute and the faces. A cube with shared corners has 0.58, and tangents have 0.
 */
#define LEAST_AGREEMENT 0.5

/* Unrelated directions have 0.5 too, so what could be a colour, having no negative component, needs this. Higher misses
 * the normals of a coarse corner. */
#define SURE_AGREEMENT 0.85

/* How far a normal attribute may be from unit length. Lower misses normals that were stored as bytes or blended; higher
 * admits offsets. */
#define STORED_LENGTH_SLACK 0.1

/* Normals whose mean cosine with the faces is below minus this are on the other side from the winding. At 0, normals
 * that lie sideways would choose a side by rounding. */
#define LEAST_SIDE_VOTE 0.01

/* ---- Matrices and spaces ---- */

/* A matrix is next in the chain if gl_Position moves within this many radians of where it predicts. Lower loses the
 * chain to fp32 rounding; higher follows it through a displacement, where it is no longer linear. */
#define CHAIN_MISMATCH 2e-3

/* How far from 1 the w that the projection is given may be. Lower divides for mere rounding; higher leaves the error of
 * skinning weights in the surface. */
#define MOST_W_ERROR 1e-4

/* Two matrices are one space within this. Matrices come as fp32 products, so lower lists a space twice; higher forgives
 * a slightly uneven scale. */
#define MATRIX_SLACK 1e-3

/* A camera keeps pixels square within this share. Viewports are rounded to whole pixels, so lower rejects real cameras;
 * higher takes a stretched model for one. */
#define ASPECT_SLACK 0.02

/* ---- Which vector is the normal ---- */

/* Degrees by which a G-buffer may change the angle between two normals. Lower doubts one of 8 bits; higher lets a wrong
 * scale through. */
#define MOST_ENCODING_ERROR 2.0

/* A vector is of unit length within this, at this share of the sites. Stricter misses a normal that is interpolated or
 * has bad vertices; looser admits colours. */
#define UNIT_SLACK 0.05
#define UNIT_SHARE 0.9

/* Lines meet in one place when they miss it by this share of the angle over which they fan out. Lower misses the way to
 * a lamp; higher takes the normals of a round mesh for one. */
#define MOST_FOCUS_MISS 0.02

/* An output of a shader file may be a normal that is not yet normalised if its mean length is within this of 1. Lower
 * overlooks wrong normals of steep surfaces; higher takes offsets for normals. */
#define UNNORMALISED_SLACK 0.5

/* A vector's line is related to the surface's normal within this; unrelated directions give 57. Lower overlooks a badly
 * wrong normal; higher takes any direction for one. */
#define RELATED_ANGLE 45.0

/* Within this it follows the surface, with no other sign that it is a normal. A stale normal on chosen values is up to
 * 24 off. Higher takes a bluish colour on a plane for a normal. */
#define CLOSE_ANGLE 30.0

/* Within this, the fit is no chance. Higher lets a tangent outrank the normal by fitting in some other space. */
#define SURE_ANGLE 15.0

/* Within this it is the surface's normal, even under the name of a colour. Higher judges reflections. */
#define EXACT_ANGLE 8.0

/* Within this two vectors, or two fits, are the same. Lower parts them by rounding; higher hides what a fragment shader
 * does to a varying. */
#define SAME_ANGLE 0.05

/* A mesh whose faces' mean normal is this long faces one way, so its normal may be a constant. A dome has 0.5. Lower
 * takes a sky's sun for a normal; higher overlooks a constant normal on hills. */
#define SHEET_FLATNESS 0.7

/* A mesh is a solid if its openings, seen from any one side, are under this share of its area. A dome has 0.5, and a
 * box without a lid 0.2. Lower blames the halo of a bust; higher takes a bowl with reversed normals for a halo. */
#define MOST_SOLID_OPENING 0.15

/* A solid's volume over its area to the power of 1.5. A ball has 0.094, and scattered cards have about 0. Lower takes
 * foliage for a solid that is inside out; higher overlooks a slender figure. */
#define LEAST_SOLID_VOLUME 0.02

/* The way from a sphere's centre misses most faces by under this share of the angle over which it fans out. Higher
 * takes the way to a lamp over a floor for it; lower misses a coarse tile of a globe. */
#define SPHERE_MISS_SHARE 0.2

/* A texture with this share of transparent texels cuts its mesh out. Lower takes an atlas's gaps for holes. */
#define LEAST_HOLE_SHARE 0.2

/* Beyond this from a normal, a vector is a tangent. Lower takes a strongly mapped normal for one; higher misses a
 * tangent that was not made perpendicular. */
#define TANGENT_ANGLE 75.0

/* A coarse mesh's faces cannot tell spaces apart whose fits differ by less. Higher gives a wrong normal more spaces to
 * pass in; lower fails a right one in the wrong space. */
#define SPACE_TIE_ANGLE 1.0

/* A second form of the normal is judged if it fits its lights' space this much worse than another. Lower judges many
 * right ones twice; higher passes one under a camera that is only slightly turned. */
#define LEAST_SPACE_MISS 2.0

/* How much a file's output may change its angle to the surface, in its own space, when the camera turns. Lower loses
 * the space of waves that fade with depth; higher finds a space by chance. */
#define UNCHANGED_ANGLE 2.0

/* A value is a linear image of the clip coordinates if it misses the best one by this share of its change along an
 * edge. Lower loses the world position to rounding; higher takes a gently displaced one for the position as drawn. */
#define LINEAR_IMAGE_MISS 2e-3

/* ---- Which side is lit ---- */

/* The mean cosine above which the vertices say whether the shader mirrors the mesh; below it the matrices do. Lower
 * trusts noise, and higher misses a mirror in the shader's own code. */
#define LEAST_MIRROR_VOTE 0.25

/* The share of faces, less the others, that must face one way for the eye to see only one side. Lower fails a closed
 * mesh that is wound inside out; higher lets an upside-down normal on hilly terrain pass. */
#define ONE_SIDE_SHARE 0.9

/* Back faces are judged too if this share of an open mesh shows them. Lower blames a side that nobody sees. */
#define LEAST_SEEN_BACKS 0.05

/* A normal within this of the way from the mesh's middle points outward. At 90, a plane would count by rounding. */
#define OUTWARD_ANGLE 80.0

/* ---- Normals from the fragment shader ---- */

/* A lookup is by the pixel's place on the screen if its coordinates are within this of it. Lower misses one that is
 * half a pixel off; higher takes a map that happens to fill the view for a G-buffer. */
#define SCREEN_PLACE_SLACK 0.01

/* Detail stays within this of its surface, or within the second if its bias, the mean tilt in one direction, is under
 * the third. Higher passes a wrong normal as detail; lower fails strong maps. */
#define MOST_DETAIL 50.0
#define MOST_EVEN_DETAIL 75.0
#define MOST_DETAIL_BIAS 8.0

/* A shader that tilts the faces by more than this displaces them, and its detail must then account for that. */
#define DISPLACED_ANGLE 1.0

/* A normal from screen derivatives is flat within this of the faces. Higher takes a faint bump map for flat. */
#define FLAT_ANGLE 0.5

/* The share of a displacement's tilt that a map must supply to count as its own, and the least that is any sign of it.
 * A wider band passes a misscaled map; a narrower one doubts a map that is finer than the mesh. */
#define LEAST_MAP_GAIN 0.75
#define MOST_MAP_GAIN 1.35
#define NO_MAP_GAIN 0.25

/* Detail that is added is unrelated to the displacement, and a term that is missing or misscaled is not. Higher doubts
 * real faults; lower fails added detail. */
#define MOST_DETAIL_CORRELATION 0.2

/* What a fragment shader adds is the displacement's own slope over again if the two correlate this well. Lower blames
 * finer octaves of the same waves; higher passes a repeated slope that has some detail with it. */
#define LEAST_REPEAT_CORRELATION 0.7

/* ---- Choosing a file's attributes and matrices ---- */

/* How far an attribute or a matrix is moved to see what follows. Shorter lets a displacement compete; longer loses the
 * displacement's own inputs to rounding. */
#define FAR_MOVE 64.0

/* An attribute places the vertex if that follows it by this share. Higher misses a position that the shader scales
 * down. */
#define LEAST_POSITION_GAIN 1e-3

/* One that is named as something else is the position only if it is followed one for one, within this. Higher takes a
 * normal for it, which the vertex follows by the height of the displacement. */
#define ONE_FOR_ONE_SLACK 0.1

/* A matrix leads to gl_Position if that follows it by this share. Lower takes a texture's matrix, which moves the
 * vertex by its height; higher misses one whose result is scaled down. */
#define LEAST_MATRIX_GAIN 0.05

/* ---- Choosing a file's numbers and shape ---- */

/* The RMS bend that numbers are tuned for. Less lets a stale normal near the tolerance; more fails the approximations
 * that a shader was written with. */
#define LEAST_TUNED_BEND 11.0
#define MOST_TUNED_BEND 24.0

/* The RMS turn between neighbouring vertices. More takes forward differences with the usual step of 0.01 over the
 * tolerance; less needs larger shapes. A surface is unfit to judge on past the second. */
#define MOST_TUNED_ROUGHNESS 0.8
#define MOST_FIT_ROUGHNESS 6.4

/* The smallest cell's area over the mean. Lower lets crests sharpen into folds; higher forbids steep waves. */
#define LEAST_TUNED_PINCH 0.5

/* Tuning stops at this cost, or at a step that gains less. The shape is resized only above the second: lower moves more
 * shaders off the size that they may have been written for. */
#define GOOD_ENOUGH_COST 0.01
#define RESIZING_COST 0.5

/* A surface is fit to judge on if it bends this much, and this share of it is finite. Lower passes a wrong normal on a
 * surface that is all but flat; higher gives up on the file's own values. */
#define VISIBLE_BEND 1.0
#define LEAST_FINITE_SHARE 0.95

/* Above this a shape is bent at all. Rounding gives far less. */
#define ANY_BEND 1e-3

/* ---- When a file's verdict rests on a guess ---- */

/* An error of this many tolerances is a fault at any values. Lower fails an approximation that the user's own values
 * keep small; higher calls more faults inconclusive. */
#define PLAIN_FAULT 4.0

/* An error that grows this many times at other values is not an approximation's. Lower doubts right differences; higher
 * lets a small error at the stated value hide a missing factor. */
#define LEAST_ERROR_GROWTH 10.0

/* Of an estimate's points, so many must take a branch to show anything of it. Fewer may all lie on a crease; more miss
 * a branch that covers little. */
#define LEAST_POINTS_IN_BRANCH 6

/* The worst vertex may be this many times the estimated error. Lower skips values that would fail; higher runs more. */
#define WORST_OVER_ESTIMATE 3.0

/* On other values or another shape, a normal is right only if its error is under this share of the bend. Higher
 * forgives a fault on a surface that is nearly flat. */
#define MOST_ERROR_SHARE 0.1

/* An error is a step of differences if, as a share of the bend, it is this many times smaller on the large values.
 * Lower forgives faults that shrink a little; higher blames steps. */
#define STEP_SHRINKAGE 4.0

/* Such an error is put down to the guessed values only up to this. Higher passes a step of 1, or a missing wave; lower
 * leaves more right terrains inconclusive. */
#define MOST_STEP_ERROR 5.0

/* A shader builds a surface of its own if its normals' mean cosine with the shape's is under this. Higher doubts
 * normals that are plainly upside down. */
#define OWN_SURFACE_FACING 0.5
