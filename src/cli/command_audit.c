#include <stdint.h>

#include "assets/audit/audit.h"
#include "cli/batch.h"
#include "cli/command.h"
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
        .known = job->known,
    };
    audit_result result;
    json_t *answer = NULL;
    if (audit_run(&request, &result, err))
        answer = result.status == AUDIT_LEFT_OUT ? batch_several(NULL, audit_json_skipped(&result))
                                                 : audit_json_result(&result, NULL);
    audit_result_free(&result);
    return answer;
}

static int run(const options *opts, error *err) {
    static const input_kind assets = {.accepts = audit_accepts, .wanted = "model or image", .keeps_extension = true};
    return batch_run_operands(opts, &assets, audit, err);
}

const command command_audit = {
    .name = "audit",
    .operands = "INPUT...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .option_groups =
        OPTIONS_TO_RUN_INPUTS | OPTIONS_BASELINE | OPTIONS_STRICT | OPTIONS_GREEN | OPTIONS_SHARD | OPTIONS_EXCLUDE,
    .summary = "find faults in the normals, tangents and normal maps of assets",
    .details = "Checks models (glTF, GLB, OBJ, FBX, PLY, STL, Collada), normal maps (PNG, JPEG, DDS, KTX2 and\n"
               "others), or folders of them. Findings that are errors fail the run.",
    .example = "norma audit assets --baseline known.json --exclude 'old/*'",
    .run = run,
};
