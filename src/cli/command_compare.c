#include <stdlib.h>

#include "assets/compare/compare.h"
#include "cli/batch.h"
#include "cli/command.h"
#include "cli/publish.h"
#include "output/report/result_json.h"

static json_t *compare(const batch_job *job, json_t **gl, error *err) {
    (void)gl;
    const options *opts = job->opts;
    compare_request request = {
        .got = job->source->path,
        .want = opts->operands.items[1],
        .name = job->source->name,
        .out = opts->out,
        .pictures = opts->pictures,
        .tolerance = opts->tolerance,
    };
    check_result compared;
    json_t *result = compare_run(&request, &compared, err) ? check_result_to_json(&compared) : NULL;
    check_result_free(&compared);
    return result;
}

static int run(const options *opts, error *err) {
    input_set inputs = {0};
    bool named = inputs_add_file(&inputs, opts->operands.items[0], &(input_kind){.keeps_extension = false}, err);
    json_t *report = named ? batch_run(opts, &inputs, compare, NULL, err) : NULL;
    inputs_free(&inputs);
    return publish(report, opts, err);
}

const command command_compare = {
    .name = "compare",
    .operands = "GOT WANT",
    .least_operands = 2,
    .most_operands = 2,
    .option_groups = OPTIONS_TO_RUN_INPUTS | OPTIONS_TOLERANCE,
    .summary = "measure the angles between two normal images from any renderer",
    .details = "Measures the normals in the image GOT against those in WANT: PNG at 8 or 16 bits, or EXR.\n"
               "'norma render --images reference' makes a WANT for any scene.",
    .example = "norma compare engine.png exact.png --tolerance 2",
    .run = run,
};
