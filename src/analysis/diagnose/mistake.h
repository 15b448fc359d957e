/* The mistakes that norma can recognise. Each is one row: a way of changing a normal on its way from the surface to the
 * screen. */
#pragma once

#include "analysis/diagnose/cause.h"
#include "analysis/diagnose/picked_samples.h"

/* Where on that way a mistake is made. Two can be combined if their phases differ. */
typedef enum {
    PHASE_SURFACE, /* these change a prediction's `normal`, */
    PHASE_DIFFERENCES,
    PHASE_TEXEL, /* these its `normal` or `detail`, */
    PHASE_RED,
    PHASE_SIGN,
    PHASE_SCALE,
    PHASE_AXES, /* and these its `object` or `world` */
    PHASE_MATRIX,
    PHASE_SPACE,
    PHASE_SIDE,
} phase;

/* A sample's normal as some mistakes would leave it. It starts as the reference. */
typedef struct {
    dvec3 normal; /* of the displaced surface, in object space */
    dvec3 detail;
    bool frozen; /* neighbours reuse the centre's normal */
    dmat3 frame; /* from `normal` */
    dvec3 object, world;
} prediction;

typedef enum { FITS_NOTHING, FITS_FACTOR, FITS_STEP } parameter;

/* One making of a mistake. */
typedef struct {
    const struct mistake *kind;
    int form;
    double value; /* of its parameter */
} mistake_instance;

typedef struct mistake {
    cause_id id;
    phase when;
    unsigned needs; /* traits */
    void (*make)(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted);
    int first_form, form_count; /* a count of 0 is 1 */
    const char *message, *fix;  /* NULL for the cause's own */
    bool yields;                /* in a tie it only repeats a commoner mistake, and is not named */
    parameter fits;
    bool (*has_form)(const picked_samples *picked, int form); /* NULL if it always has all */
    void (*add_fields)(picked_samples *picked, const mistake_instance *how, cause *named,
                       arena *pool); /* may be NULL */
} mistake;

/* Each ends with a row that has no `make`. */
extern const mistake slope_mistakes[], difference_mistakes[], face_mistakes[], map_mistakes[], matrix_mistakes[];
