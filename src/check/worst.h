/* Where a variant's worst point is in its pictures, and a picture of it when they do not show it. */
#pragma once

#include "check/trial.h"

typedef struct {
    dvec3 position, normal; /* in the world; the normal is the reference's */
    double degrees;         /* NaN if the variant was not judged */
    int x, y;               /* its pixel, or the nearest if it is outside the picture; -1 if there is no such point */
    bool hidden;
} worst_point;

/* `variant` is the report's, and `worst_seen` its worst pixel or NULL. */
worst_point worst_locate(const trial *t, const json_t *variant, const mesh_sample *worst_seen);

/* The errors at the vertices, seen from straight above the point, with whatever covers it cut away. To destroy. */
image *worst_draw(const trial *t, const worst_point *worst, error *err);
