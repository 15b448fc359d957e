#include <stdio.h>
#include <stdlib.h>

#include "check/derive_file.h"
#include "cli/command.h"
#include "cli/workers.h"

static json_t *derive(const void *argument, error *err) {
    const options *opts = argument;
    char *source = derive_file(opts->operands.items[0], &opts->overrides, err);
    json_t *answer = source ? json_text(source) : NULL;
    free(source);
    return answer;
}

static int run(const options *opts, error *err) {
    json_t *source = workers_run_one(derive, opts, opts->operands.items[0], opts->timeout, err);
    if (source)
        fputs(json_string_value(source), stdout);
    json_decref(source);
    return EXIT_SUCCESS;
}

const command command_derive = {
    .name = "derive",
    .operands = "FILE.glsl",
    .least_operands = 1,
    .most_operands = 1,
    .option_groups = OPTIONS_SHAPE | OPTIONS_SCENE | OPTIONS_GLSL | OPTIONS_TIMEOUT,
    .summary = "print the exact normal of a displace function or a vertex shader, as GLSL",
    .details = "Prints a displacedNormal function for the file's displace, to append to that file. For a whole\n"
               "vertex shader it prints exactNormal, to put before main. Its comment says on which shapes it holds.",
    .example = "norma derive waves.glsl --shape sphere > normal.glsl",
    .run = run,
};
