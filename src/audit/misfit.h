/* How far each normal is from anything that the faces round it could have given. */
#pragma once

#include "audit/inspection.h"

/* Less than this is rounding, or another idea of the surface. */
#define MISFIT_LEAST_DEGREES 4.0

typedef enum {
    MISFIT_CURVED, /* the normals change round this one */
    MISFIT_FACET,  /* it belongs to a flat-shaded polygon */
    MISFIT_STALE,  /* it is inside an area of one normal throughout */
} misfit_setting;

typedef struct {
    float excess; /* in degrees, beyond what coarse sampling explains; NaN where that is unknown */
    uint8_t setting;
} misfit;

/* By vertex, to free(). */
misfit *misfit_measure(const inspection *job);
