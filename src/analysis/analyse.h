/* The one road from draws to a verdict. Scenes, shader files and captures all take it, and so does each run that
 * proves a patch. */
#pragma once

#include "analysis/judge/empty_test.h"
#include "analysis/lit_draws.h"
#include "analysis/measurement.h"
#include "analysis/result/result.h"

typedef enum {
    ANALYSE_RUN,     /* only compute the variant's normals, as for a shaded picture */
    ANALYSE_MEASURE, /* also find each pixel's angle to the reference */
    ANALYSE_JUDGE,   /* also judge them, and name the causes */
} analysis_depth;

/* How strictly draws are judged. */
typedef struct {
    bool strict; /* accepted approximations fail too */
    fixed_inputs fixed;
} judging_standard;

typedef struct {
    gl_context *gl;
    const variant_spec *variant;
    analysis_depth depth;
    judging_standard standard;
    bool lit;         /* colours are wanted too, for pictures */
    known_maps *maps; /* for a frame with lit parts */
} analysis_request;

/* The result, and the samples behind it, which pictures and patches are made from. */
typedef struct {
    variant_result result;
    variant_run run;
    measurement measured;        /* empty at ANALYSE_RUN */
    evaluated_frame *other_side; /* if the fault shows only from another camera, that frame, which `run` is then on */

    bool fits_surface; /* the bound normal has no fault, whatever is done with it afterwards */
    lighting_judgement lighting;
} analysis;

/* Traces and draws the frame unless that is done, so that its variants share the work; they must all ask for the same
 * depth and lighting. `out` borrows the frame and the variant, and is there to free even on failure. */
bool analyse(evaluated_frame *frame, const analysis_request *request, analysis *out, error *err);

/* Moves the result out, so that it outlives the frame. */
variant_result analysis_take_result(analysis *done);
void analysis_free(analysis *done);
