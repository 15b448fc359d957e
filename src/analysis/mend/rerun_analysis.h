/* Runs a changed draw down the same road that failed it, to see what a patch or another pose does. */
#pragma once

#include "analysis/analyse.h"
#include "analysis/mend/test_case.h"

/* One draw by itself, with all that it was judged under. */
typedef struct {
    const draw *draw;
    frame_spec frame;
    variant_spec variant;
} judged_draw;

/* What came of running a draw. */
typedef struct {
    bool passed, failed; /* neither, if it was inconclusive */
    const char *doubt;   /* why it was, or NULL */
    test_case test;
    float (*positions)[4]; /* of its vertices, as GL drew them */
    float (*want)[3];      /* their true normals, in world space */
    double mean;           /* of the angles that were judged, in degrees */
} run_outcome;

/* Start it with the first two fields. It owns all that its runs' outcomes point to. */
typedef struct {
    gl_context *gl;
    judging_standard standard;
    LIST(evaluated_frame *) frames;
    LIST(uniforms) values;
    arena pool;
} reruns;

/* Runs `d` in the place of `original`'s draw, and borrows it until reruns_free. False if it could not be run. */
bool rerun_draw(reruns *all, const judged_draw *original, const draw *d, run_outcome *out);
void reruns_free(reruns *all);
