#include <stdint.h>
#include <string.h>

#include "audit/audit.h"
#include "cli/batch.h"
#include "cli/command.h"

static bool is_operand(const options *opts, const char *path) {
    for (size_t i = 0; i < opts->operands.count; i++)
        if (!strcmp(opts->operands.items[i], path))
            return true;
    return false;
}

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
        .found_in_folder = !is_operand(opts, job->source->path),
    };
    return audit_run(&request, err);
}

static int run(const options *opts, error *err) {
    static const input_kind assets = {audit_accepts, "model or image", true};
    return batch_run_operands(opts, &assets, audit, err);
}

const command command_audit = {
    .name = "audit",
    .operands = "INPUT...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .option_groups = OPTIONS_TO_RUN_INPUTS | OPTIONS_AUDIT | OPTIONS_STRICT | OPTIONS_GREEN | OPTIONS_SHARD,
    .summary = "find faults in the normals, tangents and normal maps of assets",
    .details = "Checks models (glTF, GLB, OBJ, FBX, PLY, STL, Collada), normal-map images, or folders of them.\n"
               "Findings that are errors fail the run.",
    .example = "norma audit assets --strict --ignore degenerate-triangles",
    .run = run,
};
