/* What a search for an edit works from: a few points of one run of a draw, with the normals that they should have. */
#pragma once

#include "draw/draw.h"

enum { TEST_SAMPLES = 32 };

/* What an edit brings into a shader, as bits. What it brings in may be right by coincidence. */
typedef enum {
    BRINGS_NOTHING = 1, /* it turns a sign or an order, or takes something away */
    BRINGS_SCALAR = 2,  /* a number or a variable */
    BRINGS_VECTOR = 4,  /* or a matrix, or it changes one */
    BRINGS_EXACT = 8,   /* the exact normal */
    BRINGS_VALUE = BRINGS_SCALAR | BRINGS_VECTOR | BRINGS_EXACT,
    EVERY_EDIT = BRINGS_NOTHING | BRINGS_VALUE
} edit_kinds;

typedef struct {
    uint32_t corners[3]; /* of its triangle; a vertex is all three */
    float weights[4][3]; /* of the corners, at its pixel and at the other three of a quad */
    dvec3 got, want;     /* in world space */
    dvec3 exact[3];      /* the reference at the corners */
    double allowed;      /* degrees */
} test_sample;

/* Any first few samples are as good a sample as the rest, and every other one is wrong if any is. */
typedef struct {
    const draw *draw;
    camera cam;
    uniforms values;
    double tolerance;
    bool is_perturbed;      /* norma varied it, and the user never asked for it */
    edit_kinds demanded_of; /* the others are only preferred if they pass it, since a right shader may fail it */
    bool scales_constants;  /* by the `factors` of the instrumented shader */
    bool needs_unit_length;
    test_sample test_samples[TEST_SAMPLES];
    const base_point *points; /* if not NULL, each sample stands here instead, with the other data of its vertex */
} test_case;
