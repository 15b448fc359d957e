/* What a normal map's pixels say about it: whether they are normals, and how they are encoded. */
#pragma once

#include "base/vec.h"
#include "geometry/image/image.h"

/* Of length: 8 bits and JPEG stay well within the first; mipmapping a rough map can pass the second. */
#define NEARLY_UNIT 0.04
#define FAR_FROM_UNIT 0.1

typedef enum {
    MAP_PLAIN,        /* 0.5 n + 0.5 */
    MAP_SIGNED,       /* n itself, in a float image */
    MAP_SRGB_ENCODED, /* brightened by the sRGB curve */
    MAP_SRGB_DECODED, /* darkened by its inverse */
    MAP_TWO_CHANNEL,  /* blue is empty or reversed, so z is rebuilt */
} map_encoding;

typedef enum { MAP_TANGENT_SPACE, MAP_OBJECT_SPACE, MAP_GREY, MAP_COLORS } map_content;

typedef enum { MAP_UNDECIDED, MAP_OPENGL, MAP_DIRECTX, MAP_CONVENTION_COUNT } map_convention;
extern const char *const map_convention_ids[MAP_CONVENTION_COUNT], *const map_convention_titles[MAP_CONVENTION_COUNT];

static inline map_convention map_opposite(map_convention convention) {
    return convention == MAP_UNDECIDED ? MAP_UNDECIDED : convention == MAP_OPENGL ? MAP_DIRECTX : MAP_OPENGL;
}

typedef struct {
    map_convention convention;
    bool firm; /* clear enough to be held against the rest of its map */
} green_verdict;

/* Right and bottom are just outside. */
typedef struct {
    int left, top, right, bottom;
} texel_box;

static inline bool texel_box_holds(texel_box box, int x, int y) {
    return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}

typedef struct {
    map_encoding encoding;
    dvec3 background; /* the colour where nothing was baked; black, white and greys always count as that too */
    bool red_reversed, red_and_green_swapped; /* map_normal undoes these; map_statistics_of looks for neither */
} map_decoding;

typedef struct {
    const image *picture;
    map_decoding decoding;
} map_texels;

typedef struct {
    map_decoding decoding;
    map_content content;
    bool upright;           /* the mean normal is close to +Z */
    bool evident;           /* no picture in colours would be so by chance */
    bool blue_reversed;     /* with MAP_TWO_CHANNEL: blue holds -z, and is not merely empty */
    size_t texels;          /* those that are not background; estimated on a large map */
    double off_unit;        /* the share of them whose length is far from 1, once decoded */
    double median_length;   /* once decoded */
    double misread_degrees; /* the median error from decoding it as MAP_PLAIN */
    dvec2 lean;             /* x and y of the flat colour, where the mean and the median agree that it is off +Z */
    dvec2 steep;            /* the 99th percentiles of the unit normals' |x| and |y| */
} map_statistics;

map_statistics map_statistics_of(const image *picture);

static inline bool map_holds_normals(const map_statistics *statistics) {
    return statistics->content == MAP_TANGENT_SPACE || statistics->content == MAP_OBJECT_SPACE;
}

/* Not normalised. */
dvec3 map_decode(dvec3 color, map_encoding encoding);

/* Not normalised. NaN for background. */
dvec3 map_normal(const map_texels *map, int x, int y);

/* How far a wrong green channel turns the map's steep normals, with x and y scaled by `strength`. */
double map_flip_degrees(const map_statistics *statistics, double strength);

/* The same for a wrong red channel. */
double map_red_flip_degrees(const map_statistics *statistics);

/* The same for red or green, whichever turns them further, at a strength of 1. Ribs have all their slope in one. */
double map_either_flip_degrees(const map_statistics *statistics);
