/* What an audit can find, and the list of what it did. */
#pragma once

#include <stdint.h>

#include "base/memory.h"
#include "base/vec.h"

/* X(constant, id, the usual fix) */
#define FINDINGS(X)                                                                                                    \
    X(NORMALS_MISSING, "normals-missing", "Export normals, unless each viewer may choose its own shading.")            \
    X(NORMALS_NOT_FINITE, "normals-not-finite", "Remove faces with no area, then recalculate the normals.")            \
    X(NORMALS_NOT_UNIT, "normals-not-unit", "Normalise the normals after the last transform.")                         \
    X(NORMALS_INVERTED, "normals-inverted", "Reverse the winding, or negate the normals, so that both face outward.")  \
    X(FACES_FLIPPED, "faces-flipped", "Flip those faces, or recalculate the normals outward.")                         \
    X(INSIDE_OUT, "inside-out", "Flip the piece, unless it is a room, a sky or an outline.")                           \
    X(NORMALS_DEVIATE, "normals-deviate", "Recalculate the normals there, unless they were bent on purpose.")          \
    X(NORMALS_NOISY, "normals-noisy", "Recalculate the normals, unless the noise is meant.")                           \
    X(CARDS_BENT, "cards-bent", "Recalculate the normals, unless they were bent that way on purpose.")                 \
    X(EDGES_SMOOTHED, "edges-smoothed", "Mark those edges hard, weight the normals by area, or bake a normal map.")    \
    X(BAKE_MISMATCH, "bake-mismatch", "Export the normals that the map was baked with, or bake it again for these.")   \
    X(MORPH_NORMALS_MISSING, "morph-normals-missing", "Export morph targets (shape keys) with their normals.")         \
    X(TANGENTS_MISSING, "tangents-missing", "Export the tangents that the map was baked with.")                        \
    X(TANGENTS_NOT_UNIT, "tangents-not-unit", "Generate the tangents again, or normalise them.")                       \
    X(TANGENTS_DEVIATE, "tangents-deviate", "Generate the tangents again, from the final normals and the map's UVs.")  \
    X(HANDEDNESS_WRONG, "handedness-wrong", "Generate the tangents again, and keep the sign in w.")                    \
    X(GREEN_FLIPPED, "green-flipped", "Invert the map's green channel.")                                               \
    X(GREEN_MIXED, "green-mixed", "Invert the map's green channel in those islands only.")                             \
    X(GREEN_UNDECIDED, "green-undecided", "Light the model from above, and see that its bumps are bright on top.")     \
    X(REVERSALS_CANCEL, "reversals-cancel", "Keep these tangents; if they are ever regenerated, invert green too.")    \
    X(RED_FLIPPED, "red-flipped", "Invert the map's red channel.")                                                     \
    X(BLUE_FLIPPED, "blue-flipped", "Invert the map's blue channel.")                                                  \
    X(CHANNELS_SWAPPED, "channels-swapped",                                                                            \
      "Exchange red and green, or if the image was rotated, rotate its normals too.")                                  \
    X(MAP_LEANS, "map-leans", "Export the map with no colour correction, unless the slope is meant.")                  \
    X(MAP_DAMAGED, "map-damaged", "Export the map again from its source, as PNG, BC5 or BC7.")                         \
    X(MAP_SRGB, "map-srgb", "Export the map again as linear (non-colour) data.")                                       \
    X(MAP_NOT_UNIT, "map-not-unit", "Normalise the map after resizing or blending it, or in the shader.")              \
    X(MAP_NOT_TANGENT_SPACE, "map-not-tangent-space", "Bake a tangent-space normal map, and use that.")                \
    X(MAP_UNREADABLE, "map-unreadable", "Supply the map beside the model, as PNG or in another format that is read.")  \
    X(UVS_MISSING, "uvs-missing", "Export the UV set that the normal map names.")                                      \
    X(DEGENERATE_TRIANGLES, "degenerate-triangles", "Merge coincident vertices and dissolve faces with no area.")

#define FINDING_CONSTANT(constant, id, fix) FINDING_##constant,
typedef enum { FINDINGS(FINDING_CONSTANT) FINDING_KIND_COUNT } finding_kind;
#undef FINDING_CONSTANT

extern const char *const finding_ids[FINDING_KIND_COUNT];

/* Bit (1 << kind) for each kind. */
typedef uint32_t finding_set;
_Static_assert(FINDING_KIND_COUNT <= 32, "a finding_set has a bit for each kind");

/* The set that holds the kind with this id; empty when there is none. */
finding_set finding_kinds_named(const char *id);
finding_set finding_kinds_listed(const string_list *ids);

typedef struct {
    const char *name;
    double uv[4]; /* its bounds: left, bottom, right and top */
} finding_island;

typedef enum { SEVERITY_INFO, SEVERITY_WARNING, SEVERITY_ERROR } finding_severity;
extern const char *const finding_severity_names[3];

typedef struct {
    finding_kind kind;
    finding_severity severity;
    size_t count;    /* of the vertices, triangles or texels that the message counts */
    double degrees;  /* the greatest error; 0 when no angle applies */
    const char *fix; /* NULL for the usual one */
    const char *where, *message;
    const dvec3 *at; /* a point of it, in its mesh's own space; may be NULL */
    const finding_island *islands;
    size_t island_count;
    bool known;  /* the baseline has it */
    double area; /* its share of its mesh's; 0 when it has no triangles */
} finding;

/* Start it zeroed. Strings live in `pool`. */
typedef struct {
    LIST(finding) found;
    finding_set ignored;
    arena pool;
} finding_list;

/* Returns false, and adds nothing, if its kind is ignored. */
bool findings_add(finding_list *list, finding item);

/* New before known, most severe first, then by kind, and otherwise in the order found. */
void findings_sort(finding_list *list);

void findings_free(finding_list *list);

/* "12 of 300 NOUNS", "all 300 NOUNS" or "the only NOUN", kept in the list's pool. */
const char *findings_share(finding_list *list, size_t count, size_t total, const char *noun);
