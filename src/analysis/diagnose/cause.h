/* The causes that a report can name. */
#pragma once

#include "base/messages.h"

/* X(id, name, what happened, the fix). A mistake may have more exact words for what happened. */
#define CAUSES(X)                                                                                                      \
    X(STALE, "stale", "The normals are those of the shape before it was displaced.",                                   \
      "Compute the normal from the displaced surface; `norma derive` writes that function from your displace().")      \
    X(WORLD_MATRIX, "world-matrix",                                                                                    \
      "The normals go through the matrix that moves positions, which tilts them under uneven scale or shear.",         \
      "Multiply them by transpose(inverse(mat3(M))), which three.js calls normalMatrix.")                              \
    X(UNTRANSFORMED, "untransformed", "The object's transform is never applied to its normals.",                       \
      "Multiply them by normalMatrix for view space, or by transpose(inverse(mat3(modelMatrix))) for world space.")    \
    X(WRONG_SPACE, "wrong-space", "The normals are in another space than the one they are read in.",                   \
      "Use normalMatrix for view space and the model matrix's inverse transpose for world space; if the shader means " \
      "it, say so with `space`.")                                                                                      \
    X(TRANSLATED, "translated",                                                                                        \
      "The normals are transformed like points, with w = 1, so the translation is added to them.",                     \
      "Use the 3x3 normal matrix, which has no translation.")                                                          \
    X(INVERTED, "inverted", "The normals point into the surface.",                                                     \
      "Swap the operands of the cross product; if only mirrored objects are wrong, multiply by the sign of the model " \
      "matrix's determinant.")                                                                                         \
    X(SLOPE_SCALE, "slope-scale", "The slopes are all off by one factor",                                              \
      "Look for a lost chain-rule term, such as a wave's frequency, or a difference that is not divided by its "       \
      "spacing.")                                                                                                      \
    X(SLOPE_SIGN, "slope-sign", "Both slopes are negated, so hills are lit as hollows.",                               \
      "A height field's normal is (-dh/dx, -dh/dy, 1); check both signs, and which way rows and v run.")               \
    X(AXES_SWAPPED, "axes-swapped", "Two axes are exchanged.",                                                         \
      "Put the components in the mesh's own order; a formula for Y-up ground does not fit a plane in XY.")             \
    X(HEIGHT_FIELD, "height-field-assumed", "The normals are a height field's, but the vertices also move sideways.",  \
      "Differentiate all three components along both axes, and take the cross product of the two tangents.")           \
    X(STEP_TOO_LARGE, "step-too-large", "Finite differences smooth the surface.",                                      \
      "Use a smaller step, or a finer mesh if its vertices are the neighbours; `norma sweep` finds the best step, "    \
      "and `norma derive` needs none.")                                                                                \
    X(STEP_TOO_SMALL, "step-too-small",                                                                                \
      "The normals scatter at random round the exact ones, as differences do when they drown in fp32 rounding.",       \
      "Use a larger step, about a thousandth of the shortest wave; `norma sweep` finds the best one.")                 \
    X(CURVATURE, "curvature-ignored", "Neighbours are moved along the centre's normal, as if the shape were flat.",    \
      "Give each neighbour its own normal, which on a sphere is normalize(neighbour); no smaller step will help.")     \
    X(BORDER, "border", "The error is confined to the mesh's borders or seams.",                                       \
      "Use one-sided differences at an open border, wrap only what tiles, and weld the vertices of a seam.")           \
    X(NOT_FINITE, "not-finite", "Some normals are zero, infinite or NaN.",                                             \
      "Look for normalize() of a zero vector, a division by zero, a root of a negative number, or a step lost in "     \
      "rounding.")                                                                                                     \
    X(NOT_UNIT, "not-unit", "The fragment shader uses normals that are not of unit length, which scales every light.", \
      "Call normalize() in the fragment shader, after interpolation.")                                                 \
    X(GREEN_FLIPPED, "green-flipped", "The map's green channel is read upside down.",                                  \
      "Negate y after unpacking, or export the map in the other convention: OpenGL's green points up, DirectX's "      \
      "down.")                                                                                                         \
    X(RED_FLIPPED, "red-flipped", "The map's red channel is read the wrong way round.",                                \
      "Make the tangent point where u grows, or negate x after unpacking.")                                            \
    X(SRGB, "srgb-decoded", "The map is decoded as an sRGB colour, which bends every normal to one side.",             \
      "Load it as linear data: no sRGB texture format, and NoColorSpace in three.js.")                                 \
    X(NOT_UNPACKED, "not-unpacked", "The map's values are used as stored, from 0 to 1.",                               \
      "Unpack them first: 2.0 * texel - 1.0.")                                                                         \
    X(HANDEDNESS, "handedness-ignored", "The bitangent ignores tangent.w, so mirrored UVs are lit upside down.",       \
      "Use tangent.w * cross(normal, tangent.xyz), times the sign of the model matrix's determinant if both are "      \
      "transformed first.")                                                                                            \
    X(TANGENT_SIGN, "tangent-sign", "Red tilts the normal against the way that u grows.",                              \
      "Make each tangent point where u grows, on mirrored UVs too, and keep the mirroring in tangent.w.")              \
    X(FRAME_NOT_TURNED, "frame-not-turned", "The tangent frame does not follow the map's coordinates.",                \
      "If those are rotated or swapped, turn the texel's x and y likewise. Otherwise make the tangents from them, "    \
      "and carry those to the normal's space.")                                                                        \
    X(TBN_TRANSPOSED, "tbn-transposed", "The tangent frame is applied transposed.",                                    \
      "GLSL builds mat3(T, B, N) from columns: write frame * m, not m * frame.")                                       \
    X(TANGENT_MATRIX, "tangent-matrix",                                                                                \
      "Under uneven scale, the tangent frame is carried in another way than the reference's.",                         \
      "For real geometry send T, B and N through the inverse transpose and normalise only the result; engines send T " \
      "through M. `tangent_frame` says which you mean.")                                                               \
    X(TERM_MISSING, "term-missing", "The normal is exact for the surface less one of its terms.",                      \
      "Give the normal that term too, or add the term's slope.")                                                       \
    X(WEIGHTS_IGNORED, "weights-ignored",                                                                              \
      "The normals are blended with each vertex's own weights, which leaves out how the weights vary over the "        \
      "surface.",                                                                                                      \
      "Engines do so on purpose. To be exact, recompute the normals from the deformed triangles, or add the weights' " \
      "gradients.")                                                                                                    \
    X(HEIGHTS_QUANTISED, "heights-quantised", "The normals follow the steps of a height map with too few bits.",       \
      "Store the heights in 16 bits or as floats, or take the differences over several texels.")                       \
    X(UNKNOWN, "unknown", "No mistake that norma knows gives these normals.",                                          \
      "Start at the worst place, and check that the normal comes from the very function that moves the vertices; "     \
      "`norma derive` writes one that does.")

#define CAUSE_CONSTANT(id, ...) CAUSE_##id,
typedef enum { CAUSES(CAUSE_CONSTANT) CAUSE_COUNT } cause_id;
#undef CAUSE_CONSTANT

extern const char *const cause_ids[CAUSE_COUNT];

/* A cause as it was found in one object. Its strings are literals, or lie in the pool of its explanation. */
typedef struct {
    cause_id id;
    const char *message, *fix;
    const char *object;  /* NULL if the cause is of no one object */
    double residual;     /* the mean degrees that it leaves unexplained; NaN where nothing was fitted */
    double factor, step; /* the parameter that was fitted; NaN if it has none */
    int either;          /* 0, or a number that it shares with its alternatives, of which only one is true */
    bool approximation;  /* engines do so on purpose, and only --strict fails it */
    bool is_in_mesh;     /* the stored normals are wrong, so no line of a shader is */
} cause;

/* With the words of its row in CAUSES. */
cause cause_of(cause_id id);

/* With other words; either may be NULL. */
cause cause_in_words(cause_id id, const char *message, const char *fix);

/* What is wrong with some normals, best first, and what else their author should know. No cause means no fault. Start
 * it zeroed. */
typedef struct {
    LIST(cause) causes;
    messages notes;
    arena pool;
} explanation;

/* Appends all that `from` holds, and leaves it empty. */
void explanation_take(explanation *into, explanation *from);
void explanation_free(explanation *said);

static inline bool explanation_blames_mesh(const explanation *said) {
    return said->causes.count && said->causes.items[0].is_in_mesh;
}
