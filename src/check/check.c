#include "check/check.h"

#include <string.h>

#include "assemble/assemble.h"
#include "base/parallel.h"
#include "base/suggest.h"
#include "base/timing.h"
#include "check/album.h"
#include "check/mending.h"
#include "check/sides.h"
#include "diagnose/diagnose.h"

typedef struct {
    const check_request *request;
    const scene *scene;
    const variant_spec *next;
    gl_context *gl;
    cast objects;
    stage *stage;
    verdict status;
    album *pictures;
    json_t *variants, *warnings;
    error *err;
} checking;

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

static void load_stage(void *context) {
    checking *c = context;
    bool ok = cast_assemble(&c->objects, c->next->setting, &c->request->overrides, c->warnings, c->err);
    timing_mark("objects");
    c->stage = ok ? stage_load(c->next->setting, c->objects.draws, c->objects.count, c->err) : NULL;
}

/* The first stage loads while GL starts. If both fail, the input's fault is the one to hear of. */
static bool set_stage(checking *c) {
    stage_destroy(c->stage);
    cast_free(&c->objects);
    task loader = {0};
    error gl_error = {0};
    task_start(&loader, load_stage, c);
    if (!c->gl) {
        c->gl = gl_open(c->request->backend, &gl_error);
        timing_mark("context");
    }
    task_wait(&loader);
    for (const variant_spec *v = c->next; c->stage && v < c->scene->variants + c->scene->variant_count; v++)
        if (v->setting == c->next->setting && !trial_check(c->stage, v, c->request->judge, c->err))
            return false;
    if (c->stage && !c->gl)
        *c->err = gl_error;
    if (c->stage && c->gl && c->next == c->scene->variants)
        trial_start_ahead(c->stage, c->scene, c->request->backend);
    bool needs_reference = c->request->judge || album_needs(c->pictures, EXACT_VIEWS);
    return c->stage && c->gl &&
           stage_draw(c->stage, c->gl, album_needs(c->pictures, LIT_VIEWS), needs_reference, c->err);
}

/* Leaves the trial on whichever side shows a fault, or else on the front. */
static bool run_on_worst_side(checking *c, score_opts standard, other_side *side, trial *t) {
    bool lit = album_needs(c->pictures, LIT_VIEWS), has_fragment = false;
    if (!trial_run(t, c->stage, c->next, lit, c->err))
        return false;
    for (size_t i = 0; i < c->stage->actor_count; i++)
        has_fragment |= !t->computed[i].pixel_shader;
    if (!c->request->judge || !has_fragment || score_finds_fault_at_pixels(t, standard))
        return true;
    if (!sides_find_fault(c->stage, c->next, standard, lit, side, c->err))
        return false;
    if (!side->stage)
        return true;
    trial_free(t);
    return trial_run(t, side->stage, c->next, lit, c->err);
}

static bool run_variant(checking *c) {
    const variant_spec *spec = c->next;
    trial t;
    const score_opts standard = {c->request->strict, c->request->label != NULL};
    other_side side = {0};
    bool ok = run_on_worst_side(c, standard, &side, &t);
    if (ok) {
        json_t *variant =
            json_pack("{so so* so ss}", "name", json_text(spec->name), "title",
                      spec->title ? json_text(spec->title) : NULL, "method", trial_describe(&t), "status", "pass");
        json_array_append_new(c->variants, variant);
        score scored = c->stage->want ? score_trial(&t, standard, c->request->judge ? variant : NULL) : (score){0};
        if (side.stage)
            json_array_append_new(json_object_get(variant, "notes"),
                                  json_string("The fault is on a side that the camera does not show, so the pixels are "
                                              "those of another camera."));
        c->status = verdict_worse(c->status, scored.status);
        ok = album_add(c->pictures, &t, variant, scored.worst, c->err);
    }
    trial_free(&t);
    stage_destroy(side.stage);
    return ok;
}

/* Every stage of a scene gives the same warnings again. */
static json_t *distinct(const json_t *sentences) {
    json_t *seen = json_object(), *kept = json_array();
    for (size_t i = 0; i < json_array_size(sentences); i++) {
        json_t *sentence = json_array_get(sentences, i);
        if (!json_object_get(seen, json_string_value(sentence)))
            json_array_append(kept, sentence);
        json_object_set(seen, json_string_value(sentence), sentence);
    }
    json_decref(seen);
    return kept;
}

static json_t *run_variants(checking *c) {
    const scene *read = c->scene;
    for (c->next = read->variants; c->next < read->variants + read->variant_count; c->next++)
        if (!((c->stage && c->stage->setting == c->next->setting) || set_stage(c)) || !run_variant(c))
            return NULL;
    return json_pack("{so so ss so* so* so sO}", "input", json_text(c->request->input), "name",
                     json_text(c->request->name), "status", verdict_names[c->status], "title",
                     read->title ? json_text(read->title) : NULL, "description",
                     read->description ? json_text(read->description) : NULL, "warnings", distinct(c->warnings),
                     "variants", c->variants);
}

json_t *check_run(const check_request *request, json_t **gl, error *err) {
    timing_mark("start");
    arena pool = {0};
    const scene *read = scene_load(request->input, &request->overrides, &pool, err);
    json_t *result = NULL;
    if (read && check_cause_ids(read, err)) {
        gl_prepare_process();
        checking c = {request, read, .pictures = album_open(request, read), json_array(), json_array(), err};
        result = run_variants(&c);
        *gl = c.gl ? gl_describe(c.gl) : NULL;
        stage_destroy(c.stage);
        cast_free(&c.objects);
        if (result && request->judge && !request->verdict_only &&
            !mending_for_scene(request, read, c.gl, result, err)) {
            json_decref(result);
            result = NULL;
        }
        gl_close(c.gl);
        if (!album_close(c.pictures, result, err)) {
            json_decref(result);
            result = NULL;
        }
        json_decref(c.variants);
        json_decref(c.warnings);
    }
    arena_free(&pool);
    return result;
}
