/* A few samples that stand for all, with everything that a mistake needs to predict their normals. */
#pragma once

#include "analysis/diagnose/diagnose_input.h"

enum { MOST_PICKED = 128 };

typedef struct {
    size_t index; /* among the measured samples */
    base_point base;
    surface_point point;
    dvec3 normal; /* the true one, in object space and before any detail, which mistakes start from */
    dvec3 got;    /* unit, in world space */
    double error; /* degrees */
    double slack; /* what interpolation, or a map's resolution, adds to the error of any method */

    dvec3 frozen; /* the normal if n did not turn along the surface */

    normal_map map;
    dvec3 texel;
    dvec3 detail; /* the exact normal in the map's coordinates; +Z with no relief or map */
} picked_sample;

/* Facts about the object, without which some mistakes cannot be made. */
typedef enum {
    IS_DISPLACED = 1 << 0,
    IS_CURVED = 1 << 1,
    MOVES_SIDEWAYS = 1 << 2,
    MOVES_ONLY_OUTWARD = 1 << 3,
    HAS_DETAIL = 1 << 4,
    HAS_MAP = 1 << 5,
    HAS_RELIEF_ONLY = 1 << 6,
    HAS_OWN_SHADER = 1 << 7,
    HAS_FORMULA = 1 << 8, /* displacement or relief, to take differences of */
    AT_VERTICES = 1 << 9,
    AT_PIXELS = 1 << 10,
    MAY_TAKE_DIFFERENCES = 1 << 11,
    MAY_USE_FACES = 1 << 12,
    IGNORES_SURFACE = 1 << 13, /* the code only carries the shape's own normal */
    IS_PICTURE = 1 << 14,      /* there is no draw: a sample has only `got`, and its true normal as `detail` */
} trait;

typedef struct {
    const diagnose_input *input; /* NULL for a picture */
    double tolerance;
    picked_sample items[MOST_PICKED]; /* any first few are as good a sample as the rest */
    size_t count;
    unsigned traits;

    affine model, view;
    dmat3 normal_matrix, judged_to_world;

    /* What mistakes have worked out, for when they are asked again. */
    LIST(struct neighbours *) neighbours;
    struct face_means *faces;
    arena pool;
} picked_samples;

/* Only `eligible` samples are picked: half from those that are over the tolerance, and half from all. */
picked_samples *picked_samples_create(const diagnose_input *input, const bool *eligible);
picked_samples *picked_samples_of_picture(const samples *measured, const bool *eligible, double tolerance,
                                          double slack);
void picked_samples_destroy(picked_samples *picked);

/* The frame, in object space, in which a sample's `detail` is given when the surface has this normal. */
dmat3 picked_sample_frame(const picked_sample *sample, dvec3 normal);

/* That frame in world space, as the reference carries it. */
dmat3 picked_frame_to_world(const picked_samples *picked, const picked_sample *sample, dmat3 frame);

/* The mean error of the first `count` samples, and the mean slack of all. */
double picked_samples_error(const picked_samples *picked, size_t count);
double picked_samples_slack(const picked_samples *picked);
