#include "check/mending.h"

#include <stdlib.h>
#include <string.h>

#include "assemble/assemble.h"
#include "check/exhibits.h"
#include "check/score.h"
#include "mend/mend.h"

/* Where only vertices are judged, the picture need only show something. */
enum { SMALL_PICTURE = 48 };

static const expectation no_cause = {.text = "cause == none", .cause = "none"};

typedef struct {
    gl_context *gl;
    bool strict;
    variant_spec variants[MOST_VARIANTS];
    setting settings[MOST_VARIANTS];
    assembly *objects[MOST_VARIANTS];
    size_t count;
    LIST(stage *) stages;
    LIST(uniforms) values;
} scene_runner;

static bool pick_from_trial(const trial *t, bool strict, exhibit *out) {
    const stage *s = t->stage;
    const actor *a = s->actors;
    judged_samples from = {a, &s->lens, .tolerance = t->spec->tolerance, .pixel = 2.0 / s->setting->width,
                           .strict = strict};
    if (a->draw->fragment) {
        from.seen = s->pixels->samples;
        from.measured =
            (samples){s->pixels->count, (const vec4_array *)t->got, (const float(*)[3])s->want, NULL, t->angles, NULL};
    } else if (t->vertex_angles[0]) {
        from.measured = t->vertex_judged[0];
    }
    return exhibit_pick(&from, out);
}

static bool run_in_scene(void *context, size_t variant, const draw *d, rehearsal *out) {
    scene_runner *runner = context;
    error err = {0};
    stage *s = stage_load(&runner->settings[variant], &d, 1, &err);
    LIST_ADD(runner->stages, s); // NOLINT(bugprone-sizeof-expression)
    if (!s || !stage_draw(s, runner->gl, false, true, &err))
        return false;
    trial t;
    bool ok = trial_run(&t, s, &runner->variants[variant], false, &err);
    if (ok) {
        json_t *report = json_object();
        verdict status = score_trial(&t, (score_opts){runner->strict, true}, report).status;
        json_decref(report);
        *out = (rehearsal){status == VERDICT_PASS, status == VERDICT_FAIL,
                           .positions = (vec4_array *)actor_positions(s->actors)};
        if ((ok = pick_from_trial(&t, runner->strict, &out->shown)))
            LIST_ADD(runner->values, out->shown.values);
    }
    trial_free(&t);
    return ok;
}

static void release_scene(void *context) {
    scene_runner *runner = context;
    while (runner->stages.count)
        stage_destroy(runner->stages.items[--runner->stages.count]);
    for (size_t i = 0; i < runner->values.count; i++)
        uniforms_free(&runner->values.items[i]);
    free((void *)runner->stages.items);
    free(runner->values.items);
}

/* The first object with a cause, or the only one; NULL if neither. */
static const char *object_at_fault(const json_t *variant) {
    const json_t *objects = json_object_get(variant, "objects"),
                 *cause = json_array_get(json_object_get(variant, "causes"), 0);
    return cause                           ? json_get_text(cause, "object")
           : json_array_size(objects) == 1 ? json_get_text(json_array_get(objects, 0), "name")
                                           : NULL;
}

/* It is left out unless the object's normals are its author's own. */
static void add_variant(scene_runner *runner, const check_request *request, const variant_spec *spec,
                        const char *name) {
    const object_spec *object = spec->setting->objects, *end = object + spec->setting->object_count;
    while (object < end && strcmp(object->name, name) != 0)
        object++;
    method_kind kind = spec->method.kind;
    if (object == end || runner->count == MOST_VARIANTS ||
        (kind != METHOD_DEFAULT && kind != METHOD_SHADER && kind != METHOD_ANALYTIC))
        return;
    json_t *warnings = json_array();
    assembly *made = assemble(object, &request->overrides, warnings, &(error){0});
    json_decref(warnings);
    if (!made || !method_choose(assembly_draw(made), &spec->method, true, &kind, &(error){0}) ||
        (kind != METHOD_SHADER && kind != METHOD_ANALYTIC)) {
        assembly_destroy(made);
        return;
    }
    setting *alone = &runner->settings[runner->count];
    variant_spec *copy = &runner->variants[runner->count];
    runner->objects[runner->count++] = made;
    *alone = *spec->setting;
    *copy = *spec;
    copy->setting = alone;
    copy->shadows = SHADOWS_NONE;
    bool asks_of_pixels = assembly_draw(made)->fragment;
    for (size_t i = 0; i < spec->expectation_count; i++)
        asks_of_pixels |= !spec->expectations[i].cause && strcmp(spec->expectations[i].group, "vertex") != 0;
    if (!asks_of_pixels)
        alone->width = alone->height = SMALL_PICTURE;
    if (spec->setting->object_count > 1 || !spec->expectation_count) { /* the scene's figures are of all its objects */
        copy->expectations = &no_cause;
        copy->expectation_count = 1;
    }
}

bool mending_for_scene(const check_request *request, const scene *read, gl_context *gl, json_t *result, error *err) {
    mend_forget(request->out, request->name);
    scene_runner runner = {gl, request->strict, .count = 0};
    const json_t *variants = json_object_get(result, "variants");
    const char *name = NULL;
    for (size_t i = 0; i < read->variant_count; i++) {
        const json_t *variant = json_array_get(variants, i);
        if (strcmp(json_get_text(variant, "status"), verdict_names[VERDICT_FAIL]) != 0)
            continue;
        name = runner.count ? name : object_at_fault(variant);
        if (name)
            add_variant(&runner, request, &read->variants[i], name);
    }
    /* What was right must stay so. One that passes with a cause is meant to be wrong. */
    for (size_t i = 0; runner.count && i < read->variant_count; i++) {
        const json_t *variant = json_array_get(variants, i);
        if (!strcmp(json_get_text(variant, "status"), verdict_names[VERDICT_PASS]) &&
            !json_array_size(json_object_get(variant, "causes")))
            add_variant(&runner, request, &read->variants[i], name);
    }
    mend_request asked = {
        .count = runner.count, run_in_scene, release_scene, &runner, NULL, request->out, request->name, request->fix};
    for (size_t i = 0; i < runner.count; i++)
        asked.draws[i] = assembly_draw(runner.objects[i]);
    bool ok = !runner.count || mend_result(&asked, result, err);
    for (size_t i = 0; i < runner.count; i++)
        assembly_destroy(runner.objects[i]);
    return ok;
}
