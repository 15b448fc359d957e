#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/publish.h"
#include "cli/scene_job.h"
#include "cli/sweep_key_words.h"
#include "cli/sweep_no_effect.h"
#include "cli/sweep_pictures.h"
#include "cli/vary_option.h"
#include "output/report/sweep.h"

typedef struct {
    const vary *sweep;
    const char *label; /* what is varied, in words */
    unreached_variants unreached;
    const char *shared_scale; /* an override, or NULL */
} sweep_context;

static string_list copy_list(const string_list *list) {
    string_list copy = {0};
    for (size_t i = 0; i < list->count; i++)
        LIST_ADD(copy, list->items[i]);
    return copy;
}

/* What is guessed about a shader file must be the same at every value, and nothing can be told at 0. */
static const char *value_to_guess_at(const vary *sweep) {
    const size_t middle = sweep->values.count / 2;
    return sweep->values
        .items[json_number_value(json_array_get(sweep->at, middle)) != 0 ? middle : sweep->values.count - 1];
}

/* The swept value comes after the command line's own overrides of its kind. */
static json_t *check_at_value(const batch_job *job, json_t **gl, error *err) {
    const sweep_context *context = job->context;
    const vary *sweep = context->sweep;
    const char *value = sweep->values.items[job->index];
    options opts = *job->opts;
    scene_overrides *overrides = &opts.overrides;
    overrides->sets = copy_list(&overrides->sets);
    overrides->uniforms = copy_list(&overrides->uniforms);
    if (context->shared_scale)
        LIST_ADD(overrides->sets, context->shared_scale);
    arena strings = {0};
    string_list swept = {0};
    const bool is_guessed = !inputs_scenes.accepts(job->source->path);
    for (size_t i = 0; i < sweep->keys.count; i++) {
        const char *key = sweep->keys.items[i], *assignment = arena_format(&strings, "%s=%s", key, value);
        if (!strcmp(key, "tolerance"))
            overrides->tolerance = value;
        else if (strchr(key, '.'))
            LIST_ADD(overrides->sets, assignment);
        else
            LIST_ADD(overrides->uniforms,
                     is_guessed ? arena_format(&strings, "%s=%s", key, value_to_guess_at(sweep)) : assignment);
        LIST_ADD(swept, assignment);
    }
    const char *label = sweep_label(&strings, context->label, sweep->at, job->index);
    const batch_job at_value = {
        .opts = &opts, .source = job->source, .label = label, .unreached = context->unreached, .swept = swept};
    json_t *result = scene_job_check(&at_value, gl, err);
    arena_free(&strings);
    free((void *)swept.items);
    free(overrides->uniforms.items);
    free(overrides->sets.items);
    return result;
}

/* The one input once for each value, as NAME/1, NAME/2... */
static bool list_runs(input_set *runs, const char *path, size_t count, error *err) {
    if (file_is_folder(path))
        return error_in(err, path, "this is a folder; sweep takes one scene or vertex shader");
    if (!inputs_add_file(runs, path, &inputs_scenes, err))
        return false;
    input source = runs->list.items[--runs->list.count];
    for (size_t i = 1; i <= count; i++)
        LIST_ADD(runs->list,
                 (input){.path = path, .shown = path, .name = arena_format(&runs->strings, "%s/%zu", source.name, i)});
    return true;
}

/* Two things show only when all of a sweep's workers have ended: that it has no effect on a variant, and which colour
 * scale fits all its figures. It then runs again knowing them, so that its verdicts and figures are made as any are. */
static json_t *check_at_each_value(const options *opts, const input_set *runs, sweep_context context,
                                   const figure_spec *look, error *err) {
    const bool shares_scale = sweep_needs_shared_scale(opts, look);
    options first = *opts;
    if (shares_scale) {
        console_message("norma: measuring every value first, to give all the figures one colour scale");
        first.pictures = 0;
        first.reference = NULL;
    }
    json_t *report = batch_run(&first, runs, check_at_value, &context, err);
    if (!report)
        return NULL;
    arena strings = {0};
    context.unreached = sweep_find_unreached(report, context.sweep, &strings);
    if (context.unreached.names.count)
        console_message("norma: a variant has the same figures at every value, so its passes do not stand");
    if (shares_scale)
        context.shared_scale = sweep_shared_scale(report, look, &strings);
    if (context.unreached.names.count || shares_scale) {
        json_decref(report);
        report = batch_run(opts, runs, check_at_value, &context, err);
    }
    free(context.unreached.names.items);
    arena_free(&strings);
    return report;
}

static json_t *sweep_and_draw(const options *opts, const input_set *runs, const vary *sweep, error *err) {
    arena pool = {0};
    const figure_spec look = sweep_read_look(opts, &pool);
    const char *label = opts->label ? opts->label : sweep_keys_in_words(&pool, &sweep->keys);
    json_t *report = check_at_each_value(opts, runs, (sweep_context){.sweep = sweep, .label = label}, &look, err);
    if (report) {
        sweep_no_effect_warn(report, sweep);
        sweep_describe(report, sweep->key, label, sweep->at, sweep->log_axis);
        sweep_pictures_write(report, &look, opts, err);
    }
    arena_free(&pool);
    return report;
}

static int run(const options *given, error *err) {
    if (!given->vary) {
        error_write(err, ERR_INPUT, "sweep needs to know what to vary; for example: %s", command_sweep.example);
        return ERR_INPUT;
    }
    if (given->fps > 0 && !given->animate) {
        error_write(err, ERR_INPUT, "--fps is the speed of an animation; add --animate");
        return ERR_INPUT;
    }
    options opts = *given;
    if (opts.animate)
        opts.pictures |= VIEW_FIGURE_BIT;
    vary sweep;
    input_set runs = {0};
    bool ready = vary_parse(&sweep, opts.vary, opts.log, err) &&
                 list_runs(&runs, opts.operands.items[0], sweep.values.count, err);
    json_t *report = ready ? sweep_and_draw(&opts, &runs, &sweep, err) : NULL;
    inputs_free(&runs);
    vary_free(&sweep);
    return publish(report, &opts, err);
}

const command command_sweep = {
    .name = "sweep",
    .operands = "INPUT --vary KEY=VALUES",
    .least_operands = 1,
    .most_operands = 1,
    .option_groups = OPTIONS_TO_RUN_SCENES | OPTIONS_SHAPE | OPTIONS_SHADER | OPTIONS_SWEEP,
    .summary = "check once for each value of a scene key or uniform, and plot the errors",
    .details = "Checks INPUT once for each value, and adds sweep.png and sweep.csv to the output.\n"
               "The plot is also written in the formats of the scene's figure.\n"
               "KEY is a scene key if it has a dot or is 'tolerance', and otherwise a uniform.\n"
               "Keys joined by commas take each value together.",
    .example = "norma sweep sea.yaml --vary variants.forward.normals.step=1e-7..1:15 --log",
    .run = run,
};
