#include <stdint.h>

#include "cli/capture_job.h"
#include "cli/command.h"
#include "cli/scene_job.h"
#include "input/capture/capture.h"
#include "shader/program/language.h"

static json_t *check_input(const batch_job *job, json_t **gl, error *err) {
    return (capture_is_folder(job->source->path) ? capture_job_saved : scene_job_check_each)(job, gl, err);
}

static int run(const options *opts, error *err) {
    input_kind kind = inputs_scenes;
    kind.wanted = "scene, capture or vertex shader";
    kind.is_one_input = capture_is_folder;
    kind.falls_back_on = language_may_hold_vertex_shader;
    return batch_run_operands(opts, &kind, check_input, err);
}

const command command_check = {
    .name = "check",
    .operands = "INPUT...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .option_groups = OPTIONS_TO_RUN_SCENES | OPTIONS_SHAPE | OPTIONS_SHADER | OPTIONS_SHARD | OPTIONS_STRICT |
                     OPTIONS_FIX | OPTIONS_EXCLUDE | OPTIONS_BASELINE | OPTIONS_REQUIRE,
    .summary = "measure the normals of scenes or vertex shaders, and name what is wrong",
    .details = "Renders each input, measures its normals against the exact ones, and judges them.\n"
               "INPUT is a vertex shader (GLSL, HLSL, SPIR-V, or a script or page that holds GLSL), a scene\n"
               "(.yaml or .yml), a saved capture, or a folder. What a shader's flags leave out is guessed.",
    .example = "norma check water.vert",
    .run = run,
};
