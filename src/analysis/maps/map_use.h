/* How one normal uses textures: the lookups that it rests on, what each is taken for, and what would mend it. */
#pragma once

#include "analysis/maps/known_maps.h"
#include "draw/roles/roles.h"

typedef enum {
    LOOKUP_OTHER,         /* a mask, a flow map, or a height for parallax: it is held at its value */
    LOOKUP_TANGENT_SPACE, /* its x and y should tilt the normal the ways that u and v grow */
    LOOKUP_OBJECT_SPACE,  /* it is the normal */
    LOOKUP_HEIGHT,        /* its slopes along u and v stand for x and y */
} lookup_kind;

/* What is done to each component of a normal before the shader gets it. */
typedef enum {
    TRANSFER_AS_DRAWN, /* whatever the map's encoding and the texture's format do */
    TRANSFER_PACKED,   /* 0.5 n + 0.5 */
    TRANSFER_SRGB,     /* that, and then the sRGB curve */
    TRANSFER_PACKED_TWICE,
    TRANSFER_UNIT_COLOUR, /* packed, at the length that makes the colour a unit vector */
    TRANSFER_NONE,
    TRANSFER_COUNT
} texel_transfer;

/* How the shader must be handed a normal, for it to decode that normal. Zeroed, it is as the draw hands it. */
typedef struct {
    texel_transfer transfer;
    uint8_t order;   /* the place in texel_orders of the components that go to the map's three channels */
    uint8_t negated; /* a bit for each channel */
} texel_reading;

static inline bool texel_reading_is_as_drawn(texel_reading reading) {
    return !reading.transfer && !reading.order && !reading.negated;
}

enum { TEXEL_ORDER_COUNT = 6 };
extern const int texel_orders[TEXEL_ORDER_COUNT][3];

typedef struct {
    const tape_lookup *at;
    const uniform *sampler;
    const char *name; /* the sampler's */
    lookup_kind kind;
    int axes_read;   /* on how many of x and y the normal rests */
    known_map map;   /* with no picture if the texture was not recorded */
    size_t leader;   /* the first lookup of the same height field, which stands for it; otherwise its own place */
    ref growing[2];  /* the coordinates before any rounding to whole texels */
    double sense[2]; /* -1 where a coordinate falls as that grows, and otherwise 1 */

    /* What would mend it. */
    texel_reading reading;
    bool has_wrong_frame;
    bool is_one_sided;     /* a texel that leans the other way does not tilt the normal the other way */
    double right_signs[2]; /* with which x and y should tilt the normal along u and v */
} map_lookup;

typedef struct {
    const roles *found;
    mapped_normal normal;
    size_t space; /* the place, among the draw's, of the one that the normal is taken to be in */
    bool from_front;
    bool shows_back; /* the side that is lit is not the one that the mesh's own normals are on */
    LIST(map_lookup) lookups;
    bool is_misplaced; /* flat texels do not give the surface's normal, however they are read */
} map_use;

/* Goes by the textures' texels. One that is neither kind of normal map is LOOKUP_OTHER so far. */
map_use map_use_create(const roles *found, const mapped_normal *normal, size_t space, known_maps *known);

/* Of the draw's main normal, with no lookup told apart: enough to find what that normal is. It needs no freeing. */
map_use map_use_as_drawn(const roles *found);
void map_use_free(map_use *use);

/* Whether no change of its texels would make the shader give the right normal. */
bool map_use_needs_other_normal(const map_use *use);

static inline dmat3 map_use_from_clip(const map_use *use) { return use->found->spaces.items[use->space].from_clip; }

/* The normal that the values of a lookup stand for, and the reverse, under the lookup's `reading`. The second leaves
 * the other channels alone. */
dvec3 map_lookup_decode(const map_lookup *lookup, const float values[4]);
void map_lookup_encode(const map_lookup *lookup, dvec3 normal, float values[4]);
