#include <stdint.h>

#include "assets/audit/audit.h"
#include "cli/batch.h"
#include "cli/command.h"
#include "cli/publish.h"
#include "output/report/audit_json.h"

static json_t *audit(const batch_job *job, json_t **gl, error *err) {
    (void)gl;
    const options *opts = job->opts;
    audit_request request = {
        .input = job->source->path,
        .name = job->source->name,
        .out = opts->out,
        .pictures = opts->pictures,
        .strict = opts->strict,
        .green = opts->green,
        .ignored = opts->ignored,
        .found_in_folder = job->source->in_folder,
        .known = job->context,
    };
    audit_result result;
    json_t *answer = NULL;
    if (audit_run(&request, &result, err))
        answer = result.status == AUDIT_NO_MESH ? batch_several(NULL, audit_json_skipped(&result))
                                                : audit_json_result(&result, NULL);
    audit_result_free(&result);
    return answer;
}

static bool conclude_baseline(baseline *known, const options *opts, json_t *report, error *err) {
    EACH (result, report, "results") {
        arena pool = {0};
        baseline_match match = audit_json_take_match(result, &pool);
        if (match.input)
            baseline_record(known, &match, finding_kinds_listed(&opts->ignored));
        baseline_match_free(&match);
        arena_free(&pool);
    }
    if (!baseline_conclude(known, err))
        return false;
    audit_json_add_baseline(report, known);
    return true;
}

static int run(const options *opts, error *err) {
    static const input_kind assets = {.accepts = audit_accepts, .wanted = "model or image", .keeps_extension = true};
    input_set inputs = {0};
    baseline known = {0};
    bool ready = (!opts->baseline || baseline_read(&known, opts->baseline, opts->update, err)) &&
                 inputs_find(&inputs, opts, &assets, err);
    json_t *report = ready ? batch_run(opts, &inputs, audit, opts->baseline ? &known : NULL, err) : NULL;
    if (report && opts->baseline && !conclude_baseline(&known, opts, report, err)) {
        json_decref(report);
        report = NULL;
    }
    baseline_free(&known);
    inputs_free(&inputs);
    return publish(report, opts, err);
}

const command command_audit = {
    .name = "audit",
    .operands = "INPUT...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .option_groups =
        OPTIONS_TO_RUN_INPUTS | OPTIONS_AUDIT | OPTIONS_STRICT | OPTIONS_GREEN | OPTIONS_SHARD | OPTIONS_EXCLUDE,
    .summary = "find faults in the normals, tangents and normal maps of assets",
    .details = "Checks models (glTF, GLB, OBJ, FBX, PLY, STL, Collada), normal-map images, or folders of them.\n"
               "Findings that are errors fail the run.",
    .example = "norma audit assets --baseline known.json --exclude 'old/*'",
    .run = run,
};
