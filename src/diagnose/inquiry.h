/* A few samples that stand for all, with everything that a mistake needs to predict their normals. */
#pragma once

#include "diagnose/evidence.h"

enum { MOST_WITNESSES = 128 };

typedef struct {
    size_t sample;
    base_point base;
    surface_point point;
    dvec3 got;    /* unit, in world space */
    double error; /* degrees */
    double slack; /* what interpolation, or a map's resolution, adds to the error of any method */

    dvec3 frozen; /* the normal if n did not turn along the surface */

    normal_map map;
    dvec3 texel;
    dvec3 detail; /* the exact normal in the map's coordinates; +Z with no relief or map */
} witness;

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
    IS_PICTURE = 1 << 14,      /* there is no draw: a witness has only `got`, and its true normal as `detail` */
} trait;

typedef struct {
    const evidence *found; /* NULL for a picture */
    double tolerance;
    witness witnesses[MOST_WITNESSES]; /* any first few are as good a sample as the rest */
    size_t count;
    unsigned traits;

    affine model, view;
    dmat3 normal_matrix, judged_to_world;

    /* What mistakes have worked out, for when they are asked again. */
    LIST(struct neighbours *) neighbours;
    struct face_means *faces;
    arena pool;
} inquiry;

/* Half of the witnesses are drawn from the `eligible` samples over the tolerance, and half from all of them. */
inquiry *inquiry_open(const evidence *found, const bool *eligible);
inquiry *inquiry_open_picture(const samples *measured, const bool *eligible, double tolerance, double slack);
void inquiry_close(inquiry *q);

/* The frame, in object space, in which a witness's `detail` is given when the surface has this normal. */
dmat3 witness_frame(const witness *w, dvec3 normal);

/* That frame in world space, as the reference carries it. */
dmat3 inquiry_carry(const inquiry *q, const witness *w, dmat3 frame);

/* The mean of the first `count` witnesses' errors, and of their slack. */
double inquiry_error(const inquiry *q, size_t count);
double inquiry_slack(const inquiry *q, size_t count);
