#include "check/check_scene.h"

#include <string.h>

#include "analysis/analyse.h"
#include "analysis/mend/patch_file.h"
#include "analysis/result/verdict.h"
#include "base/suggest.h"
#include "base/timing.h"
#include "check/lit_objects.h"
#include "check/mend_scene.h"
#include "input/assemble/assemble.h"
#include "input/infer/guesses_as_flags.h"
#include "output/pictures/scene_pictures.h"

typedef struct {
    const check_request *request;
    const scene *scene;
    gl_context *gl;
    scene_pictures *pictures;
    check_result *result;
    error *err;

    /* Variants in a row that have one setting share its draws and their frame. */
    const setting *setting;
    assembled_objects objects;
    lit_objects lit;
    evaluated_frame *frame;
} scene_check;

static bool check_cause_ids(const scene *read, error *err) {
    for (const variant_spec *v = read->variants; v < read->variants + read->variant_count; v++) {
        for (const expectation *expect = v->expectations; expect < v->expectations + v->expectation_count; expect++) {
            bool known = !expect->cause || !strcmp(expect->cause, "none");
            for (size_t i = 0; i < CAUSE_COUNT && !known; i++)
                known = !strcmp(expect->cause, cause_ids[i]);
            if (!known)
                return error_at(err, expect->at, "there is no cause '%s'; %s", expect->cause,
                                suggest(expect->cause, cause_ids, CAUSE_COUNT).text);
        }
    }
    return true;
}

static void close_frame(scene_check *c) {
    frame_destroy(c->frame);
    c->frame = NULL;
    lit_objects_free(&c->lit);
}

static void assemble_and_trace(void *context) {
    scene_check *c = context;
    bool ok = assemble_objects(&c->objects, c->setting, &c->request->overrides, &c->result->warnings, c->err);
    timing_mark("objects");
    if (!ok)
        return;
    c->frame = frame_create(&c->setting->frame, c->objects.draws, c->objects.count);
    frame_trace(c->frame, c->err);
}

static bool check_methods(const scene_check *c, const variant_spec *first) {
    for (const variant_spec *v = first; v < c->scene->variants + c->scene->variant_count; v++)
        if (v->setting == c->setting && !variant_run_check(c->frame, v, c->request->judge, c->err))
            return false;
    return true;
}

/* Sets the variants' vertex shaders compiling on another thread while the frame is drawn. */
static void start_background_methods(const scene_check *c) {
    evaluated_frame *frame = c->frame;
    frame->background = background_methods_create(c->request->backend, &frame->camera);
    for (const variant_spec *v = c->scene->variants; v < c->scene->variants + c->scene->variant_count; v++) {
        for (size_t i = 0; v->setting == c->setting && i < frame->draw_count; i++) {
            const draw *d = frame->draws[i].draw;
            method_kind kind;
            if (!d->detail.bake && method_choose(d, &v->method, false, &kind, &(error){0}))
                background_methods_offer(frame->background, d, kind, &v->method);
        }
    }
    background_methods_start(frame->background);
}

/* The first frame is traced while GL starts. If both fail, the input's fault is the one to hear of. */
static bool open_frame(scene_check *c, const variant_spec *first) {
    close_frame(c);
    c->setting = first->setting;
    task tracer = {0};
    error gl_error = {0};
    task_start(&tracer, assemble_and_trace, c);
    if (!c->gl) {
        c->gl = gl_open(c->request->backend, &gl_error);
        timing_mark("context");
    }
    task_wait(&tracer);
    if (!c->frame || !c->frame->is_traced || !check_methods(c, first))
        return false;
    if (!c->gl) {
        *c->err = gl_error;
        return false;
    }
    if (first == c->scene->variants)
        start_background_methods(c);
    return true;
}

static call_check_request call_request_of(const scene_check *c, const variant_spec *variant) {
    return (call_check_request){.gl = c->gl, .tolerance = variant->tolerance, .strict = c->request->strict};
}

/* norma's own methods need the object's map as part of its reference. */
static bool may_have_lit_objects(const scene_check *c) {
    for (const variant_spec *v = c->scene->variants; v < c->scene->variants + c->scene->variant_count; v++)
        if (v->setting == c->setting && v->method.kind != METHOD_DEFAULT && v->method.kind != METHOD_SHADER)
            return false;
    for (size_t i = 0; i < c->objects.count; i++)
        if (draw_may_light(c->objects.draws[i]))
            return true;
    return false;
}

/* Where fragment shaders turn out to light with their normals, the frame is made again with those bound. */
static bool bind_lit_objects(scene_check *c, const variant_spec *first) {
    if (!may_have_lit_objects(c))
        return true;
    const call_check_request like = call_request_of(c, first);
    if (!lit_objects_find(&c->lit, c->frame, c->objects.draws, &like, c->err))
        return false;
    if (!c->lit.parts.count)
        return true;
    frame_destroy(c->frame);
    c->frame = frame_create(&c->setting->frame, c->lit.draws, c->objects.count);
    c->frame->lit = (lit_parts){c->lit.parts.items, c->lit.parts.count};
    return true;
}

/* A patch is proved only on the draws of one setting. */
static bool mend_lit_objects(scene_check *c, const variant_spec *variant) {
    const variant_result *last = &c->result->variants.items[c->result->variants.count - 1];
    if (!c->lit.parts.count || last->status != VERDICT_FAIL || c->request->verdict_only ||
        c->request->doubts.of_failure)
        return true;
    call_mend_request how = {.out = c->request->out, .tries_edits = !c->request->skips_mending, .fix = c->request->fix};
    how.scope.kept_files = c->request->kept_files;
    how.shape_is_guessed = c->request->shape_is_guessed;
    how.suits_any_shape = c->request->suits_any_shape;
    for (size_t i = 0; i < c->scene->variant_count; i++)
        how.tries_edits &= c->scene->variants[i].setting == c->setting;
    const call_check_request like = call_request_of(c, variant);
    return lit_objects_mend(&c->lit, &like, how, c->result, c->err);
}

static bool check_variant(scene_check *c, const variant_spec *variant) {
    analysis_request request = {.gl = c->gl,
                                .variant = variant,
                                .depth = scene_pictures_need(c->pictures, EXACT_VIEWS) ? ANALYSE_MEASURE : ANALYSE_RUN,
                                .standard = {.strict = c->request->strict, .fixed.values = c->request->label != NULL},
                                .lit = scene_pictures_need(c->pictures, LIT_VIEWS),
                                .maps = &c->lit.maps};
    if (c->request->judge)
        request.depth = ANALYSE_JUDGE;
    analysis done;
    bool ok =
        analyse(c->frame, &request, &done, c->err) && scene_pictures_add(c->pictures, &done, &done.result, c->err);
    if (ok)
        LIST_ADD(c->result->variants, analysis_take_result(&done));
    analysis_free(&done);
    return ok && mend_lit_objects(c, variant);
}

static doubts doubts_about_input(const check_request *request, const check_result *result) {
    doubts all = request->doubts;
    bool others_pass = request->unlikely_poses.names;
    for (const variant_result *v = result->variants.items; v < result->variants.items + result->variants.count; v++)
        others_pass = others_pass &&
                      (v->status == VERDICT_PASS || span_is_among(span_of(v->name), request->unlikely_poses.names));
    if (others_pass && !all.of_failure)
        all.of_failure = request->unlikely_poses.doubt;
    return all;
}

static bool check_variants(scene_check *c) {
    if (c->request->judge && !c->request->verdict_only)
        patch_file_remove(c->request->out, c->request->name);
    bool ok = true;
    for (const variant_spec *v = c->scene->variants; ok && v < c->scene->variants + c->scene->variant_count; v++)
        ok = (v->setting == c->setting || (open_frame(c, v) && bind_lit_objects(c, v))) && check_variant(c, v);
    close_frame(c);
    assembled_objects_free(&c->objects);
    if (!ok || !c->request->judge)
        return ok;
    verdict_doubt_all(c->result, doubts_about_input(c->request, c->result));
    for (size_t i = 0; i < c->request->unreached.names.count; i++)
        verdict_doubt_pass(c->result, c->request->unreached.names.items[i], c->request->unreached.doubt);
    return c->request->verdict_only || c->request->skips_mending || c->result->has_suspects ||
           mend_scene(c->request, c->scene, c->gl, c->result, c->err);
}

static void name_result(const check_request *request, const scene *read, check_result *out) {
    out->input = check_result_keep(out, request->input);
    out->name = check_result_keep(out, request->name);
    out->title = check_result_keep(out, read->title);
    out->description = check_result_keep(out, read->description);
    if (request->judge)
        out->command = flags_command(request->input, &request->overrides, request->strict, &out->pool);
}

bool check_scene(const check_request *request, check_result *out, gl_description *gl, error *err) {
    timing_mark("start");
    *out = (check_result){0};
    const scene *read = scene_load(request->input, &request->overrides, &out->pool, err);
    if (!read || !check_cause_ids(read, err))
        return false;
    name_result(request, read, out);
    gl_prepare_process();
    const scene_pictures_request drawn = {.scene = read,
                                          .input = request->input,
                                          .name = request->name,
                                          .label = request->label,
                                          .out = request->out,
                                          .pictures = request->pictures,
                                          .is_judged = request->judge};
    scene_check c = {
        .request = request, .scene = read, .pictures = scene_pictures_open(&drawn), .result = out, .err = err};
    bool ok = check_variants(&c);
    *gl = gl_describe(c.gl);
    gl_close(c.gl);
    return scene_pictures_close(c.pictures, ok ? out : NULL, err);
}
