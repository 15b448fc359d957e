/* The steps, in order:
 *
 *   trace     each draw's shader goes on a tape, whose derivatives give the true surface       frame/, reference/
 *   run       GL runs the same shaders, and the variant's method gives the normals to judge    variant_run.c
 *   sample    those are set beside the true ones, at vertices and at pixels                    measurement.c
 *   judge     the angles are a fault or they are not                                           judge/
 *   diagnose  a fault gets the causes that reproduce it                                        diagnose/
 *   decide    causes, figures and doubts are held to what the variant expects                  result/verdict.c
 *
 * Where a fragment shader lights with a normal, that is followed into the lighting before the last step: it may meet a
 * misread map there, or be used at the wrong length (lit_draws.c). */
#include "analysis/analyse.h"

#include <stdlib.h>

#include "analysis/other_cameras.h"
#include "analysis/result/verdict.h"
#include "analysis/too_few_samples.h"
#include "base/timing.h"

static bool prepare_frame(evaluated_frame *frame, const analysis_request *request, error *err) {
    if (!frame->is_traced && !frame_trace(frame, err))
        return false;
    return frame->gl || frame_draw(frame, request->gl, request->lit, request->depth != ANALYSE_RUN, err);
}

static bool run_and_measure(evaluated_frame *frame, const analysis_request *request, analysis *out, error *err) {
    if (!variant_run_start(&out->run, frame, request->variant, request->lit, err))
        return false;
    if (request->depth != ANALYSE_RUN)
        out->measured = measure_pixels(&out->run, request->standard.strict);
    return true;
}

/* A user's fragment shader is judged only where a camera sees it. If the front shows no fault and another side does,
 * the analysis moves to that side. */
static bool look_from_other_sides(evaluated_frame *front, const analysis_request *request, analysis *out, error *err) {
    if (!measurement_has_fragment_shader(&out->measured) || measurement_faults_fragment_shader(&out->measured))
        return true;
    if (!other_cameras_find_fault(front, request->variant, request->standard.strict, request->lit, &out->other_side,
                                  err))
        return false;
    if (!out->other_side)
        return true;
    measurement_free(&out->measured);
    variant_run_free(&out->run);
    return run_and_measure(out->other_side, request, out, err);
}

static const stats *keep_stats(variant_result *result, const stats *figures) {
    stats *kept = ARENA_NEW(&result->pool, stats, 1);
    *kept = *figures;
    return kept;
}

static object_result describe_object(const measured_draw *own, variant_result *result) {
    return (object_result){
        .name = arena_format(&result->pool, "%s", own->opts.draw->name),
        .figures = {.vertex = own->at_vertices.set.count ? keep_stats(result, &own->at_vertices.figures) : NULL,
                    .pixel = own->has_pixels ? keep_stats(result, &own->at_pixels.figures) : NULL},
        .judged_at_pixels = own->judged_at_pixels,
        .reference = judge_reference_name(&own->opts, measured_draw_judgement(own))};
}

static void record_figures(const analysis *done, variant_result *result) {
    const measurement *measured = &done->measured;
    object_result *objects = ARENA_NEW(&result->pool, object_result, measured->count);
    bool has_vertices = false, has_pixels = false;
    for (size_t i = 0; i < measured->count; i++) {
        objects[i] = describe_object(&measured->draws[i], result);
        has_vertices |= objects[i].figures.vertex != NULL;
        has_pixels |= objects[i].figures.pixel != NULL;
        result->resolution =
            fmax(result->resolution, fmin(measured_draw_judgement(&measured->draws[i])->resolution, 180));
    }
    result->objects = objects;
    result->object_count = measured->count;
    stats at_vertices = measurement_join(measured, false), at_pixels = measurement_join(measured, true);
    result->figures.vertex = has_vertices ? keep_stats(result, &at_vertices) : NULL;
    result->figures.pixel = has_pixels ? keep_stats(result, &at_pixels) : NULL;
    result->shadow_differs = done->run.shadow ? done->run.shadow_differs : NAN;
}

/* Causes and doubts. An object is not asked whether it is an empty test once a fault is known. */
static void explain(const measurement *measured, fixed_inputs fixed, variant_result *result) {
    const char *empty_test = NULL;
    for (const measured_draw *own = measured->draws; own < measured->draws + measured->count; own++) {
        judge_explain(&own->opts, measured_draw_judgement(own), &result->explained);
        if (!result->doubts.of_any)
            result->doubts.of_any = judge_doubt(&own->opts, &result->pool);
        if (!empty_test && !result->explained.causes.count)
            empty_test = empty_test_reason(&own->opts, measured_draw_judgement(own), fixed, &result->pool);
    }
    result->doubts.of_pass = empty_test;
}

static void judge(const analysis_request *request, analysis *out) {
    variant_result *result = &out->result;
    result->is_judged = true;
    result->tolerance = request->variant->tolerance;
    result->expectations = request->variant->expectations;
    result->expectation_count = request->variant->expectation_count;
    measure_vertices(&out->measured, &out->run);
    timing_mark("statistics");
    explain(&out->measured, request->standard.fixed, result);
    if (out->other_side)
        messages_add(
            &result->explained.notes,
            "The fault is on a side that the camera does not show, so the pixels are those of another camera.");
    timing_mark("diagnosis");
    out->fits_surface = !result->explained.causes.count && !result->doubts.of_any;
    out->lighting = lit_draws_judge(out->run.frame, request->maps, &out->measured, result);
    record_figures(out, result);
    const char *too_few = too_few_samples_reason(result, &result->pool);
    result->doubts.of_pass = too_few ? too_few : result->doubts.of_pass;
    verdict_decide(result);
}

bool analyse(evaluated_frame *frame, const analysis_request *request, analysis *out, error *err) {
    *out = (analysis){0};
    if (!prepare_frame(frame, request, err) || !run_and_measure(frame, request, out, err))
        return false;
    if (request->depth == ANALYSE_JUDGE && !look_from_other_sides(frame, request, out, err))
        return false;
    char *method = variant_run_describe(&out->run);
    out->result = variant_result_create(request->variant->name, request->variant->title, method);
    free(method);
    if (request->depth == ANALYSE_JUDGE)
        judge(request, out);
    return true;
}

variant_result analysis_take_result(analysis *done) {
    variant_result taken = done->result;
    done->result = (variant_result){0};
    return taken;
}

void analysis_free(analysis *done) {
    variant_result_free(&done->result);
    lighting_judgement_free(&done->lighting);
    measurement_free(&done->measured);
    variant_run_free(&done->run);
    frame_destroy(done->other_side);
    done->other_side = NULL;
}
