/* From a judged run to the few samples of it that a search for an edit works on. */
#pragma once

#include "mend/exhibit.h"
#include "stage/actor.h"

/* An actor's samples, as they were judged. */
typedef struct {
    const actor *actor;
    const camera *lens;
    samples measured;
    const mesh_sample *seen; /* NULL when the samples are the vertices */
    double tolerance, pixel; /* the width of one, where the picture's is 2 */
    bool strict;
} judged_samples;

/* False if no sample was judged. Otherwise the exhibit's `values` are to be freed. */
bool exhibit_pick(const judged_samples *from, exhibit *out);
