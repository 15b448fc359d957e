#include "cli/patch_trial.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "check/input_shaders.h"
#include "cli/workers.h"
#include "output/report/report.h"

enum { FAULT_DOUBT = 1, FAULT_FAILURE, FAULT_ERROR };

static void add_variant_faults(json_t *faults, const json_t *variant) {
    const char *name = json_get_text(variant, "name");
    const bool fails = report_has_status(variant, "fail");
    if (!report_has_status(variant, "pass"))
        json_object_set_new(faults, name, json_integer(fails ? FAULT_FAILURE : FAULT_DOUBT));
    EACH (each, variant, "causes") {
        char *key = string_format("%s\n%s", name, json_get_text(each, "object"));
        if (fails)
            json_object_set_new(faults, key, json_integer(FAULT_FAILURE));
        free(key);
    }
}

json_t *faults_of_answer(const json_t *answer) {
    json_t *all = json_object();
    EACH (result, answer, "results") {
        json_t *faults = report_has_status(result, "error") ? json_pack("{si}", "", FAULT_ERROR) : json_object();
        EACH (variant, result, "variants")
            add_variant_faults(faults, variant);
        json_object_set_new(all, json_get_text(result, "name"), faults);
    }
    return all;
}

size_t faults_count_failures(const json_t *faults, const char *name) {
    size_t count = 0;
    const char *key;
    json_t *fault;
    json_object_foreach(json_object_get(faults, name), key, fault) count += json_integer_value(fault) >= FAULT_FAILURE;
    return count;
}

const char *faults_find_worsened(const json_t *before, const json_t *after) {
    const char *name, *key;
    json_t *faults, *fault;
    json_object_foreach((json_t *)after, name, faults) {
        json_object_foreach(faults, key, fault) {
            if (json_integer_value(fault) > json_integer_value(json_object_get(json_object_get(before, name), key)))
                return name;
        }
    }
    return NULL;
}

typedef struct {
    const finished_batch *run;
    const size_t *jobs;
    const edited_files *files;
    const string_list *kept_files;
    json_t **outcomes;
} trial;

/* It draws no picture, and holds nothing to a reference. */
static json_t *check_again(const trial *t, size_t job) {
    options opts = *t->run->opts;
    opts.pictures = 0;
    opts.reference = NULL;
    opts.verdict_only = !t->kept_files;
    opts.kept_files = t->kept_files;
    batch_job again = t->run->jobs[job];
    again.opts = &opts;
    json_t *gl = NULL, *answer = batch_answer(t->run->work, &again, &gl);
    json_decref(gl);
    return answer;
}

static bool has_verdict(const json_t *answer) {
    EACH (result, answer, "results")
        if (report_has_status(result, "pass") || report_has_status(result, "fail"))
            return true;
    return false;
}

static json_t *try_job(void *context, size_t index, error *err) {
    (void)err;
    const trial *t = context;
    const char *path = t->run->jobs[t->jobs[index]].source->path;
    input_shaders before = input_shaders_load(path, &t->run->opts->overrides);
    edited_files_stand_in(t->files);
    input_shaders after = input_shaders_load(path, &t->run->opts->overrides);
    error harm = {0};
    const patch_effect effect = input_shaders_effect(&before, &after, &harm);
    json_t *answer = effect != EFFECT_HARM ? check_again(t, t->jobs[index]) : NULL;
    if (effect == EFFECT_ON_OUTPUTS && !has_verdict(answer) && !has_verdict(t->run->answers[t->jobs[index]]))
        error_write(&harm, ERR_INPUT, "changes an output that norma cannot judge");
    json_t *outcome = harm.kind ? json_pack("{so}", "harm", json_text(harm.reason))
                                : json_pack("{so}", "faults", faults_of_answer(answer));
    edited_files_stand_in(NULL);
    json_decref(answer);
    input_shaders_free(&before);
    input_shaders_free(&after);
    return outcome;
}

static const char *blamed(void *context, size_t index) {
    const trial *t = context;
    return t->run->jobs[t->jobs[index]].source->path;
}

static void take_outcome(void *context, size_t index, json_t *outcome, const error *err) {
    (void)err;
    const trial *t = context;
    t->outcomes[t->jobs[index]] = outcome ? outcome : json_pack("{ss}", "harm", "could not be checked");
}

void patch_trial_run(const finished_batch *run, const size_t *jobs, size_t count, const edited_files *files,
                     json_t **outcomes) {
    trial t = {.run = run, .jobs = jobs, .files = files, .outcomes = outcomes};
    workers_run(&(workload){count, run->opts->jobs, run->opts->timeout, &t, try_job, blamed, take_outcome, NULL, NULL});
}

static json_t *mend_job(const void *argument, error *err) {
    (void)err;
    const trial *t = argument;
    return check_again(t, *t->jobs);
}

json_t *patch_trial_mend_again(const finished_batch *run, size_t job, const string_list *kept_files) {
    const trial t = {.run = run, .jobs = &job, .kept_files = kept_files};
    json_t *answer = workers_run_one(mend_job, &t, run->jobs[job].source->path, run->opts->timeout, &(error){0});
    json_t *result = json_incref(json_array_get(json_object_get(answer, "results"), 0));
    json_decref(answer);
    return result;
}
