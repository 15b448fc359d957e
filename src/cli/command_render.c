#include <stdint.h>

#include "cli/command.h"
#include "cli/scene_job.h"

static int run(const options *opts, error *err) {
    return batch_run_operands(opts, &inputs_scenes, scene_job_render, err);
}

const command command_render = {
    .name = "render",
    .operands = "SCENE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .option_groups = OPTIONS_TO_RUN_SCENES | OPTIONS_SHAPE | OPTIONS_SHADER | OPTIONS_SHARD,
    .summary = "draw scenes without judging them",
    .details = "Draws each scene's pictures and figure, with no verdict. It takes the same inputs as check.",
    .example = "norma render sea.yaml --images figure,lines -o pictures",
    .run = run,
};
