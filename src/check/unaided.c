#include "check/unaided.h"

#include <string.h>

#include "infer/flags.h"

static const char *status_of(const json_t *result) { return json_get_text(result, "status"); }

static void add_note(json_t *result, const char *note) {
    if (!json_object_get(result, "notes"))
        json_object_set_new(result, "notes", json_array());
    json_array_append_new(json_object_get(result, "notes"), json_text(note));
}

/* The figures and causes stay, as those of the likeliest reading. No line is blamed on a guess. */
static void make_inconclusive(json_t *result, const char *why) {
    const json_t *variants = json_object_get(result, "variants");
    for (size_t i = 0; i < json_array_size(variants); i++) {
        json_t *variant = json_array_get(variants, i);
        if (!strcmp(status_of(variant), status_of(result)))
            json_object_update_new(variant, json_pack("{ss so}", "status", "inconclusive", "message", json_text(why)));
    }
    json_object_set_new(result, "status", json_string("inconclusive"));
    json_object_del(result, "suspects");
}

/* The verdicts of the rivals, which come first so that the likeliest reading's files are the ones that stay. */
typedef struct {
    const shader_reading *passing, *failing;
} rival_verdicts;

static rival_verdicts run_rivals(const check_request *request, const inference *found) {
    rival_verdicts verdicts = {0};
    for (size_t i = found->count; request->judge && --i;) {
        check_request rival = *request;
        rival.overrides = found->readings[i].flags;
        rival.pictures = 0;
        rival.verdict_only = true;
        json_t *gl = NULL, *result = check_run(&rival, &gl, &(error){0});
        if (!strcmp(status_of(result), "pass"))
            verdicts.passing = &found->readings[i];
        else if (!strcmp(status_of(result), "fail"))
            verdicts.failing = &found->readings[i];
        json_decref(result);
        json_decref(gl);
    }
    return verdicts;
}

static const char *doubt_about(const char *status, inference *found, rival_verdicts rivals) {
    const bool passes = !strcmp(status, "pass");
    const shader_reading *rival = passes ? rivals.failing : rivals.passing;
    if (!passes && strcmp(status, "fail") != 0)
        return NULL;
    if (!rival)
        return passes ? found->doubt_of_pass : found->doubt_of_failure;
    return arena_format(&found->pool,
                        "It passes with `%s` and fails with `%s`, and the file does not say which is meant. Give the "
                        "flags that are true of your program.",
                        passes ? rival->instead : rival->choice, passes ? rival->choice : rival->instead);
}

static json_t *assumed_value(const assumed_input *in) {
    if (!in->numbers)
        return json_pack("{ss}", "generated", "hills");
    json_t *numbers = json_array();
    for (const double *n = in->numbers; n < in->numbers + in->count; n++)
        json_array_append_new(numbers,
                              *n == floor(*n) && fabs(*n) < 1e9 ? json_integer((json_int_t)*n) : json_figure(*n));
    json_t *value = json_incref(in->count == 1 ? json_array_get(numbers, 0) : numbers);
    json_decref(numbers);
    return value;
}

static void add_assumed(json_t *result, const assumptions *from) {
    json_t *assumed = json_pack("{ss* ss* ss*}", "shape", from->shape, "normal", from->normal, "space", from->space);
    for (const assumed_input *in = from->inputs; in && in < from->inputs + from->input_count; in++) {
        const char *section = in->role ? "bind" : "uniforms";
        if (!json_object_get(assumed, section))
            json_object_set_new(assumed, section, json_object());
        json_object_set_new(json_object_get(assumed, section), in->name,
                            in->role ? json_text(in->role) : assumed_value(in));
    }
    if (json_object_size(assumed))
        json_object_set(result, "assumed", assumed);
    json_decref(assumed);
}

json_t *unaided_check(const check_request *request, json_t **gl, bool *writes_no_normal, error *err) {
    inference found;
    json_t *result = NULL;
    if (infer_readings(&found, request->input, &request->overrides, err)) {
        const rival_verdicts rivals = run_rivals(request, &found);
        check_request likeliest = *request;
        likeliest.overrides = found.readings[0].flags;
        likeliest.verdict_only = rivals.passing || found.doubt_of_failure;
        result = check_run(&likeliest, gl, err);
        const char *doubt = result && request->judge ? doubt_about(status_of(result), &found, rivals) : NULL;
        if (doubt)
            make_inconclusive(result, doubt);
    }
    if (result && found.note_on_failure && !strcmp(status_of(result), "fail"))
        add_note(result, found.note_on_failure);
    if (result)
        add_assumed(result, &found.readings[0].assumed);
    if (result && request->judge)
        json_object_set_new(
            result, "command",
            json_text(spelling_of_command(request->input, &found.readings[0].flags, request->strict, &found.pool)));
    *writes_no_normal = found.writes_no_normal;
    infer_free(&found);
    return result;
}
