#include <stdint.h>

#include "cli/command.h"
#include "cli/scene_job.h"

static int run(const options *opts, error *err) {
    return batch_run_operands(opts, &inputs_scenes, scene_job_check, err);
}

const command command_check = {
    .name = "check",
    .operands = "INPUT...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .option_groups = OPTIONS_TO_RUN_SCENES | OPTIONS_SHAPE | OPTIONS_SHADER | OPTIONS_SHARD | OPTIONS_STRICT |
                     OPTIONS_FIX | OPTIONS_EXCLUDE,
    .summary = "measure the normals of scenes or vertex shaders, and name what is wrong",
    .details = "Renders each input, measures its normals against the exact ones, and judges them.\n"
               "INPUT is a scene (.yaml or .yml), a folder of scenes, or a vertex shader.",
    .example = "norma check water.vert -u time=1.3",
    .run = run,
};
