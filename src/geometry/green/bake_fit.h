/* Whether a map was baked for the normals that a mesh has. */
#pragma once

#include "geometry/green/baked_point.h"

typedef enum {
    BAKE_UNRELATED,    /* it takes no account of them, as a tiling map does not */
    BAKE_FITS,         /* it undoes their bend */
    BAKE_FOR_FLATTER,  /* it holds their bend, which so counts twice */
    BAKE_FOR_SMOOTHER, /* it undoes a bend that they do not have */
} bake_relation;

typedef struct {
    bake_relation relation;
    double degrees; /* for the last two: the error, as a root mean square */
} bake_fit;

/* The mesh must have normals and UVs. If `convention` is undecided, only red counts. */
bake_fit bake_fit_of(const map_texels *map, const model_mesh *part, map_convention convention);
