/* How far each normal is from anything that the faces round it could have given. */
#pragma once

#include "geometry/consistency/measured_mesh.h"

typedef enum {
    DEVIATION_CURVED, /* the normals change round this one */
    DEVIATION_FACET,  /* it belongs to a flat-shaded polygon */
    DEVIATION_STALE,  /* it is inside an area of one normal throughout */
} deviation_setting;

typedef struct {
    float excess; /* in degrees, beyond what coarse sampling explains; NaN where that is unknown */
    uint8_t setting;
    bool on_border; /* set only where the normals curve */
} normal_deviation;

/* By vertex, to free(). */
normal_deviation *normal_deviation_measure(const measured_mesh *m);
