/* What a normal map's pixels say about it: how they are encoded, and which way green points. */
#pragma once

#include "audit/finding.h"
#include "image/image.h"

typedef enum {
    MAP_PLAIN,        /* 0.5 n + 0.5 */
    MAP_SIGNED,       /* n itself, in a float image */
    MAP_SRGB_ENCODED, /* brightened by the sRGB curve */
    MAP_SRGB_DECODED, /* darkened by its inverse */
    MAP_TWO_CHANNEL,  /* blue is empty */
} map_encoding;

typedef enum { MAP_TANGENT_SPACE, MAP_OBJECT_SPACE, MAP_GREY, MAP_COLORS } map_content;

typedef enum { MAP_UNDECIDED, MAP_OPENGL, MAP_DIRECTX } map_convention;
extern const char *const map_convention_ids[3], *const map_convention_titles[3];

typedef struct {
    map_encoding encoding;
    map_content content;
    map_convention convention;
    size_t texels;          /* those that are not background; estimated on a large map */
    double off_unit;        /* the share of them whose length is far from 1, once decoded */
    double median_length;   /* once decoded */
    double misread_degrees; /* the median error from reading it as MAP_PLAIN */
    dvec3 steep;            /* a normal at the 99th percentile of |y| */
} map_survey;

map_survey map_survey_of(const image *picture);

/* Not normalised. NaN for background: black, white or any grey. */
dvec3 map_normal(const image *picture, map_encoding encoding, int x, int y);

/* How far a wrong green channel turns the map's steep normals, with x and y scaled by `strength`. */
double map_flip_degrees(const map_survey *survey, double strength);

/* Adds the findings on its encoding, and returns their kinds. */
finding_set map_report(const map_survey *survey, finding_list *findings, const char *where);
