/* What a scene's `figure` section asks for. */
#pragma once

#include <stddef.h>

#include "base/vec.h"
#include "geometry/image/picture_kinds.h"

typedef enum { FIGURE_PNG = 1, FIGURE_SVG = 2, FIGURE_PDF = 4 } figure_format;
typedef enum { FIGURE_LIGHT, FIGURE_DARK, FIGURE_TRANSPARENT } figure_background;

/* The plain style is for a reader of documentation. It has no verdicts, causes, rings or method names. */
typedef enum { FIGURE_REPORT, FIGURE_PLAIN } figure_style;

/* Which angles, in degrees, get the two ends of the error's colours. */
typedef struct {
    bool is_linear;
    bool is_fitted; /* `most` is still to be chosen, from the greatest angle in the figure */
    double least, most;
} error_scale;

/* That of every error picture, and of a figure that asks for no other. */
#define ERROR_SCALE_LEAST 0.001
#define ERROR_SCALE_MOST 180.0
#define ERROR_SCALE_STANDARD ((error_scale){.least = ERROR_SCALE_LEAST, .most = ERROR_SCALE_MOST})

/* A square to magnify, the same in every column. */
typedef struct {
    double x, y; /* its centre, in shares of the picture from the top left */
    double side; /* as a share of the picture's shorter side; 0 if there is no such square */
} crop_place;

/* The plane of a section, in the world. What is not given is chosen from the first object and the camera. */
typedef struct {
    bool has_normal, has_point;
    dvec3 normal, point; /* the normal is a unit vector */
    double width;        /* how much of the plane is shown, round the point; 0 shows the whole cut */
    int arrow_count;
    double arrow_scale; /* times the length that suits their number */
} section_spec;

typedef struct {
    view_kind rows[VIEW_COUNT];
    size_t row_count;
    const size_t *columns; /* indices of variants */
    size_t column_count;
    bool crops_worst; /* each column's own worst place */
    crop_place crop;
    section_spec section;
    figure_style style;
    error_scale scale;
    figure_background background;
    unsigned formats; /* a set of figure_format, always with PNG */
} figure_spec;
